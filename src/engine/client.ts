// The page's only way to the engine.

import type { Scenario } from '../scenario/scenario.ts';
import type { RunResult, RunSnapshot } from '../trace/result.ts';
import type { Progress } from './progress.ts';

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
  dispose(): void;
}

export declare function createEngine(): Engine;
