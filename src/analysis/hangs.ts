// Explains a hang as a chain: this waits for that, which sits in a queue that nobody flushed.

import { bisectLeft } from 'd3-array';
import type { StuckGroup } from '../runtime/device/compute-units.ts';
import type { Hung } from '../runtime/threads/waiting.ts';
import { place } from '../trace/location.ts';
import { addTo } from '../trace/multimap.ts';
import { commandLocation, isHostCommand } from '../trace/query/commands.ts';
import { formatCount } from '../trace/query/units.ts';
import type { RunResult } from '../trace/result.ts';
import { NEVER, NONE } from '../trace/table.ts';
import type { Trace } from '../trace/trace.ts';
import { missingFlush } from './flushes.ts';
import type { Judgement } from './judgement.ts';
import { callName, commandAt, queueOf } from './wording.ts';

export interface HangState {
  hung: Hung;
  stuck: readonly StuckGroup[];
  /** Commands whose callbacks have yet to run, and might set a user event. */
  withCallbacks: readonly number[];
}

/** A longer chain keeps its two ends. */
const MAX_LINKS = 6;

export function explainHang(
  judgement: Judgement,
  { hung, stuck, withCallbacks }: HangState,
): RunResult['reason'] {
  const { trace, findings } = judgement;
  const { queue, flush, promised, parent } = trace.commands;
  const at = trace.sites[hung.site];
  const waiting = {
    blocked: `${callName(trace, hung.call)} waits for`,
    polling: 'the host polls',
    spinning: 'the host loops until it hears from',
  }[hung.activity];
  const isUnflushed = (row: number): boolean => isHostCommand(trace, row) && flush[row] === NONE;
  const isUnpromised = (row: number): boolean => isHostCommand(trace, row) && promised[row] === NONE;
  const awaited = hung.commands.map(({ row }) => row);
  const chainTo = chainsFrom(trace, awaited);
  const opening = (chain: number[]): string =>
    `${waiting} ${hung.activity === 'spinning' ? 'a callback of ' : ''}${tell(trace, chain)}`;
  const reason = (chain: number[], message: string): RunResult['reason'] => ({
    message,
    locations: [at, ...chain.slice(-1).map((row) => commandLocation(trace, row))],
  });

  const stuckChain = chainTo((row) => stuck.some(({ command }) => command.row === row));
  const userEventChain = chainTo((row) => queue[row] === NONE);
  const direct = chainTo((row) => isUnpromised(row) || isUnflushed(row));
  const viaCallback = userEventChain && !direct ? chainsFrom(trace, withCallbacks)(isUnpromised) : undefined;
  let explanation: RunResult['reason'];

  if (userEventChain && !viaCallback) {
    const event = userEventChain.at(-1)!;
    const onDevice = parent[event] !== NONE;
    const message = `${opening(userEventChain)}, which ${onDevice ? 'no kernel sets' : 'nothing sets while the host waits'}`;
    explanation = reason(userEventChain, message);
    findings.add({
      kind: 'deadlock',
      rule: onDevice ? 'DEV-14' : 'USER-3',
      message,
      fix: onDevice
        ? 'call set_user_event_status on every path'
        : `call clSetUserEventStatus before the wait at ${place(at)}`,
      locations: [
        at,
        ...userEventChain
          .toReversed()
          .slice(0, 2)
          .map((row) => commandLocation(trace, row)),
      ],
      commands: userEventChain.slice(-MAX_LINKS),
    });
  }

  const unflushedChain = direct ?? viaCallback;
  if (unflushedChain) {
    const command = unflushedChain.at(-1)!;
    const lead = viaCallback
      ? `${opening(userEventChain!)}, which may be set by a callback of ${tell(trace, viaCallback)}`
      : opening(unflushedChain);
    const blame = isUnpromised(command)
      ? 'nobody flushed'
      : `the driver did not flush, although ${callName(trace, promised[command])} must`;
    explanation ??= reason(
      unflushedChain,
      `${lead}, which sits in ${queueOf(trace, command)}, a queue that ${blame}`,
    );
    if (isUnpromised(command) && !findings.has('missing-flush')) {
      const wait = { waiting, at, polled: hung.activity === 'polling' };
      findings.add(missingFlush(trace, command, unflushedChain.at(-2) ?? NONE, wait));
    }
  }

  if (stuckChain) {
    const { location, retrying, command } = stuck.find((group) => group.command.row === stuckChain.at(-1))!;
    const loop = retrying
      ? `retries a refused enqueue at ${place(location)}, but a device queue need not drain while the parent runs`
      : `loops at ${place(location)} until another work-item acts, and none that can is running`;
    const message = `${opening(stuckChain)}, which ${loop}`;
    explanation ??= { message, locations: [location, at] };
    if (!findings.has('forward-progress')) {
      const fix = retrying
        ? 'enqueue fewer children, or do the work in the parent when an enqueue fails'
        : 'split the work into two kernels';
      const rule = retrying ? 'OPEN-19' : 'PROG-1';
      findings.add({
        kind: 'forward-progress',
        rule,
        message,
        fix,
        locations: [location, at],
        commands: [command.row],
      });
    }
  }

  if (explanation) return explanation;
  const polled = hung.activity === 'polling' ? `${commandAt(trace, awaited[0])} is over, and ` : '';
  const message = `the host loops for ever at ${place(at)}: ${polled}nothing that is left to happen can end the loop`;
  findings.add({ kind: 'deadlock', message, locations: [at], commands: [] });
  return { message, locations: [at] };
}

/** Gives the shortest chain of incomplete commands from one of `starts` to one that matches. */
function chainsFrom(
  trace: Trace,
  starts: readonly number[],
): (matches: (row: number) => boolean) => number[] | undefined {
  const { commands, dependencies } = trace;
  const pendingChildren = new Map<number, number[]>();
  commands.parent.forEach((parent, row) => {
    if (parent === NONE || commands.completed[row] !== NEVER || commands.queue[row] === NONE) return;
    addTo(pendingChildren, parent, row);
  });
  const waiterOf = new Map(
    starts.filter((row) => commands.completed[row] === NEVER).map((row) => [row, NONE]),
  );
  for (const row of waiterOf.keys()) {
    const awaited = [...(pendingChildren.get(row) ?? [])];
    for (let i = bisectLeft(dependencies.command, row); dependencies.command[i] === row; i++)
      awaited.push(dependencies.prerequisite[i]);
    for (const next of awaited)
      if (commands.completed[next] === NEVER && !waiterOf.has(next)) waiterOf.set(next, row);
  }
  return (matches) => {
    const chain: number[] = [];
    for (let row = [...waiterOf.keys()].find(matches) ?? NONE; row !== NONE; row = waiterOf.get(row)!)
      chain.push(row);
    return chain.length > 0 ? chain.reverse() : undefined;
  };
}

function tell(trace: Trace, chain: readonly number[]): string {
  const phrases = (rows: readonly number[]): string[] => rows.map((row) => commandAt(trace, row));
  if (chain.length <= MAX_LINKS) return phrases(chain).join(', which waits for ');
  const skipped = formatCount(chain.length - 3);
  return `${phrases([chain[0]])[0]}, which waits, through ${skipped} other commands, for ${phrases(chain.slice(-2)).join(', which waits for ')}`;
}
