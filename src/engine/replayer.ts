// The page's side of a replay that records more than a run does.

import type { NativeBuild } from '../hosts/native/artifact.ts';
import type { Scenario } from '../scenario/scenario.ts';
import type { Arrivals, ArrivalsRequest } from '../trace/arrivals.ts';
import type { MemoryLog } from '../trace/playback/memory-log.ts';
import { LatestOnly } from './workers/latest-only.ts';
import type { Answer, GroupRequest, MemoryRequest } from './workers/messages.ts';

/** A replay never pauses, so it cannot give up. */
const GRACE_MS = 0;

export class Replayer {
  private readonly worker: LatestOnly<MemoryRequest | GroupRequest>;

  constructor(
    workerUrl: string,
    private readonly buildOf: (scenario: Scenario) => NativeBuild | undefined,
  ) {
    this.worker = new LatestOnly(workerUrl, GRACE_MS);
  }

  /** For a scenario that the engine has just run. The log holds the time `around`. Undefined if a newer request took over. */
  recordMemory(scenario: Scenario, around: number): Promise<Answer<MemoryLog> | undefined> {
    return this.worker.ask({ scenario, around, native: this.buildOf(scenario) });
  }

  /** Likewise. Null if the group never starts. */
  recordArrivals(scenario: Scenario, watched: ArrivalsRequest): Promise<Answer<Arrivals | null> | undefined> {
    return this.worker.ask({ scenario, watched, native: this.buildOf(scenario) });
  }

  dispose(): void {
    this.worker.dispose();
  }
}
