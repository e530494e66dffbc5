// A command's direct neighbours: what it waits for, what waits for it, and its children.

import { bisectLeft } from 'd3-array';
import { NONE } from '../table.ts';
import { DEPENDENCY_KINDS, type DependencyKind, type Trace } from '../trace.ts';
import { rowsHolding } from './rows.ts';

export interface Dependency {
  command: number;
  kind: DependencyKind;
}

export function prerequisitesOf({ dependencies }: Trace, command: number, limit = Infinity): Dependency[] {
  const found: Dependency[] = [];
  for (
    let row = bisectLeft(dependencies.command, command);
    dependencies.command[row] === command && found.length < limit;
    row++
  ) {
    found.push({ command: dependencies.prerequisite[row], kind: DEPENDENCY_KINDS[dependencies.kind[row]] });
  }
  return found;
}

export function dependentsOf({ dependencies }: Trace, command: number): Dependency[] {
  return rowsHolding(dependencies.prerequisite, command).map((row) => ({
    command: dependencies.command[row],
    kind: DEPENDENCY_KINDS[dependencies.kind[row]],
  }));
}

export function childrenOf(trace: Trace, command: number): number[] {
  return rowsHolding(trace.commands.parent, command);
}

/** NONE if there are no commands. One that never completes counts as last. */
export function lastToComplete({ commands: { completed } }: Trace, commands: ArrayLike<number>): number {
  let last = commands.length > 0 ? commands[0] : NONE;
  for (let index = 1; index < commands.length; index++)
    if (completed[commands[index]] > completed[last]) last = commands[index];
  return last;
}
