// Missing flushes, judged on what OpenCL guarantees, so that they show on a driver that flushes unasked too.

import { place, type Location } from '../trace/location.ts';
import { completionOf } from '../trace/moments.ts';
import { commandLocation, isHostCommand } from '../trace/query/commands.ts';
import { commandPhrase } from '../trace/query/names.ts';
import { NONE } from '../trace/table.ts';
import type { Trace } from '../trace/trace.ts';
import type { Draft } from './finding-list.ts';
import type { Judgement } from './judgement.ts';
import { callLocation, callName, commandAt, otherCommand, queueOf } from './wording.ts';

interface HostWait {
  /** Opens the message: "clFinish waits for". */
  waiting: string;
  at: Location;
  polled: boolean;
}

/** Returns whether a poll or a flag saw a command that nobody had flushed: only a lazy driver can tell if it waited. */
export function checkFlushes(judgement: Judgement): boolean {
  const { trace, readings, findings } = judgement;
  const { commands, calls, waits } = trace;

  const flushedBy = (command: number, call: number): boolean => {
    const flush = commands.promised[command];
    return flush !== NONE && (flush <= call || calls.start[flush] < calls.end[call]);
  };
  const sawUnflushed = waits.command.some(
    (command, row) =>
      waits.polled[row] && isHostCommand(trace, command) && !flushedBy(command, waits.call[row]),
  );
  const hasLinks =
    trace.callbacks.length > 0 || trace.queues.filter((queue) => !queue.capacityBytes).length > 1;
  if (!hasLinks || flushesBeforeWaiting(trace)) return sawUnflushed;

  const { order } = readings.strict;
  const blocks = new Set(waits.call.filter((_, row) => !waits.polled[row]));
  const waiterOf = firstWaiters(trace);
  const calledBack = beforeCallbacks(trace);
  const reported = new Set<string>();
  let suspect = sawUnflushed;
  // The last unflushed command of a queue is the one that is waited for.
  for (let row = commands.length - 1; row >= 0; row--) {
    if (!isHostCommand(trace, row)) continue;
    const call = order.firstCallAfter(completionOf(row));
    // The host may learn that it is complete before any wait does: from a poll or a callback. Whether it
    // would also wait for the command if that did not happen shows on a lazy driver.
    const seenAt = readings.withPolls?.order.firstCallAfter(completionOf(row)) ?? call;
    if (seenAt !== call || !blocks.has(call) || calledBack[row]) {
      suspect ||= seenAt !== NONE && !flushedBy(row, seenAt);
    } else if (!flushedBy(row, call) && !reported.has(`${commands.queue[row]} ${call}`)) {
      reported.add(`${commands.queue[row]} ${call}`);
      findings.add(
        missingFlush(trace, row, waiterOf[row], {
          waiting: `${callName(trace, call)} waits for`,
          at: callLocation(trace, call),
          polled: false,
        }),
      );
    }
  }
  return (
    suspect ||
    trace.callbacks.command.some(
      (row) => row !== NONE && isHostCommand(trace, row) && commands.promised[row] === NONE,
    )
  );
}

/** For each command, 1 if a callback has run on it, or on one that waits for it. */
export function beforeCallbacks({ commands, callbacks, dependencies }: Trace): Uint8Array {
  const marks = new Uint8Array(commands.length);
  for (const command of callbacks.command) if (command !== NONE) marks[command] = 1;
  for (let row = dependencies.length - 1; row >= 0; row--)
    marks[dependencies.prerequisite[row]] |= marks[dependencies.command[row]];
  return marks;
}

/** Whether a lone thread flushes each command before it next waits or polls, whatever for. */
function flushesBeforeWaiting(trace: Trace): boolean {
  const { commands, waits, callbacks } = trace;
  if (callbacks.length > 0) return false;
  for (let row = 0, wait = 0; row < commands.length; row++) {
    if (!isHostCommand(trace, row)) continue;
    while (wait < waits.length && waits.call[wait] < commands.call[row]) wait++;
    if (wait < waits.length && (commands.promised[row] === NONE || commands.promised[row] > waits.call[wait]))
      return false;
  }
  return true;
}

/** For each command, a command of another queue that lists it. */
function firstWaiters({ commands, dependencies }: Trace): Int32Array {
  const waiters = new Int32Array(commands.length).fill(NONE);
  for (let row = dependencies.length - 1; row >= 0; row--) {
    const [command, prerequisite] = [dependencies.command[row], dependencies.prerequisite[row]];
    if (commands.queue[command] !== commands.queue[prerequisite]) waiters[prerequisite] = command;
  }
  return waiters;
}

/** `waiter` is NONE if the host depends on the command directly, or through its callback. */
export function missingFlush(
  trace: Trace,
  command: number,
  waiter: number,
  { waiting, at, polled }: HostWait,
): Draft {
  const queue = queueOf(trace, command);

  const link =
    waiter !== NONE ? `${commandAt(trace, waiter)}, which waits for ` : polled ? '' : 'a callback of ';
  return {
    kind: 'missing-flush',
    rule: waiter !== NONE ? 'FLUSH-5' : polled ? 'FLUSH-4' : 'CB-5',
    message: `${waiting} ${link}${waiter === NONE ? commandAt(trace, command) : otherCommand(trace, command, waiter)}, but nothing flushes its queue ${queue}. A driver may hold the command back for ever, and then the program hangs at ${place(at)}`,
    fix: `call clFlush on ${queue} after enqueuing ${commandPhrase(trace, command)}`,
    locations: [
      commandLocation(trace, command),
      at,
      ...(waiter === NONE ? [] : [commandLocation(trace, waiter)]),
    ],
    commands: waiter === NONE ? [command] : [command, waiter],
  };
}
