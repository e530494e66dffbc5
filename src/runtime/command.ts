// Commands and queues as the scheduler knows them. Handles and reference counts belong to the API's objects.

import type { Allocation, Invocation, NDRange } from '../machine/machine.ts';
import type { Ranges } from '../trace/ranges.ts';
import type { Recorder } from '../trace/recorder.ts';
import type { CommandKind } from '../trace/trace.ts';
import type { Pace } from './choices.ts';
import type { ByteSpan } from './details.ts';
import type { Lease } from './objects/lease.ts';

/** STATE-1, in order. */
export const State = { queued: 0, submitted: 1, ready: 2, running: 3, ended: 4, complete: 5 } as const;
export type State = (typeof State)[keyof typeof State];

/** STATE-2: the execution status that each state shows. */
const STATUS_OF_STATE = [3, 2, 2, 1, 1, 0] as const;

/** The first state that shows each execution status. */
export const STATE_OF_STATUS = [State.complete, State.running, State.submitted, State.queued] as const;

/** An OpenCL object's row and name in the trace. */
export class TracedObject {
  readonly row: number;

  constructor(
    private readonly trace: Recorder,
    public name: string,
    site: number,
  ) {
    this.row = trace.objects.add();
    trace.objects.columns.site[this.row] = site;
    this.rename(name);
  }

  rename(name: string): void {
    this.name = name;
    this.trace.objects.columns.name[this.row] = this.trace.string(name);
  }
}

/** Bytes that a transfer touches. Device ranges are offsets in `allocation.storage`; host ranges are addresses. */
export interface Access {
  /** Null for the host's memory. */
  allocation: Allocation | null;
  ranges: Ranges;
  writes: boolean;
}

/** Any command that moves bytes: a read, write, copy, fill, map, unmap, migration or ordered free. */
export interface Transfer {
  kind: 'transfer';
  /** For its duration. */
  bytes: number;
  crossesBus: boolean;
  accesses: readonly Access[];
  /** Moves the bytes. Called once, unless the command fails or never runs. */
  perform(): void;
  /** For a write: copies the source now, for `perform` to use (OPEN-5). */
  stage?(): void;
}

/** Device queues as a kernel names them. */
export interface DeviceQueueLookup {
  /** 0 if there is none. */
  defaultHandle(): number;
  /** Undefined unless the handle is a live device queue. */
  resolve(handle: number): Queue | undefined;
}

export interface KernelWork {
  kind: 'kernel';
  invocation: Invocation;
  /** Validated. A zero global size runs nothing (MARK-6). */
  range: NDRange;
  deviceQueues: DeviceQueueLookup;
  /** The storage of its arguments and of the SVM declared for it, which is all that it and its children may use (SVM-4). */
  given: Pick<ReadonlySet<Allocation>, 'has'>;
}

export interface CommandRequest {
  kind: CommandKind;
  waitList: readonly Command[];
  /** Absent for a marker or barrier. */
  work?: Transfer | KernelWork;
  object?: TracedObject;
  /** A transfer's bytes, for the timeline. */
  detail?: ByteSpan;
  blocking?: boolean;
  /** Given back when the command completes or fails. */
  lease?: Lease;
}

export interface QueueOptions {
  object: TracedObject;
  /** Index into the runtime's devices. */
  device: number;
  outOfOrder: boolean;
  /** Makes it a device queue. */
  capacityBytes?: number;
}

export const NO_COMMANDS: readonly Command[] = [];

/** Adds to a list that starts as NO_COMMANDS. Most stay at one, and `push` would make room for seventeen. */
export function extended(list: readonly Command[], command: Command): readonly Command[] {
  if (list === NO_COMMANDS) return [command];
  (list as Command[]).push(command);
  return list;
}

export class Queue {
  /** Enqueued but not yet submitted. */
  unsubmitted = NO_COMMANDS;
  /** The rows of those enqueued since the last flush that OpenCL guarantees. */
  readonly unpromised: number[] = [];
  /** Everything enqueued so far is complete once these are. */
  frontier = NO_COMMANDS;
  /** How much of `frontier` the main thread has waited for with clFinish. */
  finished = 0;
  barrier: Command | undefined = undefined;
  chargedBytes = 0;
  /** Charged since the device queue was last empty, as if nothing had drained. */
  burstBytes = 0;

  constructor(
    readonly row: number,
    readonly options: QueueOptions,
  ) {}
}

/** A command and its event (STATE-5). A user event is one without a queue. */
export class Command {
  state: State = State.queued;
  /** CL_COMPLETE, or negative once it or a prerequisite has failed. */
  status = 0;
  /** The furthest state that the driver lets it reach for now (OPEN-2, OPEN-3). */
  limit: State = State.complete;
  /** Holds at least the prerequisites that were incomplete at the enqueue; dropped on completion. */
  prerequisites: readonly Command[] = NO_COMMANDS;
  /** Prerequisites and other conditions that are still unmet. */
  unmet = 0;
  dependents = NO_COMMANDS;
  /** Run at each change of state. */
  observers: (() => void)[] | undefined = undefined;
  /** Its own wait list, whose failure it must share (ERR-1). */
  listed: readonly Command[] = NO_COMMANDS;
  /** The driver has flushed it. */
  flushed = false;
  /** It has been handed to an engine, and that engine is done with it. */
  dispatched = false;
  worked = false;
  /** Someone needs it complete, and so all that it waits for. */
  demanded = false;
  pace: Pace = 'usual';
  pendingChildren = 0;
  /** Until it ends. */
  children = NO_COMMANDS;
  /** How many ancestors it has. */
  depth = 0;
  /** Stands for the key of a very deep child, which would be as long as its ancestry. */
  shortKey: string | undefined = undefined;
  /** Until it ends. */
  work: Transfer | KernelWork | undefined = undefined;
  lease: Lease | undefined = undefined;

  constructor(
    readonly row: number,
    readonly kind: CommandKind,
    readonly queue: Queue | undefined,
    readonly parent: Command | undefined,
  ) {}

  /** OpenCL obliges the driver to flush it. */
  get promised(): boolean {
    return this.queue !== undefined && this.row < (this.queue.unpromised[0] ?? Infinity);
  }

  get executionStatus(): number {
    return this.state === State.complete ? this.status : STATUS_OF_STATE[this.state];
  }

  observe(observer: () => void): void {
    (this.observers ??= []).push(observer);
  }
}

/** The incomplete commands among `commands` and all that they wait for. */
export function pendingClosure(commands: readonly Command[]): Command[] {
  const closure = new Set(commands.filter(isPending));
  for (const command of closure) {
    for (const prerequisite of command.prerequisites) if (isPending(prerequisite)) closure.add(prerequisite);
  }
  return [...closure];
}

export function isPending(command: Command): boolean {
  return command.state !== State.complete;
}
