// What the explorer covers of all that a driver may do once a user event has failed (OPEN-14).
//
// It tries the statuses that terminated commands get, and whether those that merely follow them run. A driver may also
// drop any other work and refuse any later call (ERR-2), so a program is covered only if it then just winds up.

import { CL } from '../spec/constants.ts';
import { completionOf } from '../trace/moments.ts';
import { orderOf } from '../trace/order.ts';
import { NEVER, NONE } from '../trace/table.ts';
import type { Trace } from '../trace/trace.ts';
import type { Command } from './command.ts';
import { chooseFor, lineOf, type Simulation } from './simulation.ts';

const WINDS_UP = /^(?!cl)|^cl(Release|Flush|Finish|WaitForEvents|GetEventInfo|SetUserEventStatus|SVMFree)/;

/** Gives the status of a command that `failed` terminates. */
export type FailedStatus = (failed: Command) => number;

/** The usual one, the failed event's own, or one that no call has named. */
const FAILED_STATUSES: FailedStatus[] = [
  () => CL.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
  ({ status }) => status,
  () => CL.CL_OUT_OF_RESOURCES,
];

/** A driver keeps to one way, which is chosen at the `first` failure. */
export function chooseFailedStatus(simulation: Simulation, first: Command): FailedStatus {
  const { choices } = simulation;
  choices.metVisible = true;
  return FAILED_STATUSES[
    choices.stepped ? chooseFor(simulation, 'failed-status', first, FAILED_STATUSES.length) : 0
  ];
}

export function noteWorkAfterFailures(simulation: Simulation, trace: Trace): void {
  const { commands, dependencies, calls, strings } = trace;
  const failed = new Set<number>();
  const followers = new Set<number>();
  // Here a terminated command waits for its other prerequisites, as a driver need not.
  const outrun = new Set<number>();
  const hasFailed = (row: number): boolean => commands.status[row] < 0 && commands.completed[row] !== NEVER;
  dependencies.prerequisite.forEach((prerequisite, row) => {
    const command = dependencies.command[row];
    if (hasFailed(prerequisite)) {
      followers.add(command);
      if (commands.queue[prerequisite] === NONE) failed.add(prerequisite);
    } else if (hasFailed(command)) outrun.add(prerequisite);
  });
  for (const event of failed) {
    const order = orderOf(trace);
    const call = commands.promised[event];
    const isBefore = (moment: number): boolean => order.precedes(moment, order.moments.entryOf(call));
    const isSettled = (row: number): boolean =>
      commands.queue[row] === NONE || (followers.has(row) && !outrun.has(row)) || isBefore(completionOf(row));
    const isHarmless = (name: number, row: number): boolean =>
      WINDS_UP.test(strings[name]) || isBefore(order.moments.entryOf(row));
    if (
      commands.parent[event] === NONE &&
      calls.name.every(isHarmless) &&
      commands.queue.every((_, row) => isSettled(row))
    )
      continue;
    const line = lineOf(simulation, commands.site[event]);
    return simulation.choices.leaveUncovered(
      `what becomes of other work after the user event of ${line} fails (OPEN-14)`,
    );
  }
}
