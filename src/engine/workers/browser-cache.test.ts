import { IDBFactory } from 'fake-indexeddb';
import 'fake-indexeddb/auto';
import { afterEach, expect, test, vi } from 'vitest';
import { browserCache } from './browser-cache.ts';

afterEach(() => vi.stubGlobal('indexedDB', new IDBFactory()));

test('what one worker keeps, the next finds', async () => {
  await browserCache().put('host', Uint8Array.of(1, 2));
  const next = browserCache();
  expect([await next.get('host'), await next.get('other')]).toEqual([Uint8Array.of(1, 2), undefined]);
});

test('blocked storage keeps nothing, and fails no build', async () => {
  vi.spyOn(indexedDB, 'open').mockImplementation(() => {
    throw new DOMException('blocked');
  });
  const cache = browserCache();
  await cache.put('host', Uint8Array.of(1));
  expect(await cache.get('host')).toBeUndefined();
});
