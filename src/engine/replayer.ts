// The page's side of a replay that logs memory.

import type { NativeBuild } from '../hosts/native/artifact.ts';
import type { Scenario } from '../scenario/scenario.ts';
import type { MemoryLog } from '../trace/playback/memory-log.ts';
import type { Answer, MemoryRequest } from './workers/messages.ts';
import { Remote } from './workers/remote.ts';

export class Replayer {
  private worker?: Remote<MemoryRequest, MemoryLog>;
  private latest = 0;

  constructor(
    private readonly workerUrl: string,
    private readonly buildOf: (scenario: Scenario) => NativeBuild | undefined,
  ) {}

  /** For a scenario that the engine has just run. The log holds the time `around`. Undefined if a newer request took over. */
  async recordMemory(scenario: Scenario, around: number): Promise<Answer<MemoryLog> | undefined> {
    const number = ++this.latest;
    if (this.worker?.isBusy) this.worker.end();
    if (!this.worker?.isAlive) this.worker = new Remote(this.workerUrl);
    const answer = await this.worker.ask({ scenario, native: this.buildOf(scenario), around });
    return number === this.latest ? answer : undefined;
  }

  dispose(): void {
    this.latest++;
    this.worker?.end();
  }
}
