import type { Settings } from '../../scenario/scenario.ts';
import type { Finding } from '../../trace/finding.ts';
import type { Outcome, RunResult } from '../../trace/result.ts';

export type Verdict =
  /** The search is complete for this input, and found no error. */
  | 'correct'
  | 'faulty'
  /** The search found no error, and left out what `uncovered` says. */
  | 'no-fault-found';

/** The settings that make a scenario run one particular way. */
export type Replay = Pick<Settings, 'driver' | 'seed' | 'schedule'>;

export interface Witness {
  replay: Replay;
  /** What goes wrong in that run, in words. */
  effect: string;
}

/** Its `commands` are empty, since rows mean nothing outside one run. */
export interface VerifiedFinding extends Finding {
  /** A run that reports it. */
  foundIn: Replay;
  witness?: Witness;
}

/** One way that the program was seen to end. */
export interface Behaviour {
  outcome: Outcome;
  exitCode: number | null;
  stdout: string;
  replay: Replay;
}

export interface Verification {
  verdict: Verdict;
  /** The run under the scenario's own settings. */
  own: Omit<RunResult, 'trace' | 'findings'>;
  /** How many runs were made. */
  schedules: number;
  /** What they cost, in the units of `Simulated.work`. */
  work: number;
  findings: VerifiedFinding[];
  /** Open choices that the search did not exhaust, in words. */
  uncovered: string[];
  /** The program reads a clock, so the verdict holds for the simulated times alone (OPEN-22). */
  readsClock: boolean;
  /** Distinct ones, up to a limit. The first is the scenario's own run. */
  behaviours: Behaviour[];
}

/** A search hands back control after each run, with the count so far, so that its caller may show or drop it. */
export type Search<Result> = Generator<number, Result, void>;

export function complete<Result>(search: Search<Result>): Result {
  for (;;) {
    const step = search.next();
    if (step.done) return step.value;
  }
}
