// What each edge of happens-before is called, and the rule that makes it.

import type { EdgeKind } from '../moments.ts';
import { NONE } from '../table.ts';
import type { Trace } from '../trace.ts';
import { kindOf } from './names.ts';

export interface Promised {
  /** A few words, for an arrow. */
  label: string;
  /** An id from docs/rules.md. */
  rule: string;
}

export const PROMISES: Record<Exclude<EdgeKind, 'life' | 'host-wait'>, Promised> = {
  'wait-list': { label: 'wait list', rule: 'LIST-1' },
  'queue-order': { label: 'in-order queue', rule: 'QUEUE-1' },
  barrier: { label: 'barrier', rule: 'MARK-3' },
  'earlier-command': { label: 'empty list', rule: 'MARK-1' },
  enqueue: { label: 'enqueued later', rule: 'SYNC-1' },
  set: { label: 'set later', rule: 'USER-2' },
  NO_WAIT: { label: 'NO_WAIT: start only', rule: 'DEV-7' },
  WAIT_KERNEL: { label: 'WAIT_KERNEL', rule: 'DEV-8' },
  WAIT_WORK_GROUP: { label: 'WAIT_WORK_GROUP', rule: 'DEV-9' },
  children: { label: 'completes with its children', rule: 'DEV-10' },
  registered: { label: 'registered later', rule: 'AMB-11' },
  callback: { label: 'callback', rule: 'CB-2' },
  'program-order': { label: 'program order', rule: 'SYNC-3' },
  handoff: { label: 'flag or lock', rule: 'CB-3' },
};

/** Why a call returns only after the commands that it waits for. */
export function promiseOfWait(trace: Trace, call: number): Promised {
  const name = trace.strings[trace.calls.name[call]];
  if (name === 'clFinish') return { label: 'host waits', rule: 'FIN-1' };
  if (name === 'clWaitForEvents') return { label: 'host waits', rule: 'WAIT-1' };
  const command = trace.calls.command[call];
  const rules: Record<string, string> = { read: 'XFER-1', write: 'XFER-2', map: 'MAP-1' };
  return { label: 'blocking call', rule: (command !== NONE && rules[kindOf(trace, command)]) || 'SYNC-2' };
}
