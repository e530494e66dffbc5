// How everything else stands to the selected command: by what OpenCL promises, never by where it is drawn.

import { orderOf, Relation, type Relations } from '../../../trace/order.ts';
import type { Trace } from '../../../trace/trace.ts';

export type Shade = 'before' | 'after' | 'unordered';

/** Undefined for the selected command itself. */
export type Shading = (row: number, table?: keyof Relations) => Shade | undefined;

export const SHADE_MEANINGS: Record<Shade, string> = {
  before: 'Before the selection on every driver',
  after: 'After the selection on every driver',
  unordered: 'Unordered with the selection, whatever this run shows',
};

const SHADE_OF: Record<number, Shade> = {
  [Relation.before]: 'before',
  [Relation.after]: 'after',
  [Relation.unordered]: 'unordered',
};

export function shadingOf(trace: Trace, command: number): Shading {
  const relations = orderOf(trace).relationsTo(command);
  return (row, table = 'commands') => SHADE_OF[relations[table][row]];
}
