// Finds turns that another thread could usefully interrupt, which the explorer cannot do (OPEN-11, OPEN-12).
//
// A callback runs on the main thread's stack, and none starts while a mutex is held. That loses nothing if every way
// of putting other threads' work among a turn's parts is the same as putting it before or after them all.

import type { Moment } from '../../trace/moments.ts';
import type { Order } from '../../trace/order.ts';
import { NONE } from '../../trace/table.ts';
import type { Counters } from './counters.ts';
import { Footprint } from './footprint.ts';
import type { Part, Thread, Turn } from './turns.ts';

/** Returns a site of each such turn. `spend` is told of the work, and says whether there may be more. */
export function findInterruptible(
  turns: readonly Turn[],
  order: () => Order,
  counters: Counters,
  spend: (work: number) => boolean,
): number[] {
  const awaited: Counters = new Map([...counters].filter(([, loop]) => loop === 'forgets'));
  return turns.flatMap((turn, position) => {
    const sharing = turn.parts.filter(isSharing);
    // A loop's later turns are checked as its first were, or are named as missed.
    if (sharing.length < 2 || turn.repetition !== 'offered') return [];
    const later = turns.slice(position + 1).filter(({ thread }) => thread !== turn.thread);
    if (!spend(later.reduce((sum, { parts }) => sum + parts.length, 0) * sharing.length))
      return [sharing[1].site];
    if (!later.some(({ footprint }) => footprint.conflictsWith(turn.footprint))) return [];
    const part =
      fitsInside(turn, later, order(), awaited) ??
      later.map((other) => interleaves(turn, other, order())).find(Boolean);
    return part ? [part.site] : [];
  });
}

const isSharing = ({ footprint }: Part): boolean => footprint.usages.size > 0 || footprint.seesPace;

/**
 * A flush is never worse for coming later than it might, nor a wait for a queue, so long as the queue exists. Nor is a
 * turn's own signal, which then wakes more.
 */
function conflict(a: Part, b: Part, ignored?: Counters): boolean {
  if (a.manner === 'signals') return false;
  const matters = (one: Part, other: Part): boolean =>
    one.manner !== 'hastens' || other.manner === 'releases';
  return matters(a, b) && matters(b, a) && a.footprint.conflictsWith(b.footprint, ignored);
}

const wakes = (a: Part, b: Part): boolean => a.manner === 'signals' && a.footprint.conflictsWith(b.footprint);

const sameMutex = (a: Part, b: Part): boolean =>
  !a.footprint.unblocks && [...b.footprint.usages.keys()].some((mutex) => a.footprint.usages.has(mutex));

const needsHeld = ({ manner, footprint }: Part, { held }: Part): boolean =>
  manner === 'locks' && held.some((mutex) => footprint.usages.has(mutex));

function startOf({ moments }: Order, thread: Thread, { after }: Part): Moment {
  return after === NONE ? moments.callbackStart(thread!.row) : moments.returnOf(after);
}

const precedes = (order: Order, { after, until }: Part, moment: Moment): boolean =>
  until !== after && order.precedes(order.moments.entryOf(until), moment);

/** Some later part needs only the turn's first few parts to have run, and conflicts with one of the rest. */
function fitsInside({ parts }: Turn, later: Turn[], order: Order, counters: Counters): Part | undefined {
  const seenBy = new Map<Thread, number>();
  const downstream = { footprint: new Footprint(), from: Infinity };
  for (const { thread, parts: theirs } of later) {
    for (const part of theirs) {
      const start = startOf(order, thread, part);
      const awaited = parts.findLastIndex((own) => precedes(order, own, start));
      const seen = Math.max(awaited, seenBy.get(thread) ?? NONE);
      const [first, last] = [
        parts.findIndex((own) => conflict(own, part) || wakes(own, part)),
        parts.findLastIndex((own) => conflict(own, part)),
      ];
      const indirect = downstream.footprint.conflictsWith(part.footprint) ? downstream.from : Infinity;
      const needs = seen !== NONE ? seen : Math.min(first === NONE ? Infinity : first, indirect);
      // One that asks for a mutex which the turn has already taken just waits, as does one that awaits a counter.
      const overtaken =
        part.manner !== 'locks'
          ? parts.findLastIndex((own) => conflict(own, part, counters))
          : parts.findLastIndex((own, i) => i < last && sameMutex(own, part));
      if (needs < overtaken) return parts[overtaken];
      const crossing = parts.find((own) => needsHeld(own, part) && needsHeld(part, own));
      if (crossing) return crossing;
      if (needs === Infinity) continue;
      seenBy.set(thread, Math.max(needs, last));
      downstream.footprint.include(part.footprint);
      downstream.from = Math.min(downstream.from, Math.max(needs, last));
    }
  }
  return undefined;
}

/** Two turns that could overlap conflict in two places, as when each loads a counter and then stores it. */
function interleaves(turn: Turn, other: Turn, order: Order): Part | undefined {
  const [own, theirs] = [sectionsOf(turn), sectionsOf(other)];
  if (theirs.length < 2) return undefined;
  const start = startOf(order, other.thread, other.parts[0]);
  const ahead = own.slice(own.findLastIndex((part) => precedes(order, part, start)) + 1);
  const racing = ahead.flatMap((part) =>
    theirs.filter((rival) => conflict(part, rival) && conflict(rival, part)).map(() => part),
  );
  return racing.find((part) => part !== racing[0]);
}

/** A mutex makes one part of all that is done under it. */
function sectionsOf({ parts }: Turn): Part[] {
  const sections: Part[] = [];
  for (const part of parts) {
    if (part.held.length === 0 || sections.length === 0)
      sections.push({ ...part, footprint: new Footprint() });
    const section = sections.at(-1)!;
    if ((part.manner === 'hastens' || part.manner === 'signals') && part.held.length > 0) continue;
    section.footprint.include(part.footprint);
    section.until = part.until;
    if (part.manner === 'releases' || section.manner === 'hastens') section.manner = part.manner;
  }
  return sections;
}
