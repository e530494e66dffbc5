// A decision for a person to read: each legal move, and why each other step is not allowed.

import { bisectRight } from 'd3-array';
import type { Subject } from '../query/keys.ts';
import type { Reason } from '../query/life.ts';
import { kindOf, stringAt } from '../query/names.ts';
import { NONE } from '../table.ts';
import type { Trace } from '../trace.ts';
import type { Decision } from './moves.ts';
import { callAt, holdOn, pendingAt, stateAt } from './now.ts';
import { stepAtEnd, type Step } from './steps.ts';

export interface Refusal {
  /** What cannot be done, which the command's name completes if there is one. */
  action: string;
  command: number;
  /** Made on demand: there may be a million. */
  reason(): Reason;
}

const WAITING_RULES: Record<string, string> = {
  clFinish: 'FIN-1',
  clWaitForEvents: 'WAIT-1',
};
const BLOCKING_RULES: Record<string, string> = { write: 'XFER-2', map: 'MAP-1' };

export function refusalsOf(decision: Decision): Refusal[] {
  const { trace } = decision;
  const step = stepAtEnd(trace);
  const hostReason = whyHostWaits(trace, step, decision);
  const refusals: Refusal[] = hostReason
    ? [{ action: 'Let the host go on', command: NONE, reason: () => hostReason }]
    : [];
  for (const command of pendingAt(trace, step)) {
    const state = stateAt(trace, step, command);
    if (state === 'ready' || state === 'running') continue;
    const action = kindOf(trace, command) === 'user-event' || state === 'ended' ? 'Complete' : 'Start';
    refusals.push({ action, command, reason: () => holdOn(trace, step, command)! });
  }
  const notDue = { text: 'Its event has not reached the status that it was set for', rule: 'CB-1' };
  for (const command of decision.callbacksNotDue)
    refusals.push({ action: 'Run the callback of', command, reason: () => notDue });
  return refusals;
}

/** The main thread's next call, if the host were let go on, from the trace of the whole run. */
export function nextCall({ calls }: Trace, { trace: { end: time } }: Decision): Subject | undefined {
  // Equal status queries share a row, which then reaches past the decision.
  let row = Math.max(0, bisectRight(calls.start, time) - 1);
  while (row < calls.length && (calls.end[row] <= time || calls.callback[row] !== NONE)) row++;
  return row < calls.length ? { table: 'calls', row } : undefined;
}

function whyHostWaits(trace: Trace, step: Step, { host, awaited: [awaited] }: Decision): Reason | undefined {
  if (host === 'free') return undefined;
  if (host === 'exited') return { text: 'It has returned' };
  if (host === 'looping')
    return { text: 'It has looped for long, and what is flushed must run in the end', rule: 'STATE-4' };
  if (awaited === undefined) return { text: 'It is in a loop that only a callback or a transfer can end' };
  const name = stringAt(trace, trace.calls.name[callAt(trace, step)]);
  const rule = WAITING_RULES[name] ?? BLOCKING_RULES[kindOf(trace, awaited)] ?? 'XFER-1';
  return { text: `It is blocked in ${name}, waiting for`, cause: { table: 'commands', row: awaited }, rule };
}
