// The page's only way to the engine.
//
// Runs take place in one worker, with a warm spare to stand in when that one has to be ended. C and C++ hosts are
// compiled in a third, which is started on first need and outlives the runs, since clang is slow to load.
// Each checker has a worker of its own, so that no search stands in the way of a run.

import type { NativeBuild } from '../hosts/native/artifact.ts';
import { findHost } from '../scenario/host-files.ts';
import { isSameProgram, type Scenario } from '../scenario/scenario.ts';
import type { RunResult, RunSnapshot } from '../trace/result.ts';
import { WorkerChecker, type Checker } from './checker.ts';
import { Examiner } from './examiner.ts';
import type { Progress } from './progress.ts';
import { Replayer } from './replayer.ts';
// oxlint-disable-next-line import/default -- Vite bundles the worker and supplies its URL.
import compileWorkerUrl from './workers/compile-worker.ts?worker&url';
import type { Notice, RunRequest } from './workers/messages.ts';
import { Remote } from './workers/remote.ts';
// oxlint-disable-next-line import/default -- As above.
import runWorkerUrl from './workers/run-worker.ts?worker&url';
import { WARM_UP } from './workers/warm-up.ts';

export { identityOf } from '../analysis/finding-list.ts';
export type { Exam, ExamAnswers, ExamEnd, Examiner } from './examiner.ts';
export type { Checker, CheckEnd } from './checker.ts';
export { describeRecheck, withChanges, type Advice, type Repair } from './fixes/advice.ts';
export type { Behaviour, Replay, Verification, VerifiedFinding, Witness } from './verify/verification.ts';
export { startWorker } from './workers/start-worker.ts';
export type { Progress };

export interface RunListener {
  onProgress?(progress: Progress): void;
  /** The trace and output so far. Only a run that takes a while sends any. */
  onSnapshot?(snapshot: RunSnapshot): void;
}

export type RunEnd =
  /** Also for a program that hung, crashed, did not build or passed a limit: see `result.outcome`. */
  | { kind: 'finished'; result: RunResult }
  | { kind: 'stopped'; snapshot?: RunSnapshot }
  /** A newer run took over. */
  | { kind: 'superseded' }
  /** The worker could not load, died or stopped answering. `message` is a sentence for the user. */
  | { kind: 'failed'; message: string; snapshot?: RunSnapshot };

export interface Engine {
  /** Never rejects. Supersedes the run in progress, whose listener hears nothing more. */
  run(scenario: Scenario, listener?: RunListener): Promise<RunEnd>;
  stop(): void;
  /** Its worker starts with its first check. */
  createChecker(): Checker;
  /** As does this one's, with its first question. */
  createExaminer(): Examiner;
  /** As does this one's, with its first replay. */
  createReplayer(): Replayer;
  dispose(): void;
}

interface Run {
  listener: RunListener;
  snapshot?: RunSnapshot;
  resolve(end: RunEnd): void;
}

/** For the workers that start a compiler of their own. */
const compilerUrl = new URL(compileWorkerUrl, import.meta.url).href;

/** A superseded run gets this long to end by itself: its worker is warmer than the spare. */
const GRACE_MS = 25;
/** The spare starts this long after a run, so as not to compete with the drawing of its result. */
const SPARE_DELAY_MS = 500;
/** Or this long into a run, which by then may well be stopped or superseded. */
const LONG_RUN_SPARE_DELAY_MS = 1500;

/** Starts a worker at once. */
export function createEngine(): Engine {
  return new WorkerEngine();
}

class WorkerEngine implements Engine {
  private runner = new Remote<RunRequest, RunResult>(runWorkerUrl);
  private spare?: Remote<RunRequest, RunResult>;
  private spareTimer?: ReturnType<typeof setTimeout>;
  private compiler?: Remote<Scenario, NativeBuild>;
  private current?: Run;
  private built?: { scenario: Scenario; native: NativeBuild };
  /** Hears of the build in progress, which an earlier run may have asked for. */
  private waitsForCompiler?: Run;

