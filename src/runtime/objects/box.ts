// Rows of bytes at regular distances: the shape of every rectangle and image transfer.

import { LimitExceeded, LIMITS } from '../../spec/limits.ts';
import { formatCount } from '../../trace/query/units.ts';
import type { Ranges } from '../../trace/ranges.ts';

/** All in bytes. A pitch is at least as large as what it steps over. */
export interface Box {
  offset: number;
  width: number;
  rows: number;
  slices: number;
  rowPitch: number;
  slicePitch: number;
}

/** One past the last byte. */
export function boxEnd({ offset, width, rows, slices, rowPitch, slicePitch }: Box): number {
  return offset + (slices - 1) * slicePitch + (rows - 1) * rowPitch + width;
}

export function boxRanges(box: Box, base: number): Ranges {
  const start = base + box.offset;
  const bytes = box.width * box.rows * box.slices;
  if (boxEnd(box) - box.offset === bytes) return [start, start + bytes];
  if (box.rows * box.slices > LIMITS.transferRows) {
    throw new LimitExceeded(`one transfer has more than ${formatCount(LIMITS.transferRows)} separate rows`);
  }
  const ranges: number[] = [];
  for (let slice = 0; slice < box.slices; slice++) {
    for (let row = 0; row < box.rows; row++) {
      const rowStart = start + slice * box.slicePitch + row * box.rowPitch;
      if (ranges.at(-1) === rowStart) ranges[ranges.length - 1] += box.width;
      else ranges.push(rowStart, rowStart + box.width);
    }
  }
  return ranges;
}
