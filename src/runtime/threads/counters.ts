// Finds counters whose order of counting cannot show: callbacks only count, all one way, and the main thread waits.
//
// Such a counter takes the same values whichever callback counts first, so if the main thread has been seen to go on
// waiting at each value but the last, any callback stands for the others. It can still matter which of the values the
// main thread sees, unless it stays in one loop that changes nothing. A flag that is set once is such a counter.

import type { Choices } from '../choices.ts';
import { MOST_ACCESSES, type Resource } from './footprint.ts';
import type { Turn } from './turns.ts';

/** For each counter, whether the loop that waits for it forgets the values that it has seen. */
export type Counters = Map<Resource, 'forgets' | 'remembers'>;

export function findCounters(turns: readonly Turn[], choices: Choices): Counters {
  const candidates = new Set<Resource>();
  for (const { thread, footprint } of turns)
    for (const [resource, usage] of thread ? footprint.usages : [])
      if (usage !== 'read' && typeof resource !== 'object') candidates.add(resource);
  const counters: Counters = new Map();
  for (const resource of candidates) {
    const wait = waitFor(resource, turns, choices);
    if (wait) counters.set(resource, choices.isKnownWait(forgetful(wait)) ? 'forgets' : 'remembers');
  }
  return counters;
}

const forgetful = (wait: string): string => `${wait} forgets`;

/** Leaving the loop and coming back to it would take a second read. */
function staysInLoop(counter: Resource, turnsAfterCount: readonly Turn[]): boolean {
  let reads = 0;
  for (const { thread, footprint } of turnsAfterCount) {
    if (thread) return false;
    reads += footprint.reads.get(counter) ?? 0;
    if (footprint.goesRound && reads > 0) return reads === 1;
  }
  return false;
}

/** The name of the main thread's wait for the last count, if that is all that the resource is used for. */
function waitFor(counter: Resource, turns: readonly Turn[], choices: Choices): string | undefined {
  const usageIn = ({ footprint }: Turn): unknown => footprint.usages.get(counter);
  const counts = turns.filter((turn) => turn.thread && usageIn(turn));
  const reads = turns.filter((turn) => !turn.thread && usageIn(turn));
  if (
    counts.some((turn) => usageIn(turn) !== usageIn(counts[0])) ||
    reads.some((turn) => usageIn(turn) !== 'read')
  )
    return undefined;
  const writes = counts.flatMap(({ parts }) =>
    parts.filter(({ footprint }) => footprint.usages.has(counter)),
  );
  if (writes.length > 1 && usageIn(counts[0]) !== 'up' && usageIn(counts[0]) !== 'down') return undefined;
  const last = turns.indexOf(counts.at(-1)!);
  const waiting = turns.slice(turns.indexOf(reads[0]), last).filter(({ thread }) => !thread);
  const readersIn = ({ footprint }: Turn): string[] =>
    [...footprint.readers].flatMap(([reader, resource]) => (resource === counter ? reader : []));

  const ending = turns.slice(last).find((turn) => !turn.thread && usageIn(turn));
  const nameOf = (reader: string): string => `count ${reader} ${counts.length}`;
  const [reader, ...others] = new Set(waiting.flatMap(readersIn));
  if (others.length > 0 || !ending) return undefined;
  if (reader === undefined)
    return readersIn(ending)
      .map(nameOf)
      .find((name) => choices.isKnownWait(name));
  if (!readersIn(ending).includes(reader)) return undefined;

  const name = nameOf(reader);
  if (choices.isKnownWait(name)) return name;
  const waitsBefore = (count: Turn): boolean => {
    const { thread, episode } = turns[turns.indexOf(count) - 1] ?? {};
    return !thread && episode?.waited === true && reads.some((read) => read.episode === episode);
  };
  // What the loop did before any count was checked with no callback ordered before it.
  const early = turns.slice(turns.indexOf(reads[0]), turns.indexOf(counts[0]));
  const checked = new Set(early.flatMap(({ thread, footprint }) => (thread ? [] : [...footprint.accesses])));
  const onlyReads = ({ footprint: { accesses, usages } }: Turn): boolean =>
    accesses.size < MOST_ACCESSES &&
    [...accesses].every((access) => checked.has(access)) &&
    [...usages].every(([resource, usage]) => usage === 'read' && typeof resource !== 'object');
  if (!counts.every(waitsBefore) || !waiting.slice(1).every(onlyReads)) return undefined;
  choices.waits.add(name);
  if (counts.slice(0, -1).every((count) => staysInLoop(counter, turns.slice(turns.indexOf(count) + 1))))
    choices.waits.add(forgetful(name));
  return name;
}
