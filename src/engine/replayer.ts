// The page's side of a replay that records more than a run does.

import type { NativeBuild } from '../hosts/native/artifact.ts';
import type { Scenario } from '../scenario/scenario.ts';
import type { Arrivals, ArrivalsRequest } from '../trace/arrivals.ts';
import type { MemoryLog } from '../trace/playback/memory-log.ts';
import type { Answer, GroupRequest, MemoryRequest } from './workers/messages.ts';
import { Remote } from './workers/remote.ts';

export class Replayer {
  private worker?: Remote<MemoryRequest | GroupRequest, unknown>;
  private latest = 0;

  constructor(
    private readonly workerUrl: string,
    private readonly buildOf: (scenario: Scenario) => NativeBuild | undefined,
  ) {}

  /** For a scenario that the engine has just run. The log holds the time `around`. Undefined if a newer request took over. */
  recordMemory(scenario: Scenario, around: number): Promise<Answer<MemoryLog> | undefined> {
    return this.replay({ scenario, around });
  }

  /** Likewise. Null if the group never starts. */
  recordArrivals(scenario: Scenario, watched: ArrivalsRequest): Promise<Answer<Arrivals | null> | undefined> {
    return this.replay({ scenario, watched });
  }

  private async replay<Value>(request: MemoryRequest | GroupRequest): Promise<Answer<Value> | undefined> {
    const number = ++this.latest;
    if (this.worker?.isBusy) this.worker.end();
    if (!this.worker?.isAlive) this.worker = new Remote(this.workerUrl);
    const answer = await this.worker.ask({ ...request, native: this.buildOf(request.scenario) });
    return number === this.latest ? (answer as Answer<Value>) : undefined;
  }

  dispose(): void {
    this.latest++;
    this.worker?.end();
  }
}
