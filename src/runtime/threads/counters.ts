// Finds counters whose order of counting cannot show: callbacks only count, all one way, and the main thread waits.
//
// Such a counter takes the same values whichever callback counts first, so if the main thread has been seen to go on
// waiting at each value but the last, any callback stands for the others. It can still matter which of the values the
// main thread sees, unless it stays in one loop that changes nothing. A flag that is set once is such a counter.

import type { Choices } from '../choices.ts';
import { MOST_ACCESSES, type Resource } from './footprint.ts';
import type { Turn } from './turns.ts';

/** What the loop that waits for a counter does with the values that it sees. */
type Loop = 'forgets' | 'remembers';
export type Counters = Map<Resource, Loop>;

const trusted = (counter: Resource): string => `count ${counter} trusted`;
const refuted = (counter: Resource): string => `count ${counter} refuted`;

export function findCounters(turns: readonly Turn[], choices: Choices): Counters {
  const candidates = new Set<Resource>();
  for (const { thread, footprint } of turns)
    for (const [resource, usage] of thread ? footprint.usages : [])
      if (usage !== 'read' && typeof resource !== 'object') candidates.add(resource);
  const counters: Counters = new Map();
  for (const resource of candidates) {
    if (choices.isKnownWait(refuted(resource))) continue;
    const loop = waitFor(resource, turns, choices, candidates);
    if (loop) counters.set(resource, loop);
    // Earlier runs have let one callback stand for the others, so the search must start again.
    if (!loop && choices.isKnownWait(trusted(resource))) choices.waits.add(refuted(resource));
  }
  return counters;
}

/** Undefined if the resource is used for more than counting and waiting for the last count. */
function waitFor(
  counter: Resource,
  turns: readonly Turn[],
  choices: Choices,
  changing: Set<Resource>,
): Loop | undefined {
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
    return readersIn(ending).some((each) => choices.isKnownWait(nameOf(each))) ? 'forgets' : undefined;
  if (!readersIn(ending).includes(reader)) return undefined;

  const begun = turns.indexOf(reads[0]);
  const awaited = counts.map((count) => turns.indexOf(count)).filter((position) => position > begun);
  // What the loop does before a count is also checked in the run that has no callback ordered before it.
  const early = turns.slice(begun, awaited[0]);
  const checked = new Set(early.flatMap(({ thread, footprint }) => (thread ? [] : [...footprint.accesses])));
  const onlyReads = ({ footprint: { accesses, usages } }: Turn): boolean =>
    accesses.size < MOST_ACCESSES &&
    [...accesses].every((access) => checked.has(access)) &&
    [...usages].every(([resource, usage]) => usage === 'read' && typeof resource !== 'object');
  if (!waiting.slice(1).every(onlyReads)) return undefined;
  // With a callback before it, a first read that is no part of the loop may lead to accesses which that run lacks.
  const beginsInLoop = reads[0].footprint.goesRound || staysInLoop(counter, turns.slice(begun));
  if (awaited.length < counts.length && checked.size > 0 && !beginsInLoop) return undefined;

  const waitsBefore = (count: Turn): boolean => {
    const { thread, episode } = turns[turns.indexOf(count) - 1] ?? {};
    return !thread && episode?.waited === true && reads.some((read) => read.episode === episode);
  };
  if (!choices.isKnownWait(nameOf(reader))) {
    if (!counts.every(waitsBefore)) return undefined;
    choices.waits.add(nameOf(reader));
    if (counts.length > 1) choices.waits.add(trusted(counter));
  }
  const stays = awaited.slice(0, -1).every((position) => staysInLoop(counter, turns.slice(position + 1)));
  // A loop that compares two things could be left while a callback has changed only one.
  const readsMore = waiting.some(({ footprint }) =>
    [...footprint.reads.keys()].some((each) => each !== counter && changing.has(each)),
  );
  return beginsInLoop && stays && !readsMore ? 'forgets' : 'remembers';
}

/** The next read is in a loop that changes nothing and goes round. Leaving it and coming back would take two. */
function staysInLoop(counter: Resource, turns: readonly Turn[]): boolean {
  let reads = 0;
  for (const { thread, footprint } of turns) {
    if (thread) return false;
    reads += footprint.reads.get(counter) ?? 0;
    if (footprint.goesRound && reads > 0) return reads === 1;
  }
  return false;
}
