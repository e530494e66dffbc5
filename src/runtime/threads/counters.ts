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
  const users = turns.filter(({ footprint }) => footprint.usages.has(counter));
  const [counts, reads] = [users.filter(({ thread }) => thread), users.filter(({ thread }) => !thread)];
  if (
    !countOneWay(counter, counts) ||
    reads.some(({ footprint }) => footprint.usages.get(counter) !== 'read')
  )
    return undefined;

  const begun = turns.indexOf(reads[0]);
  const positions = counts.map((count) => turns.indexOf(count));
  const waiting = turns.slice(begun, positions.at(-1)).filter(({ thread }) => !thread);
  const ending = users.at(users.indexOf(counts.at(-1)!) + 1);
  const readersIn = ({ footprint }: Turn): string[] =>
    [...footprint.readers].flatMap(([reader, resource]) => (resource === counter ? reader : []));
  const nameOf = (reader: string): string => `count ${reader} ${counts.length}`;
  const [reader, ...others] = new Set(waiting.flatMap(readersIn));
  if (others.length > 0 || !ending) return undefined;
  if (reader === undefined)
    return readersIn(ending).some((each) => choices.isKnownWait(nameOf(each))) ? 'forgets' : undefined;
  if (!readersIn(ending).includes(reader)) return undefined;

  const awaited = positions.filter((position) => position > begun);
  const beginsInLoop = reads[0].footprint.goesRound || staysInLoop(counter, turns.slice(begun));
  // What the loop does before a count is also checked in the run that has no callback ordered before it. That run may
  // lack what follows a first read which is no part of the loop.
  const early = turns.slice(begun, awaited[0]);
  const checked = new Set(early.flatMap(({ thread, footprint }) => (thread ? [] : [...footprint.accesses])));
  if (awaited.length < counts.length && checked.size > 0 && !beginsInLoop) return undefined;
  if (!waiting.slice(1).every((turn) => onlyReads(turn, checked))) return undefined;

  if (!choices.isKnownWait(nameOf(reader))) {
    if (!positions.every((position) => position > 0 && isWaiting(turns[position - 1], reads)))
      return undefined;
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

/** All add one, all take one, or there is a single write. */
function countOneWay(counter: Resource, counts: readonly Turn[]): boolean {
  const [usage, ...others] = new Set(counts.map(({ footprint }) => footprint.usages.get(counter)));
  const writes = counts.flatMap(({ parts }) =>
    parts.filter(({ footprint }) => footprint.usages.has(counter)),
  );
  return others.length === 0 && (usage === 'up' || usage === 'down' || writes.length <= 1);
}

function onlyReads({ footprint: { accesses, usages } }: Turn, checked: Set<string>): boolean {
  return (
    accesses.size < MOST_ACCESSES &&
    [...accesses].every((access) => checked.has(access)) &&
    [...usages].every(([resource, usage]) => usage === 'read' && typeof resource !== 'object')
  );
}

/** The main thread is in a wait that makes some of these reads. */
function isWaiting({ thread, episode }: Turn, reads: readonly Turn[]): boolean {
  return !thread && episode.waited && reads.some((read) => read.episode === episode);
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
