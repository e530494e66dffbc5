// Host queues: what each new command must wait for, and when commands are flushed.
//
// Two flushes are kept apart. `promise` records that OpenCL obliges the driver to submit; `submit` is the driver doing so.

import { NONE } from '../trace/table.ts';
import { FLUSH_CAUSES, type FlushCause } from '../trace/trace.ts';
import {
  extended,
  isPending,
  NO_COMMANDS,
  pendingClosure,
  Queue,
  State,
  type Command,
  type CommandRequest,
  type QueueOptions,
} from './command.ts';
import type { Lifecycle } from './lifecycle.ts';
import { chooseFor, type Simulation } from './simulation.ts';

/** What becomes of a pending command if the host does nothing more. */
export type Prospect =
  | 'completes'
  /** Only a driver that flushes unasked completes it. */
  | 'may-complete'
  /** It waits for a user event that is not set. */
  | 'gated';

export class Queues {
  private readonly all: Queue[] = [];
  private readonly occurrences: number[] = [];
  private readonly prospects = new Map<Command, Prospect>();

  constructor(
    private readonly simulation: Simulation,
    private readonly lifecycle: Lifecycle,
  ) {}

  create(options: QueueOptions): Queue {
    const { object, ...rest } = options;
    const queue = new Queue(this.simulation.trace.queues.push({ object: object.row, ...rest }) - 1, options);
    this.all.push(queue);
    return queue;
  }

  enqueue(queue: Queue, request: CommandRequest, site: number, call: number): Command {
    const { trace, driver, choices } = this.simulation;
    const command = this.createCommand(request.kind, queue, site, call);
    this.lifecycle.assign(command, request.work, request.detail);
    command.lease = request.lease;
    if (request.object) trace.commands.columns.object[command.row] = request.object.row;

    this.addPrerequisites(command, queue, request.waitList);
    queue.unsubmitted = extended(queue.unsubmitted, command);
    queue.unpromised.push(command.row);
    if (
      queue.unsubmitted.length >= driver.batchSize ||
      (choices.open && chooseFor(this.simulation, 'submit', command, 2) === 1)
    ) {
      this.submit(queue, 'driver', call);
    }
    return command;
  }

  createUserEvent(site: number, call: number): Command {
    return this.createCommand('user-event', undefined, site, call);
  }

  setUserEvent(event: Command, status: number, call: number): void {
    this.simulation.trace.commands.columns.promised[event.row] = call;
    this.prospects.clear();
    event.status = status;
    this.lifecycle.complete(event);
  }

  promise(queue: Queue, call: number): void {
    const { unpromised } = queue;
    if (unpromised.length === 0) return;
    const { promised } = this.simulation.trace.commands.columns;
    while (unpromised.length > 0) promised[unpromised.pop()!] = call;
    if (this.prospects.size > 0) this.prospects.clear();
  }

  submit(queue: Queue, cause: FlushCause, call: number): void {
    const { trace, clock, devices } = this.simulation;
    const batch = queue.unsubmitted;
    if (batch.length === 0 && cause !== 'explicit') return;
    const flush = trace.flushes.add();
    const { columns } = trace.flushes;
    columns.queue[flush] = queue.row;
    columns.time[flush] = clock.now;
    columns.cause[flush] = FLUSH_CAUSES.indexOf(cause);
    columns.call[flush] = call;
    if (batch.length === 0) return;

    queue.unsubmitted = NO_COMMANDS;
    for (let i = 0; i < batch.length; i++) {
      const command = batch[i];
      trace.commands.columns.flush[command.row] = flush;
      command.flushed = true;
      command.unmet++;
      this.lifecycle.advance(command);
    }
    clock.after(devices[queue.options.device].submitNs, this.arrive, batch);
  }

  submitAll(): void {
    for (const queue of this.all) this.submit(queue, 'driver', NONE);
  }

  /** The driver chooses to bring a command to `state`, flushing whatever that takes (OPEN-1). */
  hurry(command: Command, state: State): void {
    for (const { queue, flushed } of state >= State.running ? pendingClosure([command]) : [command]) {
      if (queue && !flushed) this.submit(queue, 'driver', NONE);
    }
    this.lifecycle.demand([command], state);
  }

  prospect(command: Command): Prospect {
    const { prospects } = this;
    let prospect = prospects.get(command);
    if (prospect) return prospect;
    prospect = 'completes';
    const closure = new Set([command].filter(isPending));
    for (const each of closure) {
      const known = prospects.get(each);
      const own = known ?? (!each.queue ? 'gated' : each.promised ? 'completes' : 'may-complete');
      if (prospect !== 'gated' && own !== 'completes') prospect = own;
      if (!known) for (const earlier of each.prerequisites) if (isPending(earlier)) closure.add(earlier);
    }
    prospects.set(command, prospect);
    this.simulation.heartbeat(closure.size);
    return prospect;
  }

  /** The device has a batch that was submitted. */
  private readonly arrive = (batch: readonly Command[]): void => {
    for (let i = 0; i < batch.length; i++) this.lifecycle.satisfy(batch[i]);
  };

  private createCommand(
    kind: Command['kind'],
    queue: Queue | undefined,
    site: number,
    call: number,
  ): Command {
    const { occurrences } = this;
    while (occurrences.length <= site) occurrences.push(0);
    const command = this.lifecycle.create(kind, queue, site, occurrences[site]++);
    const { commands, calls } = this.simulation.trace;
    commands.columns.call[command.row] = call;
    calls.columns.command[call] = command.row;
    return command;
  }

  /** STATE-3, MARK-1 and MARK-3. */
  private addPrerequisites(command: Command, queue: Queue, waitList: readonly Command[]): void {
    const { lifecycle } = this;
    const { outOfOrder } = queue.options;
    const waitsForAll = (command.kind === 'marker' || command.kind === 'barrier') && waitList.length === 0;
    if (waitList.length > 0) lifecycle.require(command, waitList, 'wait-list');
    if (!outOfOrder || waitsForAll) {
      lifecycle.require(command, queue.frontier, outOfOrder ? 'earlier-command' : 'queue-order');
      queue.frontier = [command];
      queue.finished = 0;
    } else {
      if (queue.barrier) lifecycle.require(command, [queue.barrier], 'barrier');
      queue.frontier = extended(queue.frontier, command);
    }
    if (command.kind === 'barrier') queue.barrier = command;
  }
}
