// Tries every way of settling the choices that a race-free program can notice: polls, callbacks, atomics, group sizes.
//
// Runs are replays from the start. Each says, after the fact, which options at its choices could have made a
// difference (dynamic partial-order reduction, after Flanagan and Godefroid), and those are tried in turn.
// Schedules with the fewest departures from the default come first, so a fault is found with a short one.

import { Backlog } from '../../runtime/backlog.ts';
import { scheduled, type Trials } from './trials.ts';
import type { Search } from './verification.ts';

/** Far more than any budget lets run; beyond it the search has failed and need only be remembered as such. */
const MAX_WAITING = 200_000;

/** The state after a sequence of choices. */
interface Prefix {
  /** The last choice of the sequence that was not 0, and those before it. */
  departures: Departure | undefined;
  /** By option at the next choice; present once that option is tried or waiting. */
  next: Map<number, Prefix> | undefined;
}

interface Departure {
  name: string;
  option: number;
  earlier: Departure | undefined;
}

/**
 * Returns the names of choices that have untried options: none if the search is complete.
 * `mayGoOn` is told how many schedules are still to run. `waits` are the polling loops known to be waits. Finding another starts the search again, with far fewer choices.
 */
export function* explore(
  trials: Trials,
  mayGoOn: (waiting: number) => boolean,
  waits: Record<string, number> = {},
): Search<Set<string>> {
  const root: Prefix = { departures: undefined, next: undefined };
  const waiting = new Backlog<Prefix>();
  const untried = new Set<string>();
  let waitingCount = 1;
  waiting.push(root);

  do {
    waitingCount--;
    const { choices } = yield* trials.run(
      scheduled('lazy', { ...waits, ...choicesOf(waiting.shift()!) }, true),
    );
    if (choices.waits.size > 0) {
      const found = Object.fromEntries([...choices.waits].map((name) => [name, 1]));
      return yield* explore(trials, mayGoOn, { ...waits, ...found });
    }
    let prefix = root;
    for (const { name, taken, worthTrying } of choices.points.slice(0, choices.repeatsFrom)) {
      const { departures } = prefix;
      const next = (prefix.next ??= new Map<number, Prefix>());
      for (const option of [taken, ...worthTrying]) {
        if (next.has(option)) continue;
        if (option !== taken && waitingCount >= MAX_WAITING) {
          untried.add(name);
          continue;
        }
        const after = {
          departures: option === 0 ? departures : { name, option, earlier: departures },
          next: undefined,
        };
        next.set(option, after);
        if (option === taken) continue;
        waiting.push(after);
        waitingCount++;
      }
      prefix = next.get(taken)!;
    }
  } while (waitingCount > 0 && mayGoOn(waitingCount));

  for (let left = waiting.shift(); left; left = waiting.shift()) untried.add(left.departures!.name);
  return untried;
}

function choicesOf({ departures }: Prefix): Record<string, number> {
  const choices: Record<string, number> = {};
  for (let departure = departures; departure; departure = departure.earlier)
    choices[departure.name] = departure.option;
  return choices;
}
