// The page's side of a search for a verdict.

import type { Scenario } from '../scenario/scenario.ts';
import { NO_ADVICE, type Advice } from './fixes/advice.ts';
import type { Verification } from './verify/verification.ts';
import { LatestOnly } from './workers/latest-only.ts';
import type { CheckRequest, Notice } from './workers/messages.ts';

export interface CheckListener {
  /** How many schedules have run. Only a search that takes a while sends any. */
  onProgress?(schedules: number): void;
  /** Fixes and redundant waits are sought, after the verdict, only for a listener that has this. */
  onAdvice?(advice: Advice): void;
}

export type CheckEnd =
  | { kind: 'finished'; verification: Verification }
  | { kind: 'dropped' }
  /** `message` is a sentence for the user. */
  | { kind: 'failed'; message: string };

export interface Checker {
  /** Resolves with the verdict, ahead of any advice, and never rejects. Drops the check in progress. */
  check(scenario: Scenario, listener?: CheckListener): Promise<CheckEnd>;
  /** The listener of the check in progress hears nothing more. */
  drop(): void;
  dispose(): void;
}

/** A search pauses between runs. One that is inside a longer run than this loses its warm worker. */
const GRACE_MS = 200;

export class WorkerChecker implements Checker {
  private readonly worker: LatestOnly<CheckRequest>;

  constructor(
    workerUrl: string,
    private readonly buildOf: (scenario: Scenario) => Pick<CheckRequest, 'native' | 'compilerUrl'>,
  ) {
    this.worker = new LatestOnly(workerUrl, GRACE_MS);
  }

  check(scenario: Scenario, { onProgress, onAdvice }: CheckListener = {}): Promise<CheckEnd> {
    const request = { scenario, wantsAdvice: onAdvice !== undefined, ...this.buildOf(scenario) };
    return new Promise((resolve) => {
      let hasVerdict = false;
      const hear = (notice: Notice): void => {
        if (notice.kind === 'searching' && !hasVerdict) onProgress?.(notice.schedules);
        if (notice.kind !== 'verdict') return;
        hasVerdict = true;
        resolve({ kind: 'finished', verification: notice.verification });
      };
      void this.worker.ask<Advice | undefined>(request, hear).then((answer) => {
        if (!answer) resolve({ kind: 'dropped' });
        else if (hasVerdict) onAdvice?.((answer.kind === 'done' && answer.value) || NO_ADVICE);
        else if (answer.kind === 'failed') resolve(answer);
      });
    });
  }

  drop(): void {
    this.worker.drop();
  }

  dispose(): void {
    this.worker.dispose();
  }
}
