// The page's side of a search for a verdict.

import type { Scenario } from '../scenario/scenario.ts';
import { NO_ADVICE, type Advice } from './fixes/advice.ts';
import type { Verification } from './verify/verification.ts';
import type { CheckRequest, Notice } from './workers/messages.ts';
import { Remote } from './workers/remote.ts';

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

interface Check {
  listener: CheckListener;
  resolve(end: CheckEnd): void;
}

/** A search pauses between runs. One that is inside a longer run than this loses its warm worker. */
const GRACE_MS = 200;

export class WorkerChecker implements Checker {
  private searcher?: Remote<CheckRequest, Advice | undefined>;
  private current?: Check;

  constructor(
    private readonly workerUrl: string,
    private readonly buildOf: (scenario: Scenario) => Pick<CheckRequest, 'native' | 'compilerUrl'>,
  ) {}

  check(scenario: Scenario, listener: CheckListener = {}): Promise<CheckEnd> {
    this.drop();
    return new Promise((resolve) => {
      this.current = { listener, resolve };
      this.perform(this.current, scenario).catch(({ message }: Error) =>
        resolve({ kind: 'failed', message }),
      );
    });
  }

  drop(): void {
    this.current?.resolve({ kind: 'dropped' });
    this.current = undefined;
    this.searcher?.interrupt(GRACE_MS);
  }

  dispose(): void {
    this.drop();
    this.searcher?.end();
  }

  private async perform(check: Check, scenario: Scenario): Promise<void> {
    await this.searcher?.idle();
    if (check !== this.current) return;
    if (!this.searcher?.isAlive) this.searcher = new Remote(this.workerUrl);

    const { listener, resolve } = check;
    let hasVerdict = false;
    const hear = (notice: Notice): void => {
      if (check !== this.current) return;
      if (notice.kind === 'searching' && !hasVerdict) listener.onProgress?.(notice.schedules);
      if (notice.kind !== 'verdict') return;
      hasVerdict = true;
      resolve({ kind: 'finished', verification: notice.verification });
    };
    const request = { scenario, wantsAdvice: listener.onAdvice !== undefined, ...this.buildOf(scenario) };
    const answer = await this.searcher.ask(request, hear);
    if (check !== this.current) return;
    if (hasVerdict) listener.onAdvice?.((answer.kind === 'done' && answer.value) || NO_ADVICE);
    else if (answer.kind === 'failed') resolve(answer);
  }
}
