// Puts a pair of unordered uses into words: what can go wrong, why nothing prevents it, and what to change.

import type { Allocation } from '../machine/machine.ts';
import { CL } from '../spec/constants.ts';
import { place, type Location } from '../trace/location.ts';
import { commandLocation } from '../trace/query/commands.ts';
import { commandPhrase, kindOf, objectName } from '../trace/query/names.ts';
import { counted } from '../trace/query/units.ts';
import { byteCount, intersect } from '../trace/ranges.ts';
import { NONE } from '../trace/table.ts';
import { ENQUEUE_FLAGS, type Trace } from '../trace/trace.ts';
import type { Draft } from './finding-list.ts';
import { KERNEL_OBJECTS, type CommandUse, type HostUse, type Use } from './uses.ts';
import { commandAt, describeBytes, otherCommand, queueOf } from './wording.ts';

export interface RaceContext {
  trace: Trace;
  roots: Int32Array;
  /** The user's name for the host's array at this address. */
  hostName(address: number): string | undefined;
  mappedAt(address: number): Allocation | undefined;
  isOnStack(address: number): boolean;
  isSvm(use: Use): boolean;
  isMemoryObject(use: Use): boolean;
}

interface Cause {
  rule: string;
  why: string;
  fix: string;
}

/** The bytes that two uses share, in words. */
interface Contested {
  name: string | undefined;
  /** The array or object, for a sentence. */
  whole: string;
  bytes: string;
  /** Both together: for a sentence, and for the timeline. */
  phrase: string;
  label: string;
}

const VERBS = { read: 'reads', write: 'writes', free: 'frees' } as const;

const NARROW_SCOPE: Cause = {
  rule: 'ATOM-5',
  why: "both are atomic, but a work-group's scope does not include another launch",
  fix: 'give the atomics memory_scope_device',
};

export function describeRace(context: RaceContext, a: Use, b: Use): Draft {
  if (a.by === 'host') return b.by === 'host' ? threadRace(context, a, b) : hostRace(context, a, b);
  if (b.by === 'host') return hostRace(context, b, a);
  const { roots } = context;
  const [first, second] = a.command < b.command ? [a, b] : [b, a];
  return (roots[a.command] === roots[b.command] ? childRace : commandRace)(context, first, second);
}

/** Why nothing orders two host commands; `first` was enqueued first. */
export function whyUnordered(trace: Trace, first: number, second: number): Cause {
  const { queue, kind } = trace.commands;
  const [earlier, later] = [first, second].map((command) => commandPhrase(trace, command));
  const listIt =
    earlier === later
      ? "put the earlier one's event in the later one's wait list"
      : `put the event of ${earlier} in the wait list of ${later}`;
  if (queue[first] !== queue[second]) {
    return {
      rule: 'QUEUE-3',
      why: `they are on different queues, ${queueOf(trace, first)} and ${queueOf(trace, second)}, and nothing links them`,
      fix: `${listIt} and flush ${queueOf(trace, first)}, or call clFinish on that queue first`,
    };
  }
  const between = (wanted: string): number =>
    kind
      .subarray(0, second)
      .findLastIndex(
        (_, row) => row <= first || (queue[row] === queue[first] && kindOf(trace, row) === wanted),
      );
  const [marker, barrier] = [between('marker'), between('barrier')];
  const name = queueOf(trace, first);
  if (barrier > first) {
    const why = `${commandAt(trace, barrier)} waits only for the events in its list`;
    return { rule: 'MARK-3', why, fix: `give the barrier an empty wait list, or ${listIt}` };
  }
  if (marker > first) {
    const why = `${commandAt(trace, marker)} holds nothing back on the out-of-order queue ${name}`;
    return {
      rule: 'MARK-2',
      why,
      fix: "make the marker a barrier, or put the marker's event in the later wait list",
    };
  }
  return {
    rule: 'QUEUE-2',
    why: `${name} is an out-of-order queue, where the order of enqueuing means nothing`,
    fix: `${listIt}, or enqueue a barrier between them`,
  };
}

