// Quantities that rise and fall during a run, such as the number of pending commands.

import { bisectLeft, bisectRight } from 'd3-array';
import { NEVER, NONE } from '../table.ts';
import type { Trace } from '../trace.ts';

const BLOCK = 32;

/** A step function that is 0 until its first time. */
export class Level {
  readonly peak: number;
  private readonly blockPeaks: Float64Array;

  constructor(
    readonly times: Float64Array,
    readonly values: Float64Array,
  ) {
    this.blockPeaks = new Float64Array(Math.ceil(values.length / BLOCK));
    for (let index = 0; index < values.length; index++) {
      const block = Math.floor(index / BLOCK);
      if (values[index] > this.blockPeaks[block]) this.blockPeaks[block] = values[index];
    }
    this.peak = this.blockPeaks.reduce((a, b) => Math.max(a, b), 0);
  }

  at(time: number): number {
    return this.values[bisectRight(this.times, time) - 1] ?? 0;
  }

  /** The greatest of values[first] to values[last], so that a spike narrower than a pixel still shows. */
  peakOfSteps(first: number, last: number): number {
    let peak = 0;
    for (let index = Math.max(first, 0); index <= last;) {
      const wholeBlock = index % BLOCK === 0 && index + BLOCK - 1 <= last;
      peak = Math.max(peak, wholeBlock ? this.blockPeaks[index / BLOCK] : this.values[index]);
      index += wholeBlock ? BLOCK : 1;
    }
    return peak;
  }
}

/** How many of the rows are between their `start` and their `end`. */
export function countOpen(rows: ArrayLike<number>, start: Float64Array, end: Float64Array): Level {
  const [rises, falls] = [sortedTimes(rows, start), sortedTimes(rows, end)];
  const times = new Float64Array(rows.length * 2);
  const values = new Float64Array(rows.length * 2);
  let [risen, fallen, steps] = [0, 0, 0];
  while (fallen < rows.length) {
    const time = risen < rows.length ? Math.min(rises[risen], falls[fallen]) : falls[fallen];
    if (time === NEVER) break;
    while (risen < rows.length && rises[risen] === time) risen++;
    while (fallen < rows.length && falls[fallen] === time) fallen++;
    times[steps] = time;
    values[steps++] = risen - fallen;
  }
  return new Level(times.subarray(0, steps), values.subarray(0, steps));
}

/** Commands that the host has enqueued and that are not yet complete. */
export function pendingCommands({ commands, queues }: Trace): Level {
  const isHostQueue = queues.map((queue) => queue.capacityBytes === undefined);
  const rows = rowsWhere(commands.length, (row) => isHostQueue[commands.queue[row]]);
  return countOpen(rows, commands.queued, commands.completed);
}

/** The calls in which the main thread was blocked. */
export function mainThreadWaits({ calls }: Trace): Int32Array {
  return rowsWhere(calls.length, (row) => calls.blocked[row] !== NEVER && calls.callback[row] === NONE);
}

/** The bytes that a device queue's commands take up. */
export function deviceQueueFill({ commands }: Trace, rows: Int32Array): Level {
  const { queued, uncharged, queueBytes } = commands;
  const { times } = countOpen(rows, queued, uncharged);
  const bytes = new Float64Array(times.length);
  const add = (column: Float64Array, sign: number): void => {
    for (let index = 0, step = 0; index < rows.length; index++) {
      const time = column[rows[index]];
      if (time === NEVER) continue;
      // Rows come nearly in order of time, so most need no search.
      if (times[step] !== time && times[++step] !== time) step = bisectLeft(times, time);
      bytes[step] += sign * queueBytes[rows[index]];
    }
  };
  add(queued, 1);
  add(uncharged, -1);
  for (let step = 1; step < bytes.length; step++) bytes[step] += bytes[step - 1];
  return new Level(times, bytes);
}

export function rowsWhere(length: number, test: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(length);
  let count = 0;
  for (let row = 0; row < length; row++) if (test(row)) rows[count++] = row;
  return rows.slice(0, count);
}

/** The rows of each group, in order. A row whose group is NONE is left out. */
export function groupRows(length: number, groups: number, groupOf: (row: number) => number): Int32Array[] {
  const [keys, counts] = [new Int32Array(length), new Int32Array(groups)];
  for (let row = 0; row < length; row++) if ((keys[row] = groupOf(row)) !== NONE) counts[keys[row]]++;
  const grouped = Array.from(counts, (count) => new Int32Array(count));
  for (let row = length - 1; row >= 0; row--)
    if (keys[row] !== NONE) grouped[keys[row]][--counts[keys[row]]] = row;
  return grouped;
}

function sortedTimes(rows: ArrayLike<number>, column: Float64Array): Float64Array {
  const times = new Float64Array(rows.length);
  let sorted = true;
  for (let index = 0; index < rows.length; index++) {
    times[index] = column[rows[index]];
    if (index > 0 && times[index] < times[index - 1]) sorted = false;
  }
  return sorted ? times : times.sort();
}
