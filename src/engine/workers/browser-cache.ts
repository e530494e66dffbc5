import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { HostCache } from '../../hosts/native/artifact.ts';
import { evicted, type CacheEntry } from '../cache-policy.ts';

interface Schema extends DBSchema {
  contents: { key: string; value: Uint8Array };
  /** Apart from the contents, so that choosing what to drop does not read them. */
  uses: { key: string; value: CacheEntry };
}

/** Keeps clang and compiled hosts in IndexedDB. Where storage is full or forbidden, it keeps nothing. */
export function browserCache(): HostCache {
  const opened = openAndPrune();
  opened.catch(() => {});
  const use = async (key: string, { length }: Uint8Array): Promise<unknown> =>
    (await opened).put('uses', { key, size: length, usedAt: Date.now() });

  return {
    async get(key) {
      try {
        const bytes = await (await opened).get('contents', key);
        if (bytes) use(key, bytes).catch(() => {});
        return bytes;
      } catch {
        return undefined;
      }
    },
    async put(key, bytes) {
      try {
        await use(key, bytes);
        await (await opened).put('contents', bytes, key);
      } catch {
        // The build goes on without it.
      }
    },
  };
}

async function openAndPrune(): Promise<IDBPDatabase<Schema>> {
  const database = await openDB<Schema>('syncpoint-hosts', 1, {
    upgrade(created) {
      created.createObjectStore('contents');
      created.createObjectStore('uses', { keyPath: 'key' });
    },
  });
  for (const key of evicted(await database.getAll('uses'))) {
    await database.delete('contents', key);
    await database.delete('uses', key);
  }
  return database;
}