function commandRace(context: RaceContext, first: CommandUse, second: CommandUse): Draft {
  const { trace, roots } = context;
  const [a, b] = [roots[first.command], roots[second.command]].sort((x, y) => x - y);
  const { rule, why, fix } = whyUnordered(trace, a, b);
  const { phrase, bytes, name, label } = contested(context, first, second);
  const namesIt = objectName(trace, trace.commands.object[second.command]) === name;
  const overlap =
    first.allocation === second.allocation ? '' : `, which '${second.allocation!.owner.name}' shares,`;
  const reaches = namesIt ? `reach ${bytes}` : `${action(second)} ${phrase}${overlap}`;
  const [later, earlier] = [
    commandAt(trace, second.command),
    otherCommand(trace, first.command, second.command),
  ];
  const before = `before ${earlier} has finished ${first.writes ? 'writing' : 'reading'} ${them(bytes)}`;
  const readsBack = (use: CommandUse): boolean =>
    use.writes && use.allocation !== null && kindOf(trace, use.command) === 'read';
  let wording = {
    rule: first.allocation === second.allocation ? rule : 'SUB-2',
    message: `${later} can ${reaches} ${before}: ${why}`,
    fix,
  };
  if (!second.allocation && kindOf(trace, second.command) === 'unmap') {
    wording = {
      rule: 'MAP-2',
      message: `${later} can take back ${bytes} of its mapping ${before}: ${why}`,
      fix,
    };
  } else if (readsBack(first) || readsBack(second)) {
    wording = {
      rule: 'HPTR-3',
      message: `${later} and ${earlier} can use '${name}' at the same time, but a buffer may be read into its own host array only while nothing else uses it: ${why}`,
      fix,
    };
  } else if (isScopeAtFault(first, second) && !context.isMemoryObject(first)) {
    wording = {
      rule: 'ATOM-5',
      message: `${later} can ${reaches} ${before}: ${NARROW_SCOPE.why}`,
      fix: `${NARROW_SCOPE.fix}, or ${fix}`,
    };
  }
  return {
    kind: 'command-race',
    ...wording,
    locations: [commandLocation(trace, b), commandLocation(trace, a), ...kernelLines(second, first)],
    commands: [second.command, first.command],
    label,
  };
}

function childRace(context: RaceContext, first: CommandUse, second: CommandUse): Draft {
  const { trace } = context;
  const { parent, enqueueFlag } = trace.commands;
  const { phrase, bytes, label } = contested(context, first, second);
  let child = second.command;
  while (child !== NONE && parent[child] !== first.command) child = parent[child];
  const flag = child === NONE ? undefined : ENQUEUE_FLAGS[enqueueFlag[child]];
  const waitForKernel = 'enqueue the child with CLK_ENQUEUE_FLAGS_WAIT_KERNEL';
  let cause: Cause;
  if (isScopeAtFault(first, second)) cause = NARROW_SCOPE;
  else if (!flag) {
    const fix = "put one child's event in the other's wait list, or give each child its own elements";
    cause = { rule: 'DEV-6', why: 'a device queue is out of order, and no event links the two', fix };
  } else if (flag === 'WAIT_WORK_GROUP') {
    cause = {
      rule: 'DEV-9',
      why: 'WAIT_WORK_GROUP waits for the enqueuing work-group and no other',
      fix: waitForKernel,
    };
  } else {
    const why = "a NO_WAIT child may start at once, and need not see even its own work-item's earlier writes";
    cause = { rule: 'DEV-7', why, fix: waitForKernel };
  }
  const other = flag
    ? `its ${child === second.command ? 'parent' : 'ancestor'}, ${commandPhrase(trace, first.command)},`
    : otherCommand(trace, first.command, second.command);
  return {
    kind: 'child-race',
    rule: cause.rule,
    message: `${commandAt(trace, second.command)} can ${action(second)} ${phrase} while ${other} ${first.writes ? 'writes' : 'reads'} ${them(bytes)}${first.location ? ` at ${place(first.location)}` : ''}: ${cause.why}`,
    fix: cause.fix,
    locations: [...kernelLines(second, first), commandLocation(trace, flag ? child : second.command)],
    commands: [second.command, first.command],
    label,
  };
}

function hostRace(context: RaceContext, host: HostUse, use: CommandUse): Draft {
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

function threadRace(context: RaceContext, a: HostUse, b: HostUse): Draft {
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

function contested(context: RaceContext, a: Use, b: Use): Contested {
  const shared = intersect(a.ranges, b.ranges);
  const { allocation } = a;
  const name = allocation ? allocation.owner.name : context.hostName(shared[0]);
  // Where a host array starts is not known, so its bytes are counted rather than numbered.
  const bytes = allocation ? describeBytes(shared, allocation.origin) : counted(byteCount(shared), 'byte');
  const mapped = name ? undefined : context.mappedAt(shared[0]);
  const whole = name ? `'${name}'` : mapped ? `the mapping of '${mapped.owner.name}'` : "the host's memory";
  return {
    name,
    whole,
    bytes,
    phrase: `${bytes} of ${whole}`,
    label: `${name ?? 'host memory'}, ${bytes}`,
  };
}

function isScopeAtFault(a: CommandUse, b: CommandUse): boolean {
  return (
    (a.narrowScope || b.narrowScope) &&
    [a, b].every(({ mode, narrowScope }) => narrowScope || mode === 'atomic')
  );
}

function them(bytes: string): string {
  return bytes.includes('bytes') ? 'them' : 'it';
}

function action({ writes }: CommandUse): string {
  return writes ? 'write' : 'read';
}

function threadName({ position }: HostUse): string {
  return position.callback === NONE ? 'the host' : 'a callback';
}

function kernelLines(...uses: CommandUse[]): Location[] {
  return uses.flatMap(({ location }) => location ?? []);
}
