// Rows of one of the trace's tables, laid side by side. Drawing them costs by the pixel, never by the row.

import type { Viewport } from './viewport.ts';

/** `rows` are in order of time and do not overlap, so their ends are in order too. */
export interface Slices {
  rows: Int32Array;
  start: Float64Array;
  end: Float64Array;
}

function inOrderOf(rows: ArrayLike<number>, column: Float64Array): Int32Array {
  const ordered = new Int32Array(rows);
  for (let index = 1; index < ordered.length; index++) {
    if (column[ordered[index]] >= column[ordered[index - 1]]) continue;
    // Two NEVERs differ by NaN, which sorts as equal.
    return ordered.sort((a, b) => column[a] - column[b]);
  }
  return ordered;
}

export function slicesOf(rows: ArrayLike<number>, start: Float64Array, end = start): Slices {
  return { rows: inOrderOf(rows, start), start, end };
}

/** Puts each row on the first track with room. Null if that takes more than `limit` tracks. */
export function pack(
  rows: ArrayLike<number>,
  start: Float64Array,
  end: Float64Array,
  limit: number,
): Slices[] | null {
  const tracks: number[][] = [];
  const freeAt: number[] = [];
  const ordered = inOrderOf(rows, start);
  for (let index = 0; index < ordered.length; index++) {
    const row = ordered[index];
    let track = 0;
    while (freeAt[track] > start[row]) track++;
    if (track === limit) return null;
    (tracks[track] ??= []).push(row);
    freeAt[track] = end[row];
  }
  return tracks.map((track) => ({ rows: new Int32Array(track), start, end }));
}

/** The index of the first slice that ends at or after the time. */
export function firstEndingFrom({ rows, end }: Slices, time: number, from = 0): number {
  // Galloping keeps the search near `from`, where the answer usually is.
  let reach = 1;
  while (from + reach < rows.length && end[rows[from + reach]] < time) reach *= 2;
  let [low, high] = [from + (reach >> 1), Math.min(from + reach, rows.length)];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (end[rows[middle]] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

export interface SliceVisitor {
  /** A slice with room to be drawn as itself. */
  single(row: number, index: number): void;
  /** Neighbours that are each narrower than the grain, as one span of x. */
  crowd(rows: Int32Array, x0: number, x1: number): void;
}

/** Visits what is in view, merging neighbours that are narrower than `grain` pixels. */
export function reduceToPixels(slices: Slices, viewport: Viewport, grain: number, visit: SliceVisitor): void {
  const { rows, start, end } = slices;
  const { columnTimes, firstColumn } = viewport;
  const last = columnTimes.length - 1;
  const timeAt = (column: number): number => columnTimes[Math.min(column, last)];
  let column = 0;
  const advanceTo = (time: number): void => {
    while (column < last && columnTimes[column + 1] <= time) column++;
  };

  let index = firstEndingFrom(slices, columnTimes[0]);
  while (index < rows.length && start[rows[index]] <= columnTimes[last]) {
    const first = index;
    advanceTo(start[rows[index]]);
    const x0 = firstColumn + column;
    for (let limit = timeAt(column + grain + 1); index < rows.length && end[rows[index]] < limit;) {
      index = firstEndingFrom(slices, limit, index);
      advanceTo(end[rows[index - 1]]);
      limit = timeAt(column + grain + 1);
    }
    if (index > first + 1) {
      visit.crowd(rows.subarray(first, index), x0, firstColumn + column + 1);
    } else {
      visit.single(rows[first], first);
      index = first + 1;
      // What never happens shares the last column, where one mark stands for all.
      if (start[rows[first]] > Number.MAX_VALUE) return;
    }
  }
}

/** Most of the way to each neighbour: a label that came any closer could be taken for the neighbour's. */
export function roomAround(
  viewport: Viewport,
  { rows, start, end }: Slices,
  index: number,
): [number, number] {
  const towards = (from: number, to: number): number => viewport.x(from) * 0.35 + viewport.x(to) * 0.65;
  return [
    index > 0 ? towards(start[rows[index]], end[rows[index - 1]]) : -Infinity,
    index + 1 < rows.length ? towards(end[rows[index]], start[rows[index + 1]]) : Infinity,
  ];
}
