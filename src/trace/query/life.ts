// Splits the life of a command or a call into stretches, each with the reason why it lasted.
//
// These are reasons in this run. Only a prerequisite or a parent would hold a command back on every driver.

import { greatest } from 'd3-array';
import { NEVER, NONE } from '../table.ts';
import { ENQUEUE_FLAGS, FLUSH_CAUSES, type DependencyKind, type Trace } from '../trace.ts';
import { deviceOf } from './commands.ts';
import type { Subject } from './keys.ts';
import { commandPhrase, kindOf, queueName } from './names.ts';
import { promiseOfWait } from './promises.ts';
import { childrenOf, lastToComplete, prerequisitesOf } from './relatives.ts';
import { rowsHolding } from './rows.ts';
import { counted } from './units.ts';

/** The states of STATE-1 that take time. */
export const STATES = ['queued', 'submitted', 'ready', 'running', 'ended'] as const;
export type State = (typeof STATES)[number];

export interface Reason {
  /** A sentence without its full stop. If there is a cause, the cause's name completes it. */
  text: string;
  cause?: Subject;
  /** An id from docs/rules.md. */
  rule?: string;
}

export interface Stretch extends Reason {
  state: State | 'blocked';
  start: number;
  end: number;
}

export const WAITS: Record<DependencyKind, Reason> = {
  'wait-list': { text: 'Its wait list names', rule: 'LIST-1' },
  'queue-order': { text: 'The queue is in order, so it waits for', rule: 'QUEUE-1' },
  barrier: { text: 'Held back by', rule: 'MARK-3' },
  'earlier-command': { text: 'Its list is empty, so it waits for all before it, up to', rule: 'MARK-1' },
};

/** When each of STATES began, and last the completion. A state that was skipped begins when the next one does. */
export function stateTimes({ commands }: Trace, row: number): number[] {
  const { queued, submitted, ready, started, ended, completed } = commands;
  const times = [queued[row], submitted[row], ready[row], started[row], ended[row], completed[row]];
  for (let state = times.length - 2; state >= 0; state--)
    times[state] = Math.min(times[state], times[state + 1]);
  return times;
}

/** Whether the driver moved a transfer's bytes before the transfer began. */
export function copiedEarly({ commands }: Trace, row: number): boolean {
  return commands.copied[row] < commands.started[row];
}

export function stretchesOf(trace: Trace, { table, row }: Subject): Stretch[] {
  if (table === 'calls') return blockedStretches(trace, row);
  if (table === 'callbacks') return [];
  const times = stateTimes(trace, row);
  if (kindOf(trace, row) === 'user-event') {
    return [{ state: 'submitted', start: times[0], end: times[5], ...whyUnset(trace, row) }];
  }
  return STATES.flatMap((state, index) => {
    const [start, end] = [times[index], times[index + 1]];
    return start < end ? [{ state, start, end, ...REASONS[state](trace, row, start, end) }] : [];
  });
}

function blockedStretches(trace: Trace, call: number): Stretch[] {
  const { blocked, end, waitedCommand, waitedQueue } = trace.calls;
  if (blocked[call] === NEVER) return [];
  const span = { state: 'blocked', start: blocked[call], end: end[call] } as const;
  const awaited = waitedCommand[call];
  if (awaited === NONE) return [{ ...span, text: 'The host waits', rule: 'SYNC-2' }];
  const cause = commandSubject(awaited);
  if (waitedQueue[call] === NONE)
    return [{ ...span, text: 'The host waits for', cause, rule: promiseOfWait(trace, call).rule }];
  const text = `The host waits for all of '${queueName(trace, waitedQueue[call])}', up to`;
  return [{ ...span, text, cause, rule: 'FIN-1' }];
}

const REASONS: Record<State, (trace: Trace, row: number, start: number, end: number) => Reason> = {
  queued: whyUnflushed,
  submitted: whyUnready,
  ready: whyUnstarted,
  running: whereRunning,
  ended: whyIncomplete,
};

function whyUnflushed(trace: Trace, row: number): Reason {
  const { flush, queue, parent } = trace.commands;
  if (parent[row] !== NONE)
    return { text: 'On its way from', cause: commandSubject(parent[row]), rule: 'OPEN-19' };
  if (flush[row] === NONE) {
    return { text: `Nothing flushes '${queueName(trace, queue[row])}' after this enqueue`, rule: 'FLUSH-4' };
  }
  const call = trace.flushes.call[flush[row]];
  const cause = FLUSH_CAUSES[trace.flushes.cause[flush[row]]];
  if (cause === 'driver' || call === NONE) {
    return { text: 'Submitted by the driver’s own choice, which no program may rely on', rule: 'FLUSH-4' };
  }
  return cause === 'explicit'
    ? { text: 'Not flushed until', cause: { table: 'calls', row: call }, rule: 'FLUSH-1' }
    : {
        text: 'Not flushed until the implicit flush in',
        cause: { table: 'calls', row: call },
        rule: 'FLUSH-2',
      };
}

