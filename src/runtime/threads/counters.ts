// Finds counters whose order of counting cannot show: callbacks only count, all one way, and the main thread waits.
//
// Such a counter takes the same values whichever callback counts first. If the main thread's loop has been seen to go
// on waiting at each value but the last, it does not matter which of them it reads. A flag that is set once is
// such a counter.

import type { Choices } from '../choices.ts';
import { MOST_ACCESSES, type Resource } from './footprint.ts';
import type { Turn } from './turns.ts';

export function findCounters(turns: readonly Turn[], choices: Choices): Set<Resource> {
  const candidates = new Set<Resource>();
  for (const { thread, footprint } of turns)
    for (const [resource, usage] of thread ? footprint.usages : [])
      if (usage !== 'read' && typeof resource !== 'object') candidates.add(resource);
  return new Set([...candidates].filter((resource) => isAwaited(resource, turns, choices)));
}

function isAwaited(counter: Resource, turns: readonly Turn[], choices: Choices): boolean {
  const usageIn = ({ footprint }: Turn): unknown => footprint.usages.get(counter);
  const counts = turns.filter((turn) => turn.thread && usageIn(turn));
  const reads = turns.filter((turn) => !turn.thread && usageIn(turn));
  if (
    counts.some((turn) => usageIn(turn) !== usageIn(counts[0])) ||
    reads.some((turn) => usageIn(turn) !== 'read')
  )
    return false;
  const writes = counts.flatMap(({ parts }) =>
    parts.filter(({ footprint }) => footprint.usages.has(counter)),
  );
  if (writes.length > 1 && usageIn(counts[0]) !== 'up' && usageIn(counts[0]) !== 'down') return false;
  const last = turns.indexOf(counts.at(-1)!);
  const waiting = turns.slice(turns.indexOf(reads[0]), last).filter(({ thread }) => !thread);
  const readersIn = ({ footprint }: Turn): string[] =>
    [...footprint.readers].flatMap(([reader, resource]) => (resource === counter ? reader : []));

  const ending = turns.slice(last).find((turn) => !turn.thread && usageIn(turn));
  const nameOf = (reader: string): string => `count ${reader} ${counts.length}`;
  const [reader, ...others] = new Set(waiting.flatMap(readersIn));
  if (others.length > 0 || !ending) return false;
  if (reader === undefined) return readersIn(ending).some((each) => choices.isKnownWait(nameOf(each)));
  if (!readersIn(ending).includes(reader)) return false;

  const name = nameOf(reader);
  if (choices.isKnownWait(name)) return true;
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
  if (!counts.every(waitsBefore) || !waiting.slice(1).every(onlyReads)) return false;
  choices.waits.add(name);
  return true;
}
