// Counts a script's work, to give it simulated time and to stop one that never ends.
//
// A step is one node of the syntax tree in a loop or a function that runs, and takes a simulated nanosecond.

import { LimitExceeded, LIMITS } from '../../spec/limits.ts';
import type { Location } from '../../trace/location.ts';
import { formatCount } from '../../trace/query/units.ts';

export const STEPS_PER_TICK = 2_000;

/** What leaving QuickJS costs in real time, in steps. These count towards the limit and take no simulated time. */
export const CALL_STEPS = 800;
/** Less than it costs, so that a million commands fit with the calls that set their arguments. */
export const API_CALL_STEPS = 200;
export const ACCESS_STEPS = 20;

/** Past the limit, every turn of every loop ticks for this long, to find the outermost one that is still turning. */
const SEARCH_TICKS = 200_000;
/** QuickJS's interrupts between two ticks: only a built-in, such as a regular expression, runs that long. */
const MAX_INTERRUPTS = 20_000;

export class Fuel {
  private used = 0;
  private interrupts = 0;
  private searched = 0;
  private readonly turns = new Map<number, number>();

  constructor(private readonly isLoop: (site: number) => boolean) {}

  charge(steps: number): void {
    this.used += steps;
  }

  get isSpent(): boolean {
    return this.used > LIMITS.scriptSteps;
  }

  tick(steps: number): void {
    this.used += steps;
    this.interrupts = 0;
  }

  /** Once the fuel is spent: returns the site to blame, or nothing while it is still looking. */
  search(site: number, steps: number): number | undefined {
    if (this.isLoop(site)) this.turns.set(site, (this.turns.get(site) ?? 0) + 1);
    this.searched += Math.max(1, steps / STEPS_PER_TICK);
    if (this.searched < SEARCH_TICKS && this.used < 1.3 * LIMITS.scriptSteps) return undefined;
    return [...this.turns].sort((a, b) => a[1] - b[1] || a[0] - b[0])[0]?.[0] ?? site;
  }

  /** Whether a single built-in has now run for too long. */
  interrupt(): boolean {
    return ++this.interrupts > MAX_INTERRUPTS;
  }
}

export function outOfFuel({ file, line }: Location, isLoop: boolean): LimitExceeded {
  const limit = formatCount(LIMITS.scriptSteps);
  return new LimitExceeded(
    `the script was stopped at its limit of ${limit} steps, ${isLoop ? 'in the loop ' : ''}on line ${line} of ${file}`,
    { file, line },
  );
}
