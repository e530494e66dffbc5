// One block and its copy on the other side, lined up element by element.

import { Contents, sourceOf } from '../../trace/playback/contents.ts';
import { MARKS, marksOf, type Mark } from '../../trace/playback/marks.ts';
import {
  isOnHost,
  type Block,
  type Format,
  type MemoryLog,
  type Pairing,
} from '../../trace/playback/memory-log.ts';
import { NONE } from '../../trace/table.ts';
import { elementBytes, guessScalar, scalarsOf, type Scalars } from './values.ts';

export interface Side {
  block: Block;
  contents: Contents;
  scalars: Scalars;
  marks: Uint8Array;
}

export const MARK_NAMES = {
  stale: 'stale',
  undefined: 'uninitialized',
  racing: 'racing',
  unwritten: 'not written by a kernel',
} as const satisfies Partial<Record<Mark, string>>;
export type ShownMark = keyof typeof MARK_NAMES;
export const SHOWN_MARKS = Object.keys(MARK_NAMES) as ShownMark[];

export function marksOn(marks: number): ShownMark[] {
  return marks & MARKS.absent ? [] : SHOWN_MARKS.filter((mark) => marks & MARKS[mark]);
}

/** Names tell blocks apart across edits and drivers. A repeated name is numbered. */
export function blockNames({ blocks }: MemoryLog): string[] {
  const counts = new Map<string, number>();
  return blocks.map(({ name }) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
}

/** Where a fault most likely shows: what is raced for, or else what a kernel wrote last. */
export function likeliestBlock(log: MemoryLog): number {
  const racing = log.blocks.findIndex((block) => block.racing.length > 0);
  if (racing !== NONE) return racing;
  const written = log.pieces.block.findLast((_, piece) => sourceOf(log, piece) === 'kernel');
  return (
    written ??
    Math.max(
      0,
      log.blocks.findIndex((block) => !isOnHost(block)),
    )
  );
}

export function defaultFormat(log: MemoryLog, block: number, pairings: readonly Pairing[]): Format {
  const { size, format } = log.blocks[block];
  const known = format ?? pairings.map(({ device }) => log.blocks[device].format).find(Boolean);
  if (known) return known;
  const { pieces } = log;
  const piece = pieces.block.findLastIndex((each, row) => each === block && pieces.data[row] !== NONE);
  const start = pieces.data[piece] ?? 0;
  return { scalar: guessScalar(size, log.data.subarray(start, start + (pieces.size[piece] ?? 0))), lanes: 1 };
}

export function otherOf(pairing: Pairing, block: number): number {
  return pairing.host === block ? pairing.device : pairing.host;
}

/** The same stretch of bytes, in the block's copy. */
export function copyOf(own: Contents, pairing: Pairing): Contents {
  const distance = pairing.device === own.block ? pairing.shift : -pairing.shift;
  return new Contents(own.log, otherOf(pairing, own.block), own.start + distance, own.bytes.length);
}

/** The device's first. `pairing` is given once it has been made, since nothing is stale before that. */
export function sidesAt(
  both: readonly Contents[],
  writes: number,
  format: Format,
  pairing?: Pairing,
): Side[] {
  for (const contents of both) contents.seek(writes);
  return both
    .map((contents, index) => ({
      block: contents.log.blocks[contents.block],
      contents,
      scalars: scalarsOf(contents.bytes, format.scalar),
      marks: marksOf(contents, elementBytes(format), pairing && { contents: both[1 - index], pairing }),
    }))
    .sort((a, b) => Number(isOnHost(a.block)) - Number(isOnHost(b.block)));
}