  run(scenario: Scenario, listener: RunListener = {}): Promise<RunEnd> {
    this.end(this.current, { kind: 'superseded' });
    return new Promise((resolve) => {
      const run: Run = (this.current = { listener, resolve });
      this.perform(run, scenario).catch((error: Error) => this.fail(run, error.message));
    });
  }

  stop(): void {
    this.end(this.current, { kind: 'stopped', snapshot: this.current?.snapshot });
    if (this.runner.isBusy) this.runner.end();
    if (this.compiler?.isBusy) this.compiler.end();
  }

  createChecker(): Checker {
    return new WorkerChecker(runWorkerUrl, (scenario) => ({
      compilerUrl,
      native: this.buildOf(scenario),
    }));
  }

  createReplayer(): Replayer {
    return new Replayer(runWorkerUrl, (scenario) => this.buildOf(scenario));
  }

  createExaminer(): Examiner {
    return new Examiner(runWorkerUrl, compilerUrl);
  }

  dispose(): void {
    this.stop();
    clearTimeout(this.spareTimer);
    for (const remote of [this.runner, this.spare, this.compiler]) remote?.end();
  }

  private buildOf(scenario: Scenario): NativeBuild | undefined {
    return this.built && isSameProgram(this.built.scenario, scenario) ? this.built.native : undefined;
  }

  private async perform(run: Run, scenario: Scenario): Promise<void> {
    const isNative = findHost(scenario).kind === 'native';
    if (this.runner.isBusy)
      await Promise.race([this.runner.idle(), new Promise((done) => setTimeout(done, GRACE_MS))]);
    if (run !== this.current) return;
    if (this.runner.isBusy) this.runner.end();

    const native = isNative ? await this.compile(run, scenario) : undefined;
    if (run !== this.current) return;
    if (!this.runner.isAlive) {
      this.runner = this.spare?.isAlive ? this.spare : new Remote(runWorkerUrl);
      this.spare = undefined;
      // The spare may still be warming up, and may then fail to load.
      await this.runner.idle();
      if (run !== this.current) return;
      if (!this.runner.isAlive) this.runner = new Remote(runWorkerUrl);
    }

    const answer = await this.runner.ask({ scenario, native }, (notice) => this.hear(run, notice));
    if (answer.kind === 'failed') this.fail(run, answer.message);
    else this.end(run, { kind: 'finished', result: answer.value });
  }

  /** A build in progress is left to finish: it fills the cache, and ending it would mean loading clang again. */
  private async compile(run: Run, scenario: Scenario): Promise<NativeBuild | undefined> {
    const built = this.buildOf(scenario);
    // A failed build is tried again, since clang's download may have been the cause.
    if (built?.artifact) return built;
    this.waitsForCompiler = run;
    await this.compiler?.idle();
    if (run !== this.current) return undefined;
    if (!this.compiler?.isAlive) this.compiler = new Remote(compileWorkerUrl);
    const answer = await this.compiler.ask(scenario, (notice) => this.hear(this.waitsForCompiler!, notice));
    if (answer.kind === 'failed') throw new Error(answer.message);
    this.built = { scenario, native: answer.value };
    return answer.value;
  }

  private hear(run: Run, notice: Notice): void {
    if (run !== this.current) return;
    if (notice.kind === 'progress') {
      this.keepSpare(LONG_RUN_SPARE_DELAY_MS);
      run.listener.onProgress?.(notice.progress);
    } else if (notice.kind === 'snapshot') {
      run.snapshot = notice.snapshot;
      run.listener.onSnapshot?.(notice.snapshot);
    }
  }

  private fail(run: Run, message: string): void {
    this.end(run, { kind: 'failed', message, snapshot: run.snapshot });
  }

  private end(run: Run | undefined, end: RunEnd): void {
    if (!run || run !== this.current) return;
    this.current = undefined;
    run.resolve(end);
    this.keepSpare();
  }

  private keepSpare(delayMs = SPARE_DELAY_MS): void {
    if (this.spare?.isAlive) return;
    this.spareTimer ??= setTimeout(() => {
      this.spareTimer = undefined;
      this.spare = new Remote(runWorkerUrl);
      void this.spare.ask({ scenario: WARM_UP });
    }, delayMs);
  }
}
