// How much of clang and of compiled hosts is kept between visits, in the browser and on disk alike.

export interface CacheEntry {
  key: string;
  size: number;
  usedAt: number;
}

const CACHE_BYTES = 256 * 2 ** 20;

/** The keys to drop: those used longest ago. */
export function evicted(entries: readonly CacheEntry[]): string[] {
  let total = 0;
  return entries
    .toSorted((a, b) => b.usedAt - a.usedAt)
    .filter(({ size }) => (total += size) > CACHE_BYTES)
    .map(({ key }) => key);
}
