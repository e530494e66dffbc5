// AMB-19: a program that needs a command to pass an earlier one in its out-of-order queue is correct, but fragile.

import { completionOf, startOf } from '../trace/moments.ts';
import { commandLocation, isHostCommand } from '../trace/query/commands.ts';
import { NONE } from '../trace/table.ts';
import type { Judgement } from './judgement.ts';
import { commandAt, queueOf } from './wording.ts';

export function noteOvertaking({ trace, readings, findings }: Judgement): void {
  const { queue } = trace.commands;
  // Only a user event can make a command wait for a later one.
  if (!queue.includes(NONE) || !trace.queues.some(({ outOfOrder }) => outOfOrder)) return;
  const { order } = readings.strict;
  /** By queue, the command so far that must wait longest for the host. */
  const stuck = new Map<number, { command: number; until: number }>();
  for (let row = 0; row < queue.length; row++) {
    if (!isHostCommand(trace, row) || !trace.queues[queue[row]].outOfOrder) continue;
    const earlier = stuck.get(queue[row]);
    const awaitedIn = order.firstCallAfter(completionOf(row));
    if (earlier && awaitedIn !== NONE && awaitedIn < earlier.until) {
      findings.add({
        kind: 'portability',
        severity: 'note',
        rule: 'AMB-19',
        message: `${commandAt(trace, row)} must overtake ${commandAt(trace, earlier.command)}, which waits for a user event that is set only afterwards. OpenCL promises that, but a driver that runs ${queueOf(trace, row)} in order would hang`,
        fix: 'put the waiting command on a queue of its own',
        locations: [commandLocation(trace, row), commandLocation(trace, earlier.command)],
        commands: [row, earlier.command],
      });
    }
    const until = order.lastCallBefore(startOf(row));
    if (!earlier || until > earlier.until) stuck.set(queue[row], { command: row, until });
  }
}
