// What is remarkable about each element of a stretch of memory, judged beside its copy on the other side.

import { bisectRight, greatest, least } from 'd3-array';
import { intersect, shift, type Ranges } from '../ranges.ts';
import { NONE } from '../table.ts';
import { sourceOf, type Contents } from './contents.ts';
import { isOnHost, type MemoryLog, type Pairing } from './memory-log.ts';

export const MARKS = {
  /** It lies outside the block, or the block does not exist yet. */
  absent: 1,
  undefined: 2,
  /** The other side has since been given another value. */
  stale: 4,
  racing: 8,
  /** A kernel has written other elements, but not this one. */
  unwritten: 16,
} as const;
export type Mark = keyof typeof MARKS;

export function pairingsOf({ pairings }: MemoryLog, block: number): Pairing[] {
  return pairings.filter(({ host, device }) => host === block || device === block);
}

/** The one that a call has made most recently, or else the first to come. */
export function pairingAt(pairings: readonly Pairing[], time: number): Pairing | undefined {
  const latest = greatest(pairings, ({ times }) => times[bisectRight(times, time) - 1]);
  return latest ?? least(pairings, ({ times }) => times[0]);
}

/** `copy` is the other side's contents, lined up with `own`, if a pairing has been made by now. */
export function marksOf(
  own: Contents,
  elementBytes: number,
  copy?: { contents: Contents; pairing: Pairing },
): Uint8Array {
  const { log, pieces } = own;
  const block = log.blocks[own.block];
  const marks = new Uint8Array(Math.ceil(pieces.length / elementBytes));
  const inStretch = (ranges: Ranges, start: number): Ranges =>
    intersect(shift(ranges, -start), [0, pieces.length]);
  const add = (mark: number, from: number, to: number): void => {
    for (let element = Math.floor(from / elementBytes); element * elementBytes < to; element++)
      marks[element] |= mark;
  };

  const byKernel = new Uint8Array(marks.length);
  for (let from = 0, to = 0; from < pieces.length; from = to) {
    const piece = pieces[from];
    while (++to < pieces.length && pieces[to] === piece);
    if (piece === NONE) add(MARKS.absent, from, to);
    else if (log.pieces.data[piece] === NONE) add(MARKS.undefined, from, to);
    else if (sourceOf(log, piece) === 'kernel')
      byKernel.fill(1, Math.floor(from / elementBytes), Math.ceil(to / elementBytes));
    else if (sourceOf(log, piece) !== 'earlier') add(MARKS.unwritten, from, to);
  }
  const hasHoles = byKernel.includes(1);
  for (let element = 0; element < marks.length; element++)
    if (!hasHoles || byKernel[element] || marks[element] & MARKS.undefined)
      marks[element] &= ~MARKS.unwritten;

  const racing = inStretch(block.racing, own.start);
  for (let i = 0; i < racing.length; i += 2) add(MARKS.racing, racing[i], racing[i + 1]);

  // A host array that has merely been uploaded is free to change, which leaves nothing stale on the device.
  if (copy && (isOnHost(block) || copy.pairing.shared)) {
    const paired = inStretch(copy.pairing.ranges, isOnHost(block) ? copy.contents.start : own.start);
    for (let i = 0; i < paired.length; i += 2)
      markStale(own, copy.contents, paired[i], paired[i + 1], (at) => add(MARKS.stale, at, at + 1));
  }
  return marks;
}

function markStale(
  own: Contents,
  other: Contents,
  from: number,
  to: number,
  mark: (byte: number) => void,
): void {
  const { log, bytes, pieces } = own;
  const { data } = log.pieces;
  const age = (piece: number): number => (sourceOf(log, piece) === 'given' ? NONE : piece);
  for (let at = from; at < to; at++) {
    if (bytes[at] === other.bytes[at]) continue;
    const [mine, theirs] = [pieces[at], other.pieces[at]];
    if (mine === NONE || theirs === NONE || data[mine] === NONE || data[theirs] === NONE) continue;
    if (age(theirs) > age(mine)) mark(at);
  }
}

export interface Tally {
  count: number;
  first: number;
  last: number;
}

export function tally(marks: Uint8Array, mark: Mark): Tally {
  const bit = MARKS[mark];
  let [count, first, last] = [0, NONE, NONE];
  for (let element = 0; element < marks.length; element++) {
    if (!(marks[element] & bit) || marks[element] & MARKS.absent) continue;
    if (count++ === 0) first = element;
    last = element;
  }
  return { count, first, last };
}
