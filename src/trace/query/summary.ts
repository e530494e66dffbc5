// A run in a few figures: where the time went.

import { NEVER, NONE } from '../table.ts';
import type { Trace } from '../trace.ts';
import { countOpen, mainThreadWaits, pendingCommands, type Level } from './levels.ts';
import { allRows, rowsWhere } from './rows.ts';

export interface Summary {
  hostCommands: number;
  children: number;
  refused: number;
  /** Commands and user events that had not completed when the trace ended. */
  unfinished: Int32Array;
  peakPending: number;
  /** Nanoseconds in which the main thread was blocked, a kernel ran, a transfer ran, and both ran. */
  blocked: number;
  computing: number;
  copying: number;
  overlapping: number;
  /** Blocked calls, the longest first. */
  longestWaits: number[];
}

const WAITS_LISTED = 3;

export function summarize(trace: Trace): Summary {
  const { commands, calls, groups } = trace;
  const waits = mainThreadWaits(trace);
  const transfers = rowsWhere(commands.length, (row) => commands.engine[row] !== NONE);
  const copying = countOpen(transfers, commands.started, commands.ended);
  const computing = countOpen(allRows(groups.length), groups.start, groups.end);

  let [hostCommands, children, refused] = [0, 0, 0];
  for (let row = 0; row < commands.length; row++) {
    if (commands.queue[row] === NONE) continue;
    if (commands.parent[row] === NONE) hostCommands++;
    else children++;
    refused += Math.max(0, commands.refused[row]);
  }

  const waited = (row: number): number => calls.end[row] - calls.blocked[row];
  const longestWaits: number[] = [];
  for (const row of waits) {
    if (longestWaits.length === WAITS_LISTED && waited(row) <= waited(longestWaits[WAITS_LISTED - 1]))
      continue;
    longestWaits.push(row);
    longestWaits.sort((a, b) => waited(b) - waited(a)).splice(WAITS_LISTED);
  }

  return {
    hostCommands,
    children,
    refused,
    unfinished: rowsWhere(commands.length, (row) => commands.completed[row] === NEVER),
    peakPending: pendingCommands(trace).peak,
    blocked: waits.reduce(
      (total, row) => total + Math.min(calls.end[row], trace.end) - calls.blocked[row],
      0,
    ),
    computing: timeBusy(computing, trace.end),
    copying: timeBusy(copying, trace.end),
    overlapping: timeBothBusy(computing, copying, trace.end),
    longestWaits,
  };
}

function timeBusy({ times, values }: Level, end: number): number {
  let total = 0;
  for (let step = 0; step < times.length && times[step] < end; step++) {
    if (values[step] > 0)
      total += Math.min(step + 1 < times.length ? times[step + 1] : end, end) - times[step];
  }
  return total;
}

function timeBothBusy(a: Level, b: Level, end: number): number {
  const timeAt = ({ times }: Level, step: number): number => (step < times.length ? times[step] : end);
  let total = 0;
  for (let i = 0, j = 0, now = 0; now < end;) {
    const next = Math.min(timeAt(a, i), timeAt(b, j), end);
    if (i > 0 && j > 0 && a.values[i - 1] > 0 && b.values[j - 1] > 0) total += next - now;
    if (timeAt(a, i) === next) i++;
    if (timeAt(b, j) === next) j++;
    now = next;
  }
  return total;
}
