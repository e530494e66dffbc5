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

/** A schedule, as its last choice that is not 0 and the schedule that it departs from. The root has no such choice. */
interface Departure {
  name: string;
  option: number;
  earlier: Departure | undefined;
  /** Those that depart from it and are tried or waiting, by the position of the point and the option. */
  later: Map<string, Departure> | undefined;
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
  const root: Departure = { name: '', option: 0, earlier: undefined, later: undefined };
  const waiting = new Backlog<Departure>();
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
    let earlier = root;
    choices.points.slice(0, choices.repeatsFrom).forEach(({ name, taken, worthTrying }, position) => {
      for (const option of taken === 0 ? worthTrying : [taken, ...worthTrying]) {
        // Option 0 was taken by the run that this one departs from.
        if (option === 0 || earlier.later?.has(`${position} ${option}`)) continue;
        if (option !== taken && waitingCount >= MAX_WAITING) {
          untried.add(name);
          continue;
        }
        const departure = { name, option, earlier, later: undefined };
        (earlier.later ??= new Map()).set(`${position} ${option}`, departure);
        if (option === taken) continue;
        waiting.push(departure);
        waitingCount++;
      }
      if (taken !== 0) earlier = earlier.later!.get(`${position} ${taken}`)!;
    });
  } while (waitingCount > 0 && mayGoOn(waitingCount));

  for (let left = waiting.shift(); left; left = waiting.shift()) untried.add(left.name);
  return untried;
}

function choicesOf(last: Departure): Record<string, number> {
  const choices: Record<string, number> = {};
  for (let departure = last; departure.earlier; departure = departure.earlier)
    choices[departure.name] = departure.option;
  return choices;
}
