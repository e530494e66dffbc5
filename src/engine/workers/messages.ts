// What the page and its workers say to each other. A worker gets one request at a time.

import type { NativeBuild } from '../../hosts/native/artifact.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { ArrivalsRequest } from '../../trace/arrivals.ts';
import type { RunSnapshot } from '../../trace/result.ts';
import type { Progress } from '../progress.ts';
import type { Verification } from '../verify/verification.ts';

export interface RunRequest {
  scenario: Scenario;
  /** For a C or C++ host. */
  native?: NativeBuild;
}

export interface CheckRequest extends RunRequest {
  wantsAdvice: boolean;
  /** The module of a compile worker, for the C and C++ hosts that `native` does not cover. */
  compilerUrl: string;
}

/** Replays a run, for a log of its writes that holds this time. */
export interface MemoryRequest extends RunRequest {
  around: number;
}

/** Replays a run, to see a work-group's items come to its barriers. */
export interface GroupRequest extends RunRequest {
  watched: ArrivalsRequest;
}

/** In place of a request: asks a busy worker to give up at its next pause. */
export const INTERRUPT = 'interrupt';

export type Notice =
  /** All that had to be downloaded is there. From now on, a long silence means that the worker is stuck. */
  | { kind: 'started' }
  | { kind: 'progress'; progress: Progress }
  | { kind: 'snapshot'; snapshot: RunSnapshot }
  | { kind: 'searching'; schedules: number }
  | { kind: 'verdict'; verification: Verification };

export type Answer<Value> = { kind: 'done'; value: Value } | { kind: 'failed'; message: string };
