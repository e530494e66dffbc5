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
