// The verdict on a program, over every conforming driver.
//
// A run is judged on OpenCL's promises, so if it has no race it stands for every schedule that differs only in
// choices that such a program cannot notice. The other choices are explored, and sampled if there are too many.

import { ProgramCache } from '../../runtime/api/index.ts';
import type { ChoiceKind } from '../../runtime/choices.ts';
import type { HostProgram } from '../../runtime/host.ts';
import { CONFORMING_DRIVERS, type Settings } from '../../scenario/scenario.ts';
import { errorsFirst } from '../../trace/finding.ts';
import { NEVER } from '../../trace/table.ts';
import type { Simulated, SimulateOptions } from '../simulate.ts';
import { explore } from './explore.ts';
import { plain, scheduled, Trials } from './trials.ts';
import type { Search, Verification } from './verification.ts';
import { Witnesses } from './witness.ts';

/** A few thousand runs of a small program, in the units of `Simulated.work`. */
export const DEFAULT_BUDGET = 1_500_000;
/** Shares of the budget. */
const EXPLORING = 0.7;
/** Once the search plainly cannot be completed, it goes on only to find a fault, and then samples. */
const HOPELESS = 0.3;
const SAMPLING = 0.15;
const AFTER_A_FAULT = 0.005;
const WITNESSES = 0.3;
/** A program this cheap is also run on a few shuffled drivers, to show outputs that differ without a fault. */
const CHEAP_RUN = 2000;
const SHUFFLES = 3;
const MAX_WITNESSES = 8;
const BACKWARDS = { 'group-order *': 1, 'item-order *': 1, 'residency *': 1 };

const OPEN_CHOICES: Partial<Record<ChoiceKind, string>> = {
  poll: 'every answer of the status query at $ (OPEN-2)',
  callback: 'every moment at which a callback may run (OPEN-11, OPEN-12)',
  failure: 'whether the command at $ runs after a failure (OPEN-14)',
  'failed-status': 'every status of a command that the failure at $ terminates (OPEN-14)',
  'group-size': 'every work-group size of the kernel launched at $ (OPEN-15)',
  'sub-group-size': 'every sub-group size of the kernel at $ (OPEN-15)',
  atomic: 'every order of the atomics in the kernel launched at $ (OPEN-18)',
  answer: 'every answer that an atomic may get in the kernel launched at $ (OPEN-18)',
};

export interface VerifyOptions extends SimulateOptions {
  budget?: number;
  /** False skips the search for witnesses. */
  witnesses?: boolean;
}

export function* verify(
  program: HostProgram,
  settings: Settings,
  options: VerifyOptions = {},
): Search<Verification> {
  const { budget = DEFAULT_BUDGET, cache = new ProgramCache(), onProgress, witnesses = true } = options;
  const trials = new Trials(program, settings, { cache, onProgress });
  const { driver, seed, schedule } = settings;
  let first = yield* trials.run({ driver, seed, schedule });
  const { outcome, exitCode, reason, output } = first.result;
  if (!CONFORMING_DRIVERS.includes(driver)) first = yield* trials.run(plain('lazy'));

  if (first.result.outcome !== 'over-limit' && first.result.outcome !== 'build-failed')
    yield* search(trials, first, budget);
  const verdict = trials.foundFault ? 'faulty' : trials.uncovered.size > 0 ? 'no-fault-found' : 'correct';

  const errors = [...trials.findings.values()].filter(({ severity }) => severity === 'error');
  if (witnesses) {
    const limit = trials.work + Math.max(budget * WITNESSES, 4 * Math.min(trials.lastWork, budget));
    const finder = new Witnesses(trials, () => trials.work < limit);
    for (const finding of errors.slice(0, MAX_WITNESSES)) finding.witness = yield* finder.find(finding);
  }
  return {
    verdict,
    own: { outcome, exitCode, reason, output },
    schedules: trials.count,
    work: trials.work,
    findings: errorsFirst([...trials.findings.values()]),
    uncovered: [...trials.uncovered],
    readsClock: trials.readsClock,
    behaviours: trials.behaviours,
  };
}

function* search(trials: Trials, first: Simulated, budget: number): Search<void> {
  const start = trials.work;
  let limit = start + budget * EXPLORING;
  const mayGoOn = (waiting = 0): boolean => {
    if (trials.passedLimit) return false;
    if (trials.foundFault) limit = Math.min(limit, trials.work + budget * AFTER_A_FAULT);
    const isHopeless = waiting * trials.lastWork > 2 * (limit - trials.work);
    return trials.work < (isHopeless ? Math.min(limit, start + budget * HOPELESS) : limit);
  };
  // A command that did not run, and the code after a hang, may hide a fault.
  if (first.result.outcome === 'hung' || first.result.trace.commands.completed.includes(NEVER)) {
    yield* trials.run(plain('eager'));
  }
  if (trials.lastWork < CHEAP_RUN)
    for (let seed = 1; seed <= SHUFFLES && !trials.passedLimit; seed++)
      yield* trials.run(plain('shuffle', seed));
  if (!trials.metVisible) return;

  const untried = yield* explore(trials, mayGoOn);
  for (const name of untried) trials.uncovered.add(describeChoice(name));
  if (trials.uncovered.size === 0 || trials.foundFault) return;

  limit = trials.work + budget * (untried.size > 0 ? SAMPLING : AFTER_A_FAULT * 10);
  // Neither a few departures nor a shuffle is likely to make the first work-item the last.
  if (mayGoOn()) yield* trials.run(scheduled('lazy', BACKWARDS));
  // A stepped run of a large launch costs many plain ones, so each kind gets half.
  for (let seed = 1, steppedLead = 0; mayGoOn(); seed++) {
    const stepped = steppedLead < 0;
    yield* trials.run({ driver: 'shuffle', seed, schedule: { stepped, choices: {} } });
    steppedLead += stepped ? trials.lastWork : -trials.lastWork;
  }
}

function describeChoice(name: string): string {
  const [kind, subject] = name.split(' ');
  const line = decodeURIComponent(subject.replace(/^.*@/, '').replace(/#.*/, ''));
  return OPEN_CHOICES[kind as ChoiceKind]!.replace('$', () => line);
}
