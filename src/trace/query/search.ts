// Finds commands and calls by any name that the page shows for them.

import { COMMAND_KINDS, type Trace } from '../trace.ts';
import { rowsWhere } from './rows.ts';
import { queueName } from './names.ts';

export interface Matches {
  commands: Int32Array;
  calls: Int32Array;
}

/** Every word must occur in one of a row's names, in any case. An empty query matches all. */
export function search(trace: Trace, query: string): Matches {
  const { commands, calls, objects } = trace;
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  // Names repeat far more than they differ, so each is searched once.
  const found = words.map((word) => {
    const has = (text: string): boolean => text.toLowerCase().includes(word);
    return {
      string: trace.strings.map(has),
      kind: COMMAND_KINDS.map(has),
      queue: trace.queues.map((_, queue) => has(queueName(trace, queue))),
      site: trace.sites.map(
        ({ file, line }) => /:\d+$/.test(word) && `${file}:${line}`.toLowerCase().endsWith(word),
      ),
    };
  });
  return {
    commands: rowsWhere(commands.length, (row) =>
      found.every(
        ({ string, kind, queue, site }) =>
          kind[commands.kind[row]] ||
          string[commands.kernel[row]] ||
          string[commands.name[row]] ||
          string[objects.name[commands.object[row]]] ||
          queue[commands.queue[row]] ||
          site[commands.site[row]],
      ),
    ),
    calls: rowsWhere(calls.length, (row) =>
      found.every(({ string, site }) => string[calls.name[row]] || site[calls.site[row]]),
    ),
  };
}
