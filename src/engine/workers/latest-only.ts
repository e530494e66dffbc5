// A worker for requests of which only the newest matters. It starts on first need, and again after it was ended.

import type { Answer, Notice } from './messages.ts';
import { Remote } from './remote.ts';

export class LatestOnly<Request> {
  private remote?: Remote<Request, unknown>;
  private latest = 0;

  /** A dropped request that has not given up within `graceMs` loses its warm worker. */
  constructor(
    private readonly moduleUrl: string,
    private readonly graceMs: number,
  ) {}

  /** Never rejects. Drops the request in progress, which hears nothing more and resolves with undefined. */
  async ask<Value>(request: Request, listen?: (notice: Notice) => void): Promise<Answer<Value> | undefined> {
    this.drop();
    const number = this.latest;
    const isWanted = (): boolean => number === this.latest;
    await this.remote?.idle();
    if (!isWanted()) return undefined;
    try {
      if (!this.remote?.isAlive) this.remote = new Remote(this.moduleUrl);
      const answer = await this.remote.ask(request, (notice) => isWanted() && listen?.(notice));
      return isWanted() ? (answer as Answer<Value>) : undefined;
    } catch (error) {
      // The browser would not start the worker, or copy the request.
      this.remote?.end();
      return { kind: 'failed', message: (error as Error).message };
    }
  }

  drop(): void {
    this.latest++;
    this.remote?.interrupt(this.graceMs);
  }

  dispose(): void {
    this.latest++;
    this.remote?.end();
  }
}
