// The simulated platform as the API's calls see it: enqueue, flush, wait, and the driver's quirks in each.

import type { KernelInfo } from '../compiler/program.ts';
import type { Machine } from '../machine/create.ts';
import { CL } from '../spec/constants.ts';
import type { Finding } from '../trace/finding.ts';
import type { Location } from '../trace/location.ts';
import { siteKey } from '../trace/query/keys.ts';
import { IN_PLACE } from './choices.ts';
import {
  State,
  TracedObject,
  type Command,
  type CommandRequest,
  type Queue,
  type QueueOptions,
} from './command.ts';
import { ComputeUnits, type StuckGroup } from './device/compute-units.ts';
import { CopyEngines, performTransfer } from './device/copy-engines.ts';
import { DeviceQueues } from './device/device-queues.ts';
import type { DeviceModel } from './devices.ts';
import { Director } from './driven/director.ts';
import type { Host } from './host.ts';
import { Lifecycle } from './lifecycle.ts';
import type { Listener } from './listener.ts';
import { Queues } from './queues.ts';
import { keyOf, type Simulation } from './simulation.ts';
import { Calls } from './threads/calls.ts';
import { Polls } from './threads/polls.ts';
import { Waiting } from './threads/waiting.ts';

export interface CommandTimes {
  queued: number;
  submitted: number;
  started: number;
  ended: number;
  completed: number;
}

export type Report = Pick<Finding, 'kind' | 'rule' | 'message' | 'fix'> & Partial<Finding>;

export class Runtime {
  readonly devices: readonly DeviceModel[];
  readonly listener: Listener;
  readonly calls: Calls;
  readonly waiting: Waiting;
  readonly polls: Polls;
  readonly director: Director | undefined;
  /** The program asked for a CPU device, and the platform has none. */
  missedCpu: Location | undefined;
  foundDevice = false;
  private readonly queues: Queues;
  private readonly engines: { compute: ComputeUnits; copy: CopyEngines; deviceQueues: DeviceQueues }[];

  constructor(
    private readonly simulation: Simulation,
    readonly machine: Machine,
    readonly host: Host,
  ) {
    this.devices = simulation.devices;
    this.listener = simulation.listener;
    const lifecycle = new Lifecycle(simulation, {
      execute: (command) => {
        const { compute, copy } = this.engines[command.queue!.options.device];
        if (command.work!.kind === 'kernel') compute.execute(command);
        else copy.execute(command);
      },
      relativeEnded: (command) => this.engines[command.queue!.options.device].deviceQueues.ended(command),
    });
    this.engines = this.devices.map((model) => {
      const { name, computeUnits, copyEngines } = model;
      simulation.trace.devices.push({ name, computeUnits, copyEngines });
      const deviceQueues = new DeviceQueues(simulation, lifecycle, model.deviceQueues?.maxEvents ?? 0);
      const compute = new ComputeUnits(simulation, lifecycle, model, deviceQueues);
      return {
        compute,
        deviceQueues,
        copy: new CopyEngines(simulation, lifecycle, model, () => compute.wake()),
      };
    });
    this.queues = new Queues(simulation, lifecycle);
    this.calls = new Calls(simulation);
    this.waiting = new Waiting(simulation, lifecycle, this.queues, this.calls, host);
    this.polls = new Polls(simulation, this.queues, this.calls, this.waiting);
    if (simulation.choices.driven) {
      const { queues, calls, waiting } = this;
      this.director = simulation.director = new Director(simulation, {
        lifecycle,
        queues,
        calls,
        waiting,
        host,
      });
    }
  }

  /** The line of the current call. */
  get location(): Location {
    return this.simulation.trace.sites[this.calls.site];
  }

  /** The current call's row in the trace. */
  get call(): number {
    return this.calls.position.call;
  }

  get usesMemoryInPlace(): boolean {
    return this.simulation.choices.isSet(IN_PLACE);
  }

  hasOwnCopies(command: Command): boolean {
    const { simulation } = this;
    return command.pace === 'late' && simulation.choices.isSet(`own-copy ${keyOf(simulation, command)}`);
  }

  get now(): number {
    return this.simulation.clock.now;
  }

  /** By default an error of the program, at the current call. */
  report(report: Report): void {
    const defaults = { severity: 'error', blame: 'program', count: 1 } as const;
    this.listener.report({ ...defaults, locations: [this.location], commands: [], ...report });
  }

  /** The current call takes this long. */
  spend(nanoseconds: number): void {
    this.simulation.clock.elapse(nanoseconds);
  }

  createObject(name: string): TracedObject {
    return new TracedObject(this.simulation.trace, name, this.calls.site);
  }

  createQueue(options: QueueOptions): Queue {
    return this.queues.create(options);
  }

  nameEvent(command: Command, name: string): void {
    const { trace } = this.simulation;
    trace.commands.columns.name[command.row] = trace.string(name);
  }

