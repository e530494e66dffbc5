// How things stand at a step: each command's state, what holds it back, the host's line and the output.

import { bisectRight } from 'd3-array';
import type { Location } from '../location.ts';
import { STATES, WAITS, type Reason } from '../query/life.ts';
import { kindOf, queueName } from '../query/names.ts';
import { prerequisitesOf } from '../query/relatives.ts';
import { NONE } from '../table.ts';
import { ENQUEUE_FLAGS, type Trace } from '../trace.ts';
import { hasReached, rankOf, type Step } from './steps.ts';

const ENTRIES = ['queued', 'submitted', 'ready', 'started', 'ended', 'completed'] as const;
const LIFE = [...STATES, 'complete'] as const;
export type CommandState = (typeof LIFE)[number];

/** Undefined before it is enqueued. */
export function stateAt(trace: Trace, step: Step, command: number): CommandState | undefined {
  for (let state = ENTRIES.length - 1; state >= 0; state--) {
    const time = trace.commands[ENTRIES[state]][command];
    if (time > step.time) continue;
    if (time < step.time || rankOf(trace, ENTRIES[state], command) <= step.rank) return LIFE[state];
  }
  return undefined;
}

/** The commands that exist and are not complete, in order of creation. */
export function pendingAt(trace: Trace, step: Step): number[] {
  const { queued, completed } = trace.commands;
  const rows: number[] = [];
  for (let row = 0, end = bisectRight(queued, step.time); row < end; row++) {
    if (completed[row] < step.time) continue;
    const state = stateAt(trace, step, row);
    if (state && state !== 'complete') rows.push(row);
  }
  return rows;
}

export interface QueueContents {
  /** NONE for the user events. */
  queue: number;
  pending: number[];
  complete: number[];
}

/** Of the queues that have been made by then. */
export function queuesAt(trace: Trace, step: Step): QueueContents[] {
  const { queue, queued, completed } = trace.commands;
  const all = [...trace.queues.keys(), NONE].map((row): QueueContents => ({
    queue: row,
    pending: [],
    complete: [],
  }));
  for (let row = 0, end = bisectRight(queued, step.time); row < end; row++) {
    const state = completed[row] < step.time ? 'complete' : stateAt(trace, step, row);
    if (state) all.at(queue[row])![state === 'complete' ? state : 'pending'].push(row);
  }
  const isMade = (row: number): boolean => {
    const site = trace.objects.site[trace.queues[row].object];
    return trace.calls.start[trace.calls.site.indexOf(site)] <= step.time;
  };
  return all.filter(
    (each) => each.pending.length + each.complete.length > 0 || (each.queue !== NONE && isMade(each.queue)),
  );
}

/** What keeps a pending command from its next state on every driver. Undefined if only this driver's pace does. */
export function holdOn(trace: Trace, step: Step, command: number): Reason | undefined {
  const { queue, parent, enqueueFlag } = trace.commands;
  const state = stateAt(trace, step, command);
  if (kindOf(trace, command) === 'user-event') return { text: 'Only the program can set it', rule: 'USER-1' };
  if (state === 'ended') return { text: 'Not all of its children are complete', rule: 'DEV-10' };
  if (state !== 'queued' && state !== 'submitted') return undefined;

  const unmet = prerequisitesOf(trace, command).find(
    (each) => stateAt(trace, step, each.command) !== 'complete',
  );
  if (unmet) return { ...WAITS[unmet.kind], cause: { table: 'commands', row: unmet.command } };
  if (parent[command] === NONE) {
    if (state === 'submitted') return undefined;
    return { text: `It has not been submitted from '${queueName(trace, queue[command])}'`, rule: 'STATE-1' };
  }
  const cause = { table: 'commands', row: parent[command] } as const;
  const flag = ENQUEUE_FLAGS[enqueueFlag[command]];
  if (flag === 'NO_WAIT') return undefined;
  return flag === 'WAIT_KERNEL'
    ? { text: 'It waits for every work-item of', cause, rule: 'DEV-8' }
    : { text: 'It waits for its work-group in', cause, rule: 'DEV-9' };
}

/** The call that the host is in or has last made, on whichever thread is running. NONE before the first. */
export function callAt({ calls, callbacks }: Trace, step: Step): number {
  let call = bisectRight(calls.start, step.time) - 1;
  while (call !== NONE && calls.callback[call] !== NONE && callbacks.end[calls.callback[call]] <= step.time)
    call--;
  return call;
}

export function lineAt(trace: Trace, step: Step): Location | undefined {
  if (step.kind === 'callback') return trace.sites[trace.callbacks.site[step.row]];
  return trace.sites[trace.calls.site[callAt(trace, step)]];
}

/** How many characters have been printed. */
export function printedAt(trace: Trace, step: Step): number {
  const { time, total } = trace.prints;
  const row = bisectRight(time, step.time) - 1;
  return total[hasReached(step, time[row], rankOf(trace, 'print', row)) ? row : row - 1] ?? 0;
}
