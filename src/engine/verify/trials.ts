// Runs one program under one schedule after another, and keeps what any of them showed.

import { identityOf } from '../../analysis/finding-list.ts';
import type { HostProgram } from '../../runtime/host.ts';
import { CONFORMING_DRIVERS, type Settings } from '../../scenario/scenario.ts';
import { isFault } from '../../trace/finding.ts';
import { completionOf } from '../../trace/moments.ts';
import { orderOf } from '../../trace/order.ts';
import { printedText } from '../../trace/output.ts';
import type { RunResult } from '../../trace/result.ts';
import type { Trace } from '../../trace/trace.ts';
import { simulate, type Simulated, type SimulateOptions } from '../simulate.ts';
import type { Behaviour, Replay, Search, VerifiedFinding } from './verification.ts';

/** What a run costs before it does anything, in the units of `Simulated.work`. */
const RUN_WORK = 100;
export const MAX_BEHAVIOURS = 32;

export class Trials {
  count = 0;
  /** Budgets are counted in work and never in time, so that a verdict is the same on every machine. */
  work = 0;
  lastWork = 0;
  readsClock = false;
  passedLimit = false;
  /** Some run met a choice that a program without a race can notice, so no run stands for all. */
  metVisible = false;
  readonly findings = new Map<string, VerifiedFinding>();
  readonly uncovered = new Set<string>();
  readonly behaviours: Behaviour[] = [];

  constructor(
    private readonly program: HostProgram,
    private readonly settings: Settings,
    private readonly options: SimulateOptions,
  ) {}

  get foundFault(): boolean {
    return [...this.findings.values()].some(isFault);
  }

  *run(replay: Replay): Search<Simulated> {
    const run = simulate(this.program, { ...this.settings, schedule: undefined, ...replay }, this.options);
    const { result, choices } = run;
    this.work += this.lastWork = run.work + RUN_WORK;
    this.readsClock ||= run.readsClock;
    const conforms = CONFORMING_DRIVERS.includes(replay.driver);
    for (const finding of result.findings) {
      // What a program does once its driver has broken a promise is no evidence against it.
      if (!conforms && finding.blame === 'program') continue;
      const key = `${identityOf(finding)} ${finding.kind.startsWith('build') ? finding.message : ''}`;
      if (!this.findings.has(key))
        this.findings.set(key, { ...finding, commands: [], hostTime: undefined, foundIn: replay });
    }
    if (conforms) {
      this.metVisible ||= choices.metVisible || pollsByLuck(result.trace);
      for (const what of [...choices.uncovered, ...run.uncovered]) this.uncovered.add(what);
      this.passedLimit ||= result.outcome === 'over-limit';
      if (result.outcome === 'over-limit')
        this.uncovered.add(`the rest of the run, since ${result.reason!.message}`);
    }
    const behaviour = behaviourOf(result, replay);
    if (
      this.behaviours.length < MAX_BEHAVIOURS &&
      !this.behaviours.some((seen) => sameBehaviour(seen, behaviour))
    ) {
      this.behaviours.push(behaviour);
    }
    yield ++this.count;
    return run;
  }
}

/** Whether a status query saw a command complete that nothing obliged to be. */
function pollsByLuck(trace: Trace): boolean {
  const { polled, command, call } = trace.waits;
  return polled.some((isPoll, row) => {
    if (!isPoll) return false;
    const order = orderOf(trace);
    return !order.precedes(completionOf(command[row]), order.moments.entryOf(call[row]));
  });
}

export function behaviourOf({ outcome, exitCode, output }: RunResult, replay: Replay): Behaviour {
  return { outcome, exitCode, stdout: printedText(output, 'stdout'), replay };
}

function sameBehaviour(a: Behaviour, b: Behaviour): boolean {
  return a.outcome === b.outcome && a.exitCode === b.exitCode && a.stdout === b.stdout;
}

export function scheduled(
  driver: Replay['driver'],
  choices: Record<string, number>,
  stepped = false,
): Replay {
  return { driver, seed: 1, schedule: { stepped, choices } };
}

export function plain(driver: Replay['driver'], seed = 1): Replay {
  return { driver, seed, schedule: undefined };
}
