// Facts about one row of the trace's commands.

import type { Location } from '../location.ts';
import { NEVER, NONE } from '../table.ts';
import type { Trace } from '../trace.ts';
import { kindOf } from './names.ts';

/** False for a child, and for a user event. */
export function isHostCommand({ commands }: Trace, command: number): boolean {
  return commands.parent[command] === NONE && commands.queue[command] !== NONE;
}

/** For a command that has a queue. */
export function deviceOf({ commands, queues }: Trace, command: number): number {
  return queues[commands.queue[command]].device;
}

export function commandLocation({ commands, sites }: Trace, command: number): Location {
  return sites[commands.site[command]];
}

/** 1 for each user event that was never set, and for each command behind one. */
export function behindUnsetEvents(trace: Trace): Uint8Array {
  const { command, prerequisite } = trace.dependencies;
  const behind = Uint8Array.from(trace.commands.completed, (time, row) =>
    Number(time === NEVER && kindOf(trace, row) === 'user-event'),
  );
  command.forEach((row, index) => (behind[row] |= behind[prerequisite[index]]));
  return behind;
}
