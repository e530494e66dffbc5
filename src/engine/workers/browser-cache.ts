import { createStore, delMany, entries, get, set } from 'idb-keyval';
import type { HostCache } from '../../hosts/native/artifact.ts';
import { evicted, type CacheEntry } from '../cache-policy.ts';

/** Keeps clang and compiled hosts in IndexedDB. Where storage is full or forbidden, it keeps nothing. */
export function browserCache(): HostCache {
  const contents = createStore('syncpoint-hosts', 'contents');
  // Apart from the contents, so that choosing what to drop does not read them.
  const uses = createStore('syncpoint-host-uses', 'uses');
  const use = (key: string, { length }: Uint8Array): Promise<void> =>
    set(key, { key, size: length, usedAt: Date.now() } satisfies CacheEntry, uses);

  async function prune(): Promise<void> {
    const keys = evicted((await entries<string, CacheEntry>(uses)).map(([, entry]) => entry));
    await delMany(keys, contents);
    await delMany(keys, uses);
  }
  prune().catch(() => {});

  return {
    async get(key) {
      try {
        const bytes = await get<Uint8Array>(key, contents);
        if (bytes) use(key, bytes).catch(() => {});
        return bytes;
      } catch {
        return undefined;
      }
    },
    async put(key, bytes) {
      try {
        await Promise.all([use(key, bytes), set(key, bytes, contents)]);
      } catch {
        // The build goes on without it.
      }
    },
  };
}
