// Spaces the moments of a run by what must be read between them, whatever their durations.
//
// Each call and each state of a command asks for a width, in nominal pixels, and every gap between two moments gets
// the most that anything spanning it asks. A source line has a budget, so a loop of 20,000 writes leaves room for
// the one clFinish after it.

import { bisectLeft } from 'd3-array';
import { stateTimes } from '../../../trace/query/life.ts';
import { commandName, kindOf } from '../../../trace/query/names.ts';
import { groupRows, rowsWhere } from '../../../trace/query/rows.ts';
import { NEVER, NONE } from '../../../trace/table.ts';
import type { Trace } from '../../../trace/trace.ts';
import { callLabels, isSetUp } from './wording.ts';

const CHARACTER = 7;
const PADDING = 14;
const WIDTHS = {
  setUp: 4,
  call: 48,
  betweenCalls: 2,
  waiting: 14,
  kernel: 96,
  child: 48,
  children: 150,
  callback: 70,
  allBarriers: 200,
  longest: 250,
};
/** A source line gets as much room as this many of its rows would. */
const ROWS_A_LINE = 6;
/** Past this many rows of one line, only so many are moments, and time is linear between them. */
const SAMPLES_A_LINE = 512;
/** Keeps the axis strictly increasing where nothing asks for room. */
const LEAST_GAP = 1e-3;

interface Requests {
  starts: number[];
  ends: number[];
  widths: number[];
}

export function spaceSteps(traces: Trace[], end: number): { times: Float64Array; offsets: Float64Array } {
  const requests: Requests = { starts: [], ends: [], widths: [] };
  for (const trace of traces) gatherRequests(trace, Math.max(trace.end, 1), requests);
  const times = distinct(new Float64Array([0, end].concat(requests.starts, requests.ends)).sort());
  const gaps = widestRequests(times, requests);
  const offsets = new Float64Array(times.length);
  for (let gap = 0; gap < gaps.length; gap++)
    offsets[gap + 1] = offsets[gap] + Math.max(gaps[gap], LEAST_GAP);
  return { times, offsets };
}

function gatherRequests(trace: Trace, runEnd: number, requests: Requests): void {
  const { calls, commands, callbacks } = trace;
  const ask = (start: number, end: number, width: number): void => {
    // What never ends has the tail to itself.
    if (start >= end || end > runEnd) return;
    requests.starts.push(start);
    requests.ends.push(end);
    requests.widths.push(width);
  };
  const askBetween = (rows: number[], column: Float64Array, width: number): void => {
    const times = new Float64Array(rows.map((row) => column[row])).sort();
    for (let index = 1; index < times.length; index++) ask(times[index - 1], times[index], width);
  };

  for (const { rows, share, sampled } of rowsByLine(trace, calls.site)) {
    const widthOf = (row: number): number => callWidth(trace, row) * share;
    if (sampled) askBetween(rows, calls.start, widthOf(rows[0]));
    for (const row of sampled ? [] : rows) {
      const waitsFrom = calls.blocked[row] === NEVER ? calls.start[row] : calls.blocked[row];
      ask(calls.start[row], waitsFrom, WIDTHS.waiting * share);
      ask(waitsFrom, calls.end[row], widthOf(row));
      ask(calls.end[row], calls.start[row + 1] ?? runEnd, WIDTHS.betweenCalls * share);
    }
  }

  const parents = parentsOf(trace);
  for (const { rows, share, sampled } of rowsByLine(trace, commands.site)) {
    if (sampled) askBetween(rows, commands.completed, runningWidth(trace, rows[0]) * share);
    for (const row of sampled ? [] : rows) {
      const [queued, submitted, ready, started, ended, completed] = stateTimes(trace, row);
      ask(queued, submitted, WIDTHS.waiting * share);
      ask(submitted, ready, WIDTHS.waiting * share);
      ask(ready, started, WIDTHS.waiting * share);
      ask(started, Math.min(ended, runEnd), runningWidth(trace, row) * share);
      ask(ended, completed, (parents[row] ? WIDTHS.children : WIDTHS.betweenCalls) * share);
    }
  }

  for (const { rows, share } of rowsByLine(trace, callbacks.site)) {
    for (const row of rows) ask(callbacks.start[row], callbacks.end[row], WIDTHS.callback * share);
  }
  // The barriers of each launch's first group stand for those of the others.
  const { barriers, groups } = trace;
  const firsts = rowsWhere(barriers.length, (row) => groups.group[barriers.group[row]] === 0);
  const lastMet = new Map<number, number>();
  for (const row of firsts.length > SAMPLES_A_LINE ? [] : firsts) {
    const group = barriers.group[row];
    ask(
      lastMet.get(group) ?? groups.start[group],
      barriers.time[row],
      Math.min(WIDTHS.waiting, WIDTHS.allBarriers / firsts.length),
    );
    lastMet.set(group, barriers.time[row]);
  }
}

