// Device queues and device events: their capacity, and the children that they hold.
//
// AMB-17: a child is charged until its parent has ended, as if the queue never drained while the parent runs.

import type { Caller } from '../../machine/machine.ts';
import { ENQUEUE_FLAGS } from '../../trace/trace.ts';
import { NO_COMMANDS, State, type Command, type Queue } from '../command.ts';
import type { Lifecycle } from '../lifecycle.ts';
import { lineOf, type Simulation } from '../simulation.ts';

const COMMAND_BYTES = 32;
const ALIGNMENT = 16;
const WAIT_KERNEL = ENQUEUE_FLAGS.indexOf('WAIT_KERNEL');

/** What a child or marker costs (OPEN-20). */
export function commandBytes(argumentBytes: number, waitListLength: number): number {
  return Math.ceil((COMMAND_BYTES + argumentBytes + 4 * waitListLength) / ALIGNMENT) * ALIGNMENT;
}

export interface DeviceEvent {
  command: Command;
  references: number;
  isProfiled?: true;
}

export class DeviceQueues {
  /** By handle. An event leaves at its last release (DEV-13). */
  readonly events = new Map<number, DeviceEvent>();
  private nextEvent = 1;
  /** Counts the times that space or an event came free, after which a refused enqueue may succeed. */
  refunds = 0;

  constructor(
    private readonly simulation: Simulation,
    readonly lifecycle: Lifecycle,
    readonly maxEvents: number,
  ) {}

  addEvent(command: Command): number {
    this.events.set(this.nextEvent, { command, references: 1 });
    return this.nextEvent++;
  }

  removeEvent(handle: number): void {
    if (this.events.size === this.maxEvents) this.refunds++;
    this.events.delete(handle);
  }

  hasRoom(queue: Queue, bytes: number): boolean {
    return queue.chargedBytes + bytes <= queue.options.capacityBytes!;
  }

  charge(child: Command, bytes: number, caller: Caller): void {
    const { simulation } = this;
    const queue = child.queue!;
    simulation.trace.commands.columns.queueBytes[child.row] = bytes;
    queue.chargedBytes += bytes;
    const overflowed = queue.burstBytes > queue.options.capacityBytes!;
    queue.burstBytes += bytes;
    if (!overflowed && queue.burstBytes > queue.options.capacityBytes!) {
      const line = lineOf(simulation, simulation.trace.site(caller.location));
      simulation.choices.leaveUncovered(
        `whether the device queue drains in time for the enqueue at ${line} (OPEN-20)`,
      );
    }
  }

  /** A child or a parent has ended. */
  ended(command: Command): void {
    const { children } = command;
    const { enqueueFlag } = this.simulation.trace.commands.columns;
    command.children = NO_COMMANDS;
    if (command.parent) this.refundIfDue(command);
    for (let i = 0; i < children.length; i++) {
      this.refundIfDue(children[i]);
      if (enqueueFlag[children[i].row] === WAIT_KERNEL) this.lifecycle.satisfy(children[i]);
    }
  }

  /** Gives a child's space back, once both it and its parent have ended. */
  private refundIfDue(child: Command): void {
    const { trace, clock } = this.simulation;
    const { uncharged, queueBytes } = trace.commands.columns;
    if (child.state < State.ended || child.parent!.state < State.ended || uncharged[child.row] <= clock.now)
      return;
    const queue = child.queue!;
    uncharged[child.row] = clock.now;
    queue.chargedBytes -= queueBytes[child.row];
    if (queue.chargedBytes === 0) queue.burstBytes = 0;
    this.refunds++;
  }
}
