// How everything else stands to the selected command: by what OpenCL promises, never by where it is drawn.

import { orderOf, Relation, type Relations } from '../../../trace/order.ts';
import { onceFor } from '../../../trace/once-for.ts';
import type { Trace } from '../../../trace/trace.ts';

export type Shade = 'before' | 'after' | 'unordered';

/** Undefined for the selected command itself. */
export type Shading = (row: number, table?: keyof Relations) => Shade | undefined;

export const SHADE_MEANINGS: Record<Shade, string> = {
  before: 'Before the selection on every driver',
  after: 'After the selection on every driver',
  unordered: 'Unordered with the selection, whatever this run shows',
};

const SHADE_OF: (Shade | undefined)[] = [];
for (const shade of ['before', 'after', 'unordered'] as const) SHADE_OF[Relation[shade]] = shade;

/** The timeline and the inspector ask about the same command, and an answer takes a pass over the run. */
const latestOf = onceFor((): { command?: number; shading?: Shading } => ({}));

export function shadingOf(trace: Trace, command: number): Shading {
  const latest = latestOf(trace);
  if (latest.command !== command) {
    const { commands, calls } = orderOf(trace).relationsTo(command);
    latest.command = command;
    latest.shading = (row, table) => SHADE_OF[(table === 'calls' ? calls : commands)[row]];
  }
  return latest.shading!;
}
