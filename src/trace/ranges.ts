// Sets of bytes, as a flat list of half-open ranges: [start, end, start, end, …], sorted and disjoint.

export type Ranges = readonly number[];

/** The bytes that lie in both sets. */
export function intersect(a: Ranges, b: Ranges): number[] {
  const shared: number[] = [];
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const start = Math.max(a[i], b[j]);
    const end = Math.min(a[i + 1], b[j + 1]);
    if (start < end) shared.push(start, end);
    if (a[i + 1] < b[j + 1]) i += 2;
    else j += 2;
  }
  return shared;
}

/** The bytes of `a` that are not in `b`. */
export function subtract(a: Ranges, b: Ranges): number[] {
  return intersect(a, [-Infinity, ...b, Infinity]);
}

/** Makes a set from ranges that may overlap and come in any order. */
export function normalize(ranges: readonly number[]): number[] {
  if (ranges.length <= 2) return ranges.slice();
  const starts: number[] = [];
  for (let i = 0; i < ranges.length; i += 2) starts.push(i);
  starts.sort((i, j) => ranges[i] - ranges[j]);
  const merged: number[] = [];
  for (const i of starts) {
    const last = merged.length - 1;
    if (last > 0 && ranges[i] <= merged[last]) merged[last] = Math.max(merged[last], ranges[i + 1]);
    else merged.push(ranges[i], ranges[i + 1]);
  }
  return merged;
}

export function union(a: Ranges, b: Ranges): number[] {
  return normalize(a.concat(b));
}

export function shift(ranges: Ranges, distance: number): number[] {
  return ranges.map((bound) => bound + distance);
}

export function byteCount(ranges: Ranges): number {
  let count = 0;
  for (let i = 0; i < ranges.length; i += 2) count += ranges[i + 1] - ranges[i];
  return count;
}

/** Walks two equally large sets of bytes in step, in the longest pieces that are unbroken in both. */
export function zipRanges(
  from: Ranges,
  to: Ranges,
  visit: (from: number, to: number, size: number) => void,
): void {
  let source = from[0];
  let target = to[0];
  for (let i = 0, j = 0; i < from.length;) {
    const size = Math.min(from[i + 1] - source, to[j + 1] - target);
    visit(source, target, size);
    source += size;
    target += size;
    if (source === from[i + 1] && (i += 2) < from.length) source = from[i];
    if (target === to[j + 1] && (j += 2) < to.length) target = to[j];
  }
}

/** Where the bytes that `select` picks from each piece of `from` land, when that is copied to `to`. */
export function landing(from: Ranges, to: Ranges, select: (start: number, size: number) => Ranges): number[] {
  const landed: number[] = [];
  zipRanges(from, to, (source, target, size) => {
    for (const bound of select(source, size)) landed.push(bound - source + target);
  });
  return landed;
}
