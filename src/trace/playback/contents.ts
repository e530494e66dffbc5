// Rebuilds a stretch of a block from the log, as it was after any number of writes.

import { bisectLeft, bisectRight } from 'd3-array';
import { rowsWhere } from '../query/rows.ts';
import { NONE } from '../table.ts';
import type { Trace } from '../trace.ts';
import { WRITE_SOURCES, type MemoryLog, type WriteSource } from './memory-log.ts';
import { rankOf, type Step } from './steps.ts';

/** A checkpoint is kept after applying this many bytes, or several times its own size. That bounds a scrub. */
const CHECKPOINT_BYTES = 4 * 2 ** 20;
const CHECKPOINT_SIZES = 8;
const PIECE_BYTES = 64;

interface Checkpoint {
  applied: number;
  bytes: Uint8Array;
  pieces: Int32Array;
}

/** How many of the log's writes have happened by the step. */
export function writesAt(log: MemoryLog, trace: Trace, step: Step): number {
  const { time, command, groupRow, source } = log.writes;
  const rankAt = (write: number): number => {
    if (groupRow[write] !== NONE) return rankOf(trace, 'group', groupRow[write]);
    if (command[write] !== NONE) return rankOf(trace, 'copied', command[write]);
    return WRITE_SOURCES[source[write]] === 'host' ? rankOf(trace, 'print', NONE) : -Infinity;
  };
  let count = bisectLeft(time, step.time);
  for (const end = bisectRight(time, step.time); count < end && rankAt(count) <= step.rank;) count++;
  return count;
}

export function sourceOf({ writes, pieces }: MemoryLog, piece: number): WriteSource {
  return WRITE_SOURCES[writes.source[pieces.write[piece]]];
}

export class Contents {
  readonly bytes: Uint8Array;
  /** For each byte, the row of the log's pieces that wrote it. NONE outside the block, and before it exists. */
  readonly pieces: Int32Array;
  private readonly rows: Int32Array;
  private readonly checkpoints: Checkpoint[] = [];
  private applied = 0;
  private sinceCheckpoint = 0;

  /** The stretch may reach outside the block, so that a copy can be lined up with its original. */
  constructor(
    readonly log: MemoryLog,
    readonly block: number,
    readonly start: number,
    length: number,
  ) {
    const { pieces } = log;
    this.bytes = new Uint8Array(length);
    this.pieces = new Int32Array(length).fill(NONE);
    this.rows = rowsWhere(
      pieces.length,
      (row) =>
        pieces.block[row] === block &&
        pieces.offset[row] < start + length &&
        pieces.offset[row] + pieces.size[row] > start,
    );
  }

  seek(writes: number): this {
    const wanted = bisectLeft(this.rows, bisectLeft(this.log.pieces.write, writes));
    const checkpoint = this.checkpoints.findLast(({ applied }) => applied <= wanted);
    if (wanted < this.applied || (checkpoint?.applied ?? 0) > this.applied) {
      this.applied = checkpoint?.applied ?? 0;
      this.sinceCheckpoint = 0;
      if (checkpoint) {
        this.bytes.set(checkpoint.bytes);
        this.pieces.set(checkpoint.pieces);
      } else {
        this.bytes.fill(0);
        this.pieces.fill(NONE);
      }
    }
    while (this.applied < wanted) this.applyNext();
    return this;
  }

  private applyNext(): void {
    const { bytes, pieces, start, log } = this;
    const row = this.rows[this.applied++];
    const [offset, data] = [log.pieces.offset[row] - start, log.pieces.data[row]];
    const [from, to] = [Math.max(0, offset), Math.min(bytes.length, offset + log.pieces.size[row])];
    pieces.fill(row, from, to);
    if (data === NONE) bytes.fill(0, from, to);
    else bytes.set(log.data.subarray(data + from - offset, data + to - offset), from);

    this.sinceCheckpoint += to - from + PIECE_BYTES;
    if (this.sinceCheckpoint < Math.max(CHECKPOINT_BYTES, CHECKPOINT_SIZES * bytes.length)) return;
    this.sinceCheckpoint = 0;
    if (this.applied > (this.checkpoints.at(-1)?.applied ?? 0))
      this.checkpoints.push({ applied: this.applied, bytes: bytes.slice(), pieces: pieces.slice() });
  }
}