  /** The command may be complete, and its lease given back, before this returns. */
  enqueue(queue: Queue, request: CommandRequest): Command {
    const { simulation } = this;
    const { driver } = simulation;
    const { work, kind, blocking = false } = request;
    const { enqueueNs } = this.devices[queue.options.device];
    this.spend(enqueueNs / 2);
    const command = this.queues.enqueue(queue, request, this.calls.site, this.call);
    if (work?.kind === 'transfer') this.listener.transferEnqueued(command, work, blocking);
    if (kind === 'map' && driver.mapCopies === 'when-called') performTransfer(simulation, command);
    if (command.pace === 'at-once' || command.pace === 'at-once-but-slow')
      this.waiting.settle(command, State.complete);
    this.spend(enqueueNs / 2);
    if (!blocking) return command;

    const staged = driver.blockingWrite !== 'completes' && work?.kind === 'transfer' && work.stage;
    if (staged && command.state < State.ended) work.stage!();
    if (staged && driver.blockingWrite === 'staged-unflushed') this.queues.promise(queue, this.call);
    else this.flush(queue, 'implicit');
    this.await([command], !staged);
    return command;
  }

  flush(queue: Queue, cause: 'explicit' | 'implicit'): void {
    this.queues.promise(queue, this.call);
    this.queues.submit(queue, cause, this.call);
  }

  finish(queue: Queue): void {
    const { frontier } = queue;
    const onMainThread = !this.calls.inCallback;
    const commands = frontier.slice(onMainThread ? queue.finished : 0);
    if (onMainThread) queue.finished = frontier.length;
    this.flush(queue, 'implicit');
    this.simulation.trace.calls.columns.waitedQueue[this.call] = queue.row;
    this.await(commands, this.simulation.driver.finishWaits);
  }

  /** AMB-3: flushes the queue of each listed event, and no other. */
  wait(commands: readonly Command[]): void {
    for (const { queue } of commands) if (queue) this.flush(queue, 'implicit');
    this.await(commands, true);
  }

  /** The execution status, for any query whose answer depends on how far the command has got. */
  poll(command: Command): number {
    return this.polls.poll(command);
  }

  times({ row }: Command): CommandTimes {
    const { queued, submitted, started, ended, completed } = this.simulation.trace.commands.columns;
    return {
      queued: queued[row],
      submitted: submitted[row],
      started: started[row],
      ended: ended[row],
      completed: completed[row],
    };
  }

  createUserEvent(): Command {
    return this.queues.createUserEvent(this.calls.site, this.call);
  }

  setUserEvent(event: Command, status: number): void {
    this.simulation.trace.calls.columns.command[this.call] = event.row;
    this.queues.setUserEvent(event, status, this.call);
  }

  /** CB-1. `body` runs as a thread of its own. */
  setCallback(command: Command, status: number, body: (status: number) => void): void {
    this.simulation.trace.calls.columns.command[this.call] = command.row;
    this.waiting.callbacks.register(command, status, this.call, body);
  }

  /**
   * Makes `body` a part of the command, as clEnqueueSVMFree's function is. Returns a marker that completes once
   * it has run, for the program and the queue's later commands to wait for.
   */
  extendByCallback(command: Command, body: (status: number) => void): Command {
    const { calls } = this;
    const { site } = calls;
    const returned = this.createUserEvent();
    this.nameEvent(returned, 'the callback has returned');
    this.setCallback(command, CL.CL_COMPLETE, (status) => {
      body(status);
      const call = calls.begin('return from the callback', site);
      this.setUserEvent(returned, CL.CL_COMPLETE);
      calls.end(call, 0);
    });
    return this.enqueue(command.queue!, { kind: 'marker', waitList: [command, returned] });
  }

  /** Runs a destructor's or a build's callback soon, as a thread of its own that follows `call` and the `commands` of these rows. */
  runCallback(call: number, body: () => void, commands: readonly number[] = []): void {
    const { calls } = this;
    this.waiting.callbacks.register(undefined, 0, call, () => {
      if (commands.length > 0) {
        const deletion = calls.begin('deletion', this.simulation.trace.calls.columns.site[call]);
        for (const row of commands) calls.waited({ row }, false);
        calls.end(deletion, 0);
      }
      body();
    });
  }

  /** The current call sets a kernel object's arguments, or launches it with them (ARG-2). */
  useKernel(kernel: TracedObject, writes: boolean): void {
    if (this.waiting.callbacks.watching)
      this.listener.kernelUsed(kernel, writes, this.calls.site, this.calls.position);
  }

  /** For the current call, a query. */
  subGroupSize(kernel: KernelInfo, model: DeviceModel): number {
    const { subGroups, trace } = this.simulation;
    return subGroups.tell(kernel, model, siteKey(trace, this.calls.site));
  }

  stuckGroups(): StuckGroup[] {
    return this.engines.flatMap(({ compute }) => compute.stuckGroups());
  }

  abandonKernels(): void {
    for (const { compute } of this.engines) compute.abandon();
  }

  /** Records the promise that the current call returns after `commands`, which a faulty driver may not keep. */
  private await(commands: readonly Command[], keepsPromise: boolean): void {
    const { calls } = this;
    if (calls.inCallback) {
      const { strings, calls: table } = this.simulation.trace;
      this.report({
        kind: 'deadlock',
        rule: 'CB-4',
        message: `this callback blocks in ${strings[table.columns.name[this.call]]}, and may hold up the thread that the driver needs to complete the wait`,
        fix: 'enqueue without blocking and call clFlush, or set a user event and let the main thread wait',
      });
    }
    for (let i = 0; i < commands.length; i++) calls.waited(commands[i], false);
    if (keepsPromise) this.waiting.block(commands);
    if (!calls.inCallback) for (let i = 0; i < commands.length; i++) this.listener.hostWaited(commands[i]);
  }
}
