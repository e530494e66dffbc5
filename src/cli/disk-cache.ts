import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { evicted } from '../engine/cache-policy.ts';
import type { HostCache } from '../hosts/native/artifact.ts';

/** A key, or a draft's UUID. SYNCPOINT_CACHE may name a folder that holds other files too. */
const OURS = /^([\da-f]{32}|[\da-f-]{36})$/;

/** Several processes may share the folder. Where it cannot be written, nothing is kept. */
export function diskCache(folder: string): HostCache {
  let pruned = false;

  async function prune(): Promise<void> {
    const entries = (await readdir(folder))
      .filter((name) => OURS.test(name))
      .map(async (key) => {
        const { size, mtimeMs } = await stat(join(folder, key));
        return { key, size, usedAt: mtimeMs };
      });
    for (const key of evicted(await Promise.all(entries))) await rm(join(folder, key), { force: true });
  }

  return {
    async get(key) {
      const path = join(folder, key);
      const bytes = await readFile(path).catch(() => undefined);
      if (bytes) await utimes(path, new Date(), new Date()).catch(() => {});
      return bytes && new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    },
    async put(key, bytes) {
      try {
        await mkdir(folder, { recursive: true, mode: 0o700 });
        // Written aside and then renamed, so that nobody reads half a file.
        const draft = join(folder, crypto.randomUUID());
        await writeFile(draft, bytes);
        await rename(draft, join(folder, key));
        if (pruned) return;
        pruned = true;
        await prune();
      } catch {
        // The build goes on without it.
      }
    },
  };
}
