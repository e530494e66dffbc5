// Finds commands and calls by any name that the page shows for them.

import { NONE } from '../table.ts';
import { COMMAND_KINDS, type Trace } from '../trace.ts';
import { queueName } from './names.ts';
import { allRows } from './rows.ts';

export interface Matches {
  commands: Int32Array;
  calls: Int32Array;
}

/** Every word must occur in one of a row's names, in any case. An empty query matches all. */
export function search(trace: Trace, query: string): Matches {
  const { commands, calls, objects } = trace;
  const matches = { commands: allRows(commands.length), calls: allRows(calls.length) };
  for (const word of query.toLowerCase().split(/\s+/).filter(Boolean)) {
    const has = (text: string): boolean => text.toLowerCase().includes(word);
    const string = whichOf(trace.strings, has);
    const kind = whichOf(COMMAND_KINDS, has);
    const queue = whichOf(trace.queues, (_, row) => has(queueName(trace, row)));
    const object = whichOf(objects.name, (name) => string[name - NONE] === 1);
    const isLine = /:\d+$/.test(word);
    const site = whichOf(
      trace.sites,
      ({ file, line }) => isLine && `${file}:${line}`.toLowerCase().endsWith(word),
    );
    matches.commands = withAny(matches.commands, [
      [commands.kind, kind],
      [commands.kernel, string],
      [commands.name, string],
      [commands.object, object],
      [commands.queue, queue],
      [commands.site, site],
    ]);
    matches.calls = withAny(matches.calls, [
      [calls.name, string],
      [calls.site, site],
    ]);
  }
  return matches;
}

/** A flag for NONE, and then one for each item. Names repeat far more than they differ, so each is searched once. */
function whichOf<Item>(items: ArrayLike<Item>, test: (item: Item, row: number) => boolean): Uint8Array {
  const flags = new Uint8Array(items.length - NONE);
  for (let row = 0; row < items.length; row++) flags[row - NONE] = Number(test(items[row], row));
  return flags;
}

/** The rows that refer to something flagged, in any of the columns. */
function withAny(
  rows: Int32Array,
  columns: [column: Int32Array | Uint8Array, flags: Uint8Array][],
): Int32Array {
  const isFound = new Uint8Array(rows.length);
  for (const [column, flags] of columns.filter(([, each]) => each.includes(1)))
    for (let index = 0; index < rows.length; index++) isFound[index] |= flags[column[rows[index]] - NONE];
  return rows.filter((_, index) => isFound[index]);
}