function whyUnready(trace: Trace, row: number, start: number): Reason {
  const { completed, ended, parent, enqueueFlag } = trace.commands;
  const last = greatest(prerequisitesOf(trace, row), ({ command }) => completed[command]);
  const lastCompleted = last ? completed[last.command] : 0;
  const flag = parent[row] === NONE ? 'NO_WAIT' : ENQUEUE_FLAGS[enqueueFlag[row]];
  if (flag === 'WAIT_KERNEL' && ended[parent[row]] > lastCompleted) {
    return {
      text: 'WAIT_KERNEL: waits for every work-item of',
      cause: commandSubject(parent[row]),
      rule: 'DEV-8',
    };
  }
  if (flag === 'WAIT_WORK_GROUP' && (!last || lastCompleted < trace.commands.ready[row])) {
    return {
      text: 'WAIT_WORK_GROUP: waits for its work-group in',
      cause: commandSubject(parent[row]),
      rule: 'DEV-9',
    };
  }
  if (last && lastCompleted > start) return { ...WAITS[last.kind], cause: commandSubject(last.command) };
  return { text: 'On its way to the device', rule: 'OPEN-2' };
}

function whyUnstarted(trace: Trace, row: number, start: number, end: number): Reason {
  const isKernel = kindOf(trace, row) === 'kernel';
  const rival = isKernel ? lastOnComputeUnits(trace, row, start, end) : lastOnEngine(trace, row, start, end);
  if (rival === NONE) return { text: 'Free to start; the device has yet to pick it up', rule: 'STATE-4' };
  return {
    text: `The ${isKernel ? 'compute units are' : 'copy engine is'} busy with`,
    cause: commandSubject(rival),
    rule: 'OPEN-3',
  };
}

function lastOnEngine(trace: Trace, row: number, start: number, end: number): number {
  const { engine, started, ended } = trace.commands;
  if (engine[row] === NONE) return NONE;
  const rivals = rowsHolding(engine, engine[row]).filter(
    (other) => started[other] < end && ended[other] > start && sameDevice(trace, row, other),
  );
  return greatest(rivals, (other) => ended[other]) ?? NONE;
}

/** A kernel starts on the first unit to fall free, so only what held that unit kept it waiting. */
function lastOnComputeUnits(trace: Trace, row: number, start: number, end: number): number {
  const { groups } = trace;
  const unit = groups.unit[groups.command.indexOf(row)];
  let last = NONE;
  for (let group = 0; group < groups.length; group++) {
    if (groups.start[group] >= end || groups.end[group] <= start) continue;
    if (unit !== undefined && groups.unit[group] !== unit) continue;
    if (!sameDevice(trace, row, groups.command[group])) continue;
    if (last === NONE || groups.end[group] > groups.end[last]) last = group;
  }
  return last === NONE ? NONE : groups.command[last];
}

function whereRunning(trace: Trace, row: number): Reason {
  const { engine } = trace.commands;
  if (engine[row] !== NONE) return { text: `On copy engine ${engine[row]}` };
  const groups = rowsHolding(trace.groups.command, row);
  if (groups.length === 0) return { text: 'On the device' };
  const count = groups.reduce((total, group) => total + trace.groups.count[group], 0);
  const units = new Set(groups.map((group) => trace.groups.unit[group]));
  return { text: `${counted(count, 'work-group')} on ${counted(units.size, 'compute unit')}` };
}

function whyIncomplete(trace: Trace, row: number): Reason {
  const children = childrenOf(trace, row);
  if (children.length === 0)
    return { text: 'Its work is done; the driver has yet to report it', rule: 'OPEN-2' };
  const cause = commandSubject(lastToComplete(trace, children));
  const whom =
    children.length === 1 ? 'its child,' : `${counted(children.length, 'child', 'children')}, up to`;
  return { text: `Its own work is done; it waits for ${whom}`, cause, rule: 'DEV-10' };
}

function whyUnset(trace: Trace, row: number): Reason {
  if (trace.commands.completed[row] === NEVER) {
    return { text: `Nothing has set ${commandPhrase(trace, row)}`, rule: 'USER-3' };
  }
  const setter = trace.commands.promised[row];
  return setter === NONE
    ? { text: 'Waits to be set', rule: 'USER-1' }
    : { text: 'Waits to be set by', cause: { table: 'calls', row: setter }, rule: 'USER-1' };
}

function sameDevice(trace: Trace, a: number, b: number): boolean {
  return deviceOf(trace, a) === deviceOf(trace, b);
}

function commandSubject(row: number): Subject {
  return { table: 'commands', row };
}