function parentsOf({ commands: { parent, length } }: Trace): Uint8Array {
  const isParent = new Uint8Array(length);
  for (let row = 0; row < length; row++) if (parent[row] !== NONE) isParent[parent[row]] = 1;
  return isParent;
}

/** `share` is the part of its full width that each of `rows` may ask for. */
function rowsByLine(
  { sites }: Trace,
  column: Int32Array,
): { rows: number[]; share: number; sampled: boolean }[] {
  const lines = groupRows(column.length, sites.length + 1, (row) => column[row] - NONE);
  return lines
    .filter((all) => all.length > 0)
    .map((all) => {
      const stride = Math.ceil(all.length / SAMPLES_A_LINE);
      const rows: number[] = [];
      for (let index = 0; index < all.length - 1; index += stride) rows.push(all[index]);
      rows.push(all[all.length - 1]);
      return { rows, share: Math.min(1, ROWS_A_LINE / rows.length), sampled: stride > 1 };
    });
}

function callWidth(trace: Trace, row: number): number {
  if (isSetUp(trace, row)) return WIDTHS.setUp;
  const labels = callLabels(trace, row);
  // A blocked call asks for "waits for …", any other for its shortest label.
  return Math.max(
    WIDTHS.call,
    labelWidth(labels[trace.calls.blocked[row] === NEVER ? labels.length - 1 : 2]),
  );
}

function runningWidth(trace: Trace, row: number): number {
  const kind = kindOf(trace, row);
  if (kind === 'marker' || kind === 'barrier') return WIDTHS.setUp;
  if (trace.commands.parent[row] !== NONE) return WIDTHS.child;
  return Math.max(labelWidth(commandName(trace, row)), kind === 'kernel' ? WIDTHS.kernel : 0);
}

function labelWidth(label: string): number {
  return Math.min(label.length * CHARACTER + PADDING, WIDTHS.longest);
}

function distinct(sorted: Float64Array): Float64Array {
  return sorted.filter((time, index) => time !== sorted[index - 1]);
}

/** Spreads each request evenly over its gaps. A segment tree keeps a long request from costing a pass over them. */
function widestRequests(times: Float64Array, { starts, ends, widths }: Requests): Float64Array {
  const gaps = times.length - 1;
  const tree = new Float64Array(gaps * 2);
  widths.forEach((width, index) => {
    let low = bisectLeft(times, starts[index]) + gaps;
    let high = bisectLeft(times, ends[index]) + gaps;
    const each = width / (high - low);
    for (; low < high; low >>= 1, high >>= 1) {
      if (low & 1) tree[low] = Math.max(tree[low++], each);
      if (high & 1) tree[--high] = Math.max(tree[high], each);
    }
  });
  for (let node = 2; node < tree.length; node++) tree[node] = Math.max(tree[node], tree[node >> 1]);
  return tree.subarray(gaps);
}
