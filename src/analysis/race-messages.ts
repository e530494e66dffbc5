// Puts a pair of unordered uses into words: what can go wrong, why nothing prevents it, and what to change.

import { place } from '../trace/location.ts';
import { commandLocation } from '../trace/query/commands.ts';
import { commandPhrase, kindOf, objectName } from '../trace/query/names.ts';
import { NONE } from '../trace/table.ts';
import { ENQUEUE_FLAGS, type Trace } from '../trace/trace.ts';
import type { Draft } from './finding-list.ts';
import { hostRace, threadRace } from './host-race-messages.ts';
import { contested, kernelLines, them, type Cause, type RaceContext } from './race-wording.ts';
import type { CommandUse, Use } from './uses.ts';
import { commandAt, otherCommand, queueOf } from './wording.ts';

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

function isScopeAtFault(a: CommandUse, b: CommandUse): boolean {
  return (
    (a.narrowScope || b.narrowScope) &&
    [a, b].every(({ mode, narrowScope }) => narrowScope || mode === 'atomic')
  );
}

function action({ writes }: CommandUse): string {
  return writes ? 'write' : 'read';
}
