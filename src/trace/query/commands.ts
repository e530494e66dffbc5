// Facts about one row of the trace's commands.

import type { Location } from '../location.ts';
import { NONE } from '../table.ts';
import type { Trace } from '../trace.ts';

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
