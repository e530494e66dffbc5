// A command or a call in a phrase.

import { errorName } from '../../spec/errors.ts';
import { NEVER } from '../table.ts';
import type { Trace } from '../trace.ts';
import type { Subject } from './keys.ts';
import { STATES, stateTimes } from './life.ts';
import { kindOf } from './names.ts';
import { formatTime } from './units.ts';

/** "complete", the error that ended it, or the state in which the trace left it. */
export function finalState(trace: Trace, command: number): string {
  const { completed, status } = trace.commands;
  if (completed[command] !== NEVER)
    return status[command] < 0 ? `failed: ${statusName(status[command])}` : 'complete';
  if (kindOf(trace, command) === 'user-event') return 'unset';
  return STATES[stateTimes(trace, command).findLastIndex((time) => time !== NEVER)];
}

/** "CL_SUCCESS", the error, or that it has not returned. */
export function callResult({ calls }: Trace, call: number): string {
  if (calls.end[call] === NEVER) return 'has not returned';
  return calls.status[call] < 0 ? statusName(calls.status[call]) : 'CL_SUCCESS';
}

export function describeTiming(trace: Trace, { table, row }: Subject): string {
  if (table !== 'commands') {
    const { start, end } = trace[table];
    if (end[row] === NEVER) return `since ${formatTime(start[row])}; has not returned`;
    const blocked = table === 'calls' && trace.calls.blocked[row] !== NEVER;
    return `${blocked ? 'blocked' : 'took'} ${formatTime(end[row] - (blocked ? trace.calls.blocked : start)[row])}`;
  }
  const [queued, , , started, ended, completed] = stateTimes(trace, row);
  if (completed === NEVER) return `still ${finalState(trace, row)}`;
  if (trace.commands.status[row] < 0) return finalState(trace, row);
  if (started === ended) return `complete after ${formatTime(completed - queued)}`;
  return `waited ${formatTime(started - queued)}, ran ${formatTime(ended - started)}`;
}

function statusName(status: number): string {
  return errorName(status) ?? String(status);
}
