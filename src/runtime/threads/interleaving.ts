// Decides, after a stepped run, which other moments for a callback could have made a difference (OPEN-11, OPEN-12).
//
// Where a turn conflicts with a later one of another thread, that thread is worth trying in its place.

import type { Order } from '../../trace/order.ts';
import { NONE } from '../../trace/table.ts';
import type { Counters } from './counters.ts';
import type { CallbackThread, Thread, Turn } from './turns.ts';

/** Narrows each turn's point. Returns the sites of turns that some callback should have been offered, and was not. */
export function narrowTurns(turns: readonly Turn[], order: () => Order, counters: Counters): Set<number> {
  const missed = new Set<number>();
  const callbacks = turns.flatMap(({ thread }) => thread ?? []);
  const unowned = callbacks.some(({ command }) => !command);
  let started = 0;
  const unread = new Set(counters.keys());

  turns.forEach((turn, position) => {
    const { thread, footprint, options, point, repetition } = turn;
    if (thread) {
      started++;
      for (const [counter, loop] of counters)
        if (loop === 'remembers' && footprint.usages.has(counter)) unread.add(counter);
    }
    const awaited = thread
      ? []
      : [...unread].filter((each) => footprint.usages.has(each) && unread.delete(each));
    if (options.length < 2 && !unowned) return;
    const wanted = new Set<Thread>(options.filter((option) => option?.row === NONE));
    // Any one callback stands for the others, but it may count before the loop has seen the value before.
    for (const counter of awaited) {
      const early = options.find((option) => option?.footprint.usages.has(counter));
      if (early) wanted.add(early);
    }
    let wantsUnavailable = thread !== undefined && racesWithBlockedMain(turns, position, order, counters);
    for (const rival of repetition === 'idle' ? [] : callbacks.slice(started)) {
      if (!footprint.conflictsWith(rival.footprint, counters)) continue;
      if (options.includes(rival)) wanted.add(rival);
      else if (!mustFollow(turn, rival, order())) {
        wantsUnavailable = true;
        // A stepped driver deletes an object as late as it can, and offers no way to hurry that.
        if (!rival.command) missed.add(turn.site);
      }
    }
    if (wantsUnavailable) for (const option of options) if (option?.footprint.unblocks) wanted.add(option);
    if (repetition === 'idle') wanted.clear();
    if (repetition === 'withheld' && wanted.size > 0) missed.add(turn.site);
    if (point) point.worthTrying = point.worthTrying.filter((option) => wanted.has(options[option]));
  });
  return missed;
}

/** Where the main thread could go on, that is option 0, which is always tried. Where not, another callback may free it. */
function racesWithBlockedMain(
  turns: readonly Turn[],
  position: number,
  order: () => Order,
  counters: Counters,
): boolean {
  const { thread, footprint, options } = turns[position];
  if (options.length < 2 || options.includes(undefined)) return false;
  const orderedFrom = order().firstCallAfter(order().moments.callbackStart(thread!.row));
  for (let next = position + 1; next < turns.length; next++) {
    const later = turns[next];
    if (orderedFrom !== NONE && later.after >= orderedFrom) break;
    if (!later.thread && footprint.conflictsWith(later.footprint, counters)) return true;
  }
  return false;
}

/** The callback cannot start until this turn has been taken. */
function mustFollow({ thread, after }: Turn, { row }: CallbackThread, order: Order): boolean {
  const start = order.moments.callbackStart(row);
  if (thread) return order.precedes(order.moments.callbackStart(thread.row), start);
  return order.lastCallBefore(start) > after;
}
