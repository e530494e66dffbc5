// Every way in which the host lets time pass: blocking, sleeping, computing and spinning. A blocking call simply
// advances the simulation, and a program hangs when the host waits and nothing is left to happen.

import { LIMITS } from '../../spec/limits.ts';
import { NONE } from '../../trace/table.ts';
import { isPending, State, type Command } from '../command.ts';
import { RunEnded, type Host } from '../host.ts';
import type { Lifecycle } from '../lifecycle.ts';
import type { Queues } from '../queues.ts';
import type { Simulation } from '../simulation.ts';
import { Callbacks } from './callbacks.ts';
import type { Calls } from './calls.ts';

/** A driver that holds work back gives in after this many steps of a waiting loop. */
export const PATIENCE = 1000;
/** The time from a command's completion until a blocked host runs again. */
const WAKE_NS = 1000;

/** Ends a run that can never finish. */
export class Hung extends RunEnded {
  constructor(
    readonly activity: 'blocked' | 'polling' | 'spinning',
    /** What the host waits for; when it spins, the commands whose callbacks could end the loop. */
    readonly commands: readonly Command[],
    readonly site: number,
    /** The thread's latest call. */
    readonly call: number,
  ) {
    super('hung');
  }
}

export class Waiting {
  readonly callbacks: Callbacks;
  private steps = 0;
  private idleCost = 0;
  private seenChanges = NONE;

  constructor(
    private readonly simulation: Simulation,
    private readonly lifecycle: Lifecycle,
    private readonly queues: Queues,
    private readonly calls: Calls,
    private readonly host: Host,
  ) {
    this.callbacks = new Callbacks(simulation, queues, calls, host, this);
  }

  /** Returns once all of `commands` are complete or have failed. */
  block(commands: readonly Command[]): void {
    const { clock, trace } = this.simulation;
    const { call } = this.calls.position;
    for (let i = 0; i < commands.length; i++) {
      const command = commands[i];
      if (!isPending(command)) continue;
      const { columns } = trace.calls;
      columns.blocked[call] = Math.min(columns.blocked[call], clock.now);
      columns.waitedCommand[call] = command.row;
      while (isPending(command)) {
        if (!this.step(commands))
          throw new Hung('blocked', commands.filter(isPending), this.calls.site, call);
      }
    }
    if (trace.calls.columns.waitedCommand[call] !== NONE) this.pass(WAKE_NS);
  }

  /** The driver chooses to bring the command to `state` before the host goes on. */
  settle(command: Command, state: State): void {
    const { clock } = this.simulation;
    this.queues.hurry(command, state);
    while (command.state < state && clock.nextTime < Infinity) clock.fireNext();
  }

  /** Lets time pass, with callbacks running as they fall due. */
  pass(duration: number): void {
    const { clock } = this.simulation;
    const end = clock.now + duration;
    do {
      if (clock.nextTime <= end) clock.fireNext();
      this.callbacks.runDue(false);
    } while (clock.nextTime <= end);
    clock.now = Math.max(clock.now, end);
  }

  /** The host is in a loop that changes nothing itself. */
  spin(site: number): void {
    const before = this.changes;
    if (this.host.kind === 'script') this.callbacks.offer(site);
    this.callbacks.recognizeWait();
    while (this.changes === before) {
      if (!this.step([]))
        throw new Hung('spinning', this.callbacks.awaited(), site, this.calls.position.call);
    }
  }

  /**
   * Counts a step of what may be a waiting loop, and returns how many there have been since anything happened.
   * `cost` weighs it against a status query, for the limit.
   */
  idle(site: number, cost: number): number {
    if (this.changes !== this.seenChanges || this.simulation.clock.nextTime < Infinity) {
      this.seenChanges = this.changes;
      this.steps = this.idleCost = 0;
    }
    this.idleCost += cost;
    // A loop that takes a mutex on each turn will soon give it back, and a callback may need it.
    if (++this.steps > PATIENCE && (this.steps > 2 * PATIENCE || !this.host.heldMutexes?.().length)) {
      this.callbacks.recognizeWait();
      if (!this.callbacks.force(site) && !this.simulation.choices.stepped) this.lifecycle.releaseOne();
    }
    return this.steps;
  }

  /** Steps that the host has taken since anything else happened. */
  get idleSteps(): number {
    return this.changes === this.seenChanges ? this.steps : 0;
  }

  get idleForEver(): boolean {
    return this.idleCost > LIMITS.idlePolls[this.host.kind];
  }

  /** After the host has returned: what was flushed still runs. A stepped driver runs the rest too, to show its races. */
  drain(): void {
    this.callbacks.offer(this.calls.site);
    if (this.simulation.choices.stepped) this.queues.submitAll();
    while (this.step([]));
  }

  get changes(): number {
    return this.lifecycle.changes + this.callbacks.count;
  }

  /** Makes one thing happen for a host that cannot go on. Returns false if nothing can. */
  private step(awaited: readonly Command[]): boolean {
    const { clock, director } = this.simulation;
    if (this.callbacks.runDue(false)) return true;
    if (clock.nextTime < Infinity) {
      clock.fireNext();
      return true;
    }
    if (director) {
      if (!this.callbacks.runDue(true)) director.hostBlocked(awaited);
      return true;
    }
    return (
      this.lifecycle.demand(awaited, State.complete) ||
      this.callbacks.runDue(true) ||
      this.callbacks.force(this.calls.site) ||
      this.lifecycle.releaseOne()
    );
  }
}
