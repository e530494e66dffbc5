// Records the host's calls, and which thread is making them.

import { LimitExceeded, LIMITS } from '../../spec/limits.ts';
import { formatCount } from '../../trace/query/units.ts';
import { NONE } from '../../trace/table.ts';
import type { Command } from '../command.ts';
import type { HostPosition } from '../listener.ts';
import type { Simulation } from '../simulation.ts';

/** A row that later calls of a waiting loop are merged into. */
export interface Repeatable {
  row: number;
  site: number;
  answer: number;
}

export class Calls {
  /** The call in progress or, between calls, the running thread's last one. */
  position: HostPosition = { call: NONE, callback: NONE };
  site = NONE;
  /** Rows from here on are only polls and sleeps of one thread, so their order does not matter. */
  private quietSince = 0;
  private quiet = false;
  private mergeInto = NONE;
  private previous = NONE;

  constructor(private readonly simulation: Simulation) {}

  get inCallback(): boolean {
    return this.position.callback !== NONE;
  }

  begin(name: string, site: number): number {
    const { trace, clock } = this.simulation;
    if (trace.calls.length >= LIMITS.apiCalls) {
      throw new LimitExceeded(`the program made more than ${formatCount(LIMITS.apiCalls)} OpenCL calls`);
    }
    const row = trace.calls.add();
    const { columns } = trace.calls;
    columns.name[row] = trace.string(name);
    columns.site[row] = site;
    columns.start[row] = clock.now;
    columns.callback[row] = this.position.callback;
    columns.command[row] = NONE;
    columns.repeats[row] = 1;
    this.previous = this.position.call;
    this.position = { call: row, callback: this.position.callback };
    this.site = site;
    this.quiet = false;
    this.mergeInto = NONE;
    return row;
  }

  /** Marks the current call as changing nothing. Returns `last` if the call repeats it, and so is merged into it. */
  repeat(last: Repeatable | undefined, answer: number): Repeatable {
    this.quiet = true;
    if (last && last.row >= this.quietSince && last.site === this.site && last.answer === answer) {
      this.mergeInto = last.row;
      return last;
    }
    return { row: this.position.call, site: this.site, answer };
  }

  end(row: number, status: number): void {
    const { trace, clock } = this.simulation;
    const { columns } = trace.calls;
    if (!this.quiet) this.quietSince = trace.calls.length;
    if (this.quiet && this.mergeInto !== NONE && row === trace.calls.length - 1) {
      trace.calls.length--;
      columns.repeats[this.mergeInto]++;
      columns.end[this.previous] = clock.now;
      this.position = { call: this.previous, callback: this.position.callback };
      return;
    }
    columns.end[row] = clock.now;
    columns.status[row] = status;
  }

  /** Records that the current call returns only after `command`. */
  waited(command: Pick<Command, 'row'>, polled: boolean): void {
    const { trace } = this.simulation;
    const row = trace.waits.add();
    trace.waits.columns.call[row] = this.position.call;
    trace.waits.columns.command[row] = command.row;
    trace.waits.columns.polled[row] = Number(polled);
  }

  /** Runs `body` as the callback of this row, then returns to the interrupted thread. */
  asCallback(callback: number, body: () => void): void {
    const { position, site } = this;
    this.position = { call: NONE, callback };
    this.quietSince = this.simulation.trace.calls.length;
    body();
    this.position = position;
    this.site = site;
    this.quiet = false;
    this.quietSince = this.simulation.trace.calls.length;
  }
}
