// The promises that order two commands, one after another.

import { endOf, startOf, type EdgeKind, type Moment } from '../moments.ts';
import { orderOf, type Order } from '../order.ts';
import { NONE } from '../table.ts';
import type { Trace } from '../trace.ts';
import type { Subject } from './keys.ts';
import { promiseOfWait, PROMISES, type Promised } from './promises.ts';

export interface Hop extends Promised {
  to: Subject;
  /** A run of hops by the same promise is one, and `to` is its last. */
  count: number;
}

export interface Chain {
  first: number;
  hops: Hop[];
}

/** Null if nothing orders the two. They may be given in either order. */
export function chainBetween(trace: Trace, a: number, b: number): Chain | null {
  const order = orderOf(trace);
  const [first, last] = order.precedes(endOf(a), startOf(b)) ? [a, b] : [b, a];
  if (!order.precedes(endOf(first), startOf(last))) return null;
  const next = shortestWays(order, endOf(first), startOf(last));
  const kinds = new Map<Moment, EdgeKind>();
  for (let at = endOf(first); at !== startOf(last); at = next[at]) kinds.set(at, 'life');
  order.moments.forEachEdge({}, (from, to, kind) => {
    if (next[from] === to && kinds.has(from)) kinds.set(from, kind);
  });

  const hops: Hop[] = [];
  for (const [from, kind] of kinds) {
    // The hop that leaves a thread speaks for the calls before it.
    if (kind === 'life' || kind === 'program-order') continue;
    const to = subjectAt(order, next[from]);
    const promised = kind === 'host-wait' ? promiseOfWait(trace, to.row) : PROMISES[kind];
    const previous = hops.at(-1);
    if (previous?.rule === promised.rule) Object.assign(previous, { to, count: previous.count + 1 });
    else hops.push({ ...promised, to, count: 1 });
  }
  return { first, hops };
}

/** For each moment that the search reached, the next one on its way to `target`. */
function shortestWays(order: Order, source: Moment, target: Moment): Int32Array {
  const next = new Int32Array(order.moments.count).fill(NONE);
  const queue = [(next[target] = target)];
  for (let head = 0; next[source] === NONE; head++) {
    for (const before of order.sourcesOf(queue[head])) {
      if (next[before] !== NONE) continue;
      next[before] = queue[head];
      queue.push(before);
    }
  }
  return next;
}

function subjectAt({ moments }: Order, moment: Moment): Subject {
  const [command, call] = [moments.commandAt(moment), moments.callAt(moment)];
  if (command !== NONE) return { table: 'commands', row: command };
  return call === NONE
    ? { table: 'callbacks', row: moment - moments.callbackStart(0) }
    : { table: 'calls', row: call };
}
