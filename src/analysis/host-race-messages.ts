// Puts into words a race between the host and a command, or between two of the host's threads.

import { CL } from '../spec/constants.ts';
import { place } from '../trace/location.ts';
import { commandLocation } from '../trace/query/commands.ts';
import { kindOf, objectName } from '../trace/query/names.ts';
import { intersect } from '../trace/ranges.ts';
import { NONE } from '../trace/table.ts';
import type { Trace } from '../trace/trace.ts';
import type { Draft } from './finding-list.ts';
import { contested, kernelLines, them, type Cause, type RaceContext } from './race-wording.ts';
import { KERNEL_OBJECTS, type CommandUse, type HostUse, type Use } from './uses.ts';
import { commandAt, queueOf } from './wording.ts';

const VERBS = { read: 'reads', write: 'writes', free: 'frees' } as const;

export function hostRace(context: RaceContext, host: HostUse, use: CommandUse): Draft {
  const { trace, roots } = context;
  const { phrase, bytes, label, whole } = contested(context, use, host);
  const root = roots[use.command];
  const freed = host.kind === 'free' && host.allocation !== null;
  const [deed, it] =
    host.kind === 'free'
      ? [
          ending(context, host, use, freed && !context.isSvm(host) ? `the array behind ${whole}` : whole),
          'it',
        ]
      : [`${threadName(host)} ${VERBS[host.kind]} ${phrase}`, them(bytes)];
  const message = `${deed} while ${commandAt(trace, use.command)} may still be ${use.writes ? 'writing' : 'reading'} ${it}`;
  // CB-4: a callback must not block.
  const mayBlock = host.position.callback === NONE;
  const wait = mayBlock
    ? `wait for its event with clWaitForEvents, or call clFinish on ${queueOf(trace, root)}, before this line`
    : "do this in a callback of that command's event";
  let cause: Cause;
  if (context.isSvm(host)) {
    cause = { rule: 'SVM-4', why: 'clSVMFree waits for nothing', fix: `use clEnqueueSVMFree, or ${wait}` };
  } else if (freed) {
    cause = {
      rule: 'LIFE-3',
      why: 'the array of a CL_MEM_USE_HOST_PTR buffer must outlive its commands',
      fix: wait,
    };
  } else if (host.allocation) {
    const why = 'the array of a CL_MEM_USE_HOST_PTR buffer belongs to the runtime unless it is mapped';
    cause = {
      rule: 'HPTR-2',
      why,
      fix: 'map the buffer, use the array once the map is complete, and unmap it',
    };
  } else {
    const kind = kindOf(trace, use.command);
    const rule = kind === 'map' || kind === 'unmap' ? 'MAP-2' : use.writes ? 'XFER-4' : 'XFER-5';
    const why = `nothing makes ${threadName(host)} wait for that ${kind}`;
    const fix = kind === 'unmap' || !mayBlock ? wait : `make the ${kind} blocking, or ${wait}`;
    cause = { rule, ...(whyCallbackFails(trace, host, root) ?? { why, fix }) };
  }
  return {
    kind: freed ? 'use-after-release' : 'host-race',
    rule: cause.rule,
    message: `${message}: ${cause.why}`,
    fix: cause.fix,
    locations: [trace.sites[host.site], commandLocation(trace, root), ...kernelLines(use)],
    commands: [use.command],
    label,
    hostTime: host.time,
  };
}

/** For a program that seems to count on a callback of the command. */
function whyCallbackFails(
  { callbacks }: Trace,
  host: HostUse,
  command: number,
): Omit<Cause, 'rule'> | undefined {
  const own = host.position.callback;
  const callback =
    own !== NONE
      ? own
      : callbacks.command.findLastIndex((each, row) => each === command && callbacks.end[row] <= host.time);
  if (callback === NONE) return undefined;
  if (callbacks.command[callback] !== command) return undefined;
  if (callbacks.status[callback] > CL.CL_COMPLETE) {
    const status = callbacks.status[callback] === CL.CL_RUNNING ? 'CL_RUNNING' : 'CL_SUBMITTED';
    return {
      why: `a callback for ${status} may run before the command is complete`,
      fix: 'register the callback for CL_COMPLETE',
    };
  }
  return {
    why: 'its callback has run, but a plain, volatile or relaxed flag does not order the host after that',
    fix: 'have the callback set a user event and wait for that, or signal with a mutex or a release and an acquire',
  };
}

/** A free, or the end of a scope. */
function ending(context: RaceContext, use: HostUse, other: Use, what: string): string {
  return !use.allocation && context.isOnStack(intersect(use.ranges, other.ranges)[0])
    ? `${what} goes out of scope`
    : `${threadName(use)} frees ${what}`;
}

export function threadRace(context: RaceContext, a: HostUse, b: HostUse): Draft {
  const { trace } = context;
  const [main, other] = a.position.callback === NONE ? [a, b] : [b, a];
  const command = trace.callbacks.command[other.position.callback];
  const commands = command === NONE ? [] : [command];
  const callback =
    command === NONE
      ? `the callback set off at ${place(trace.sites[trace.callbacks.site[other.position.callback]])}`
      : `the callback of ${commandAt(trace, command)}`;
  const locations = [trace.sites[main.site], trace.sites[other.site]];
  if (a.ranges[0] >= KERNEL_OBJECTS) {
    const name = objectName(trace, a.ranges[0] - KERNEL_OBJECTS);
    const message = `${threadName(main)} and ${callback} can use kernel '${name}' at the same time, and one sets its arguments`;
    const fix = 'give the callback a kernel object of its own';
    return { kind: 'host-race', rule: 'ARG-2', message, fix, locations, commands };
  }
  const { whole, label } = contested(context, a, b);
  const deed =
    main.kind === 'free'
      ? ending(context, main, other, whole)
      : `${threadName(main)} ${VERBS[main.kind]} ${whole}`;
  const reason =
    main.position.callback === NONE
      ? 'a callback is a thread of its own, and no OpenCL wait covers it'
      : 'callbacks may run at the same time';
  return {
    kind: 'host-race',
    rule: 'CB-3',
    message: `${deed} while ${callback} ${other.mode === 'atomic' ? 'uses' : VERBS[other.kind]} it at ${place(trace.sites[other.site])}: ${reason}`,
    fix:
      main.position.callback !== NONE
        ? 'guard it with a mutex or make it atomic, or give each callback its own'
        : main.kind === 'free'
          ? 'keep it until the callback has said that it is done, by setting a user event that the host waits for'
          : 'have the callback set a user event as its last step, and wait for that event first; or use an atomic or a mutex, since volatile orders nothing',
    locations,
    commands,
    label,
    hostTime: main.time,
  };
}

function threadName({ position }: HostUse): string {
  return position.callback === NONE ? 'the host' : 'a callback';
}
