// Quantities that rise and fall during a run, such as the number of pending commands.

import { bisectLeft, bisectRight } from 'd3-array';
import { NEVER, NONE } from '../table.ts';
import type { Trace } from '../trace.ts';
import { onceFor } from '../once-for.ts';
import { rowsWhere } from './rows.ts';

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
  let risen = 0;
  let fallen = 0;
  let steps = 0;
  // Both lists end in NEVER, so no index needs a test.
  for (let time = Math.min(rises[0], falls[0]); time < NEVER; time = Math.min(rises[risen], falls[fallen])) {
    while (rises[risen] === time) risen++;
    while (falls[fallen] === time) fallen++;
    times[steps] = time;
    values[steps++] = risen - fallen;
  }
  return new Level(times.subarray(0, steps), values.subarray(0, steps));
}

/** Commands that the host has enqueued and that are not yet complete. */
export const pendingCommands = onceFor(({ commands, queues }: Trace): Level => {
  const { queue, queued, completed, length } = commands;
  const isHostQueue = queues.map(({ capacityBytes }) => capacityBytes === undefined);
  return countOpen(
    rowsWhere(length, (row) => queue[row] !== NONE && isHostQueue[queue[row]]),
    queued,
    completed,
  );
});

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

/** With NEVER after the last. */
function sortedTimes(rows: ArrayLike<number>, column: Float64Array): Float64Array {
  const times = new Float64Array(rows.length + 1);
  let isSorted = true;
  let last = -NEVER;
  for (let index = 0; index < rows.length; index++) {
    const time = column[rows[index]];
    if (time < last) isSorted = false;
    times[index] = last = time;
  }
  times[rows.length] = NEVER;
  return isSorted ? times : times.sort();
}
