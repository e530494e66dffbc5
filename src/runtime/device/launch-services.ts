// What a running kernel may ask of the runtime: printing, and enqueuing children (DEV-6 to DEV-20).

import type {
  Allocation,
  Caller,
  DeviceEnqueue,
  DeviceServices,
  Invocation,
  NDRange,
} from '../../machine/machine.ts';
import { DEVICE_ENQUEUE } from '../../spec/builtins/constants.ts';
import type { Finding } from '../../trace/finding.ts';
import type { Location } from '../../trace/location.ts';
import { addTo } from '../../trace/multimap.ts';
import { NONE } from '../../trace/table.ts';
import { ENQUEUE_FLAGS, type CommandKind } from '../../trace/trace.ts';
import { extended, isPending, NO_COMMANDS, type Command, type KernelWork, type Queue } from '../command.ts';
import type { DeviceModel } from '../devices.ts';
import type { Simulation } from '../simulation.ts';
import { commandBytes, type DeviceEvent, type DeviceQueues } from './device-queues.ts';
import { volume } from './ndrange.ts';

/** A work-item that is refused this often while nothing comes free is taken to retry for ever. */
const MAX_RETRIES = 10_000;

const WAIT_KERNEL = ENQUEUE_FLAGS.indexOf('WAIT_KERNEL');
const WAIT_WORK_GROUP = ENQUEUE_FLAGS.indexOf('WAIT_WORK_GROUP');

/** The latest refusals in a row, and the count of refunds at that time. */
interface Retry {
  item: number;
  count: number;
  refunds: number;
}

export class LaunchServices implements DeviceServices {
  /** The row of the trace's groups that is running now, or NONE if its barriers are not to be recorded. */
  groupRow = NONE;
  private readonly work: KernelWork;
  // These are made on demand: most launches enqueue nothing.
  /** By site and work-item. */
  private occurrences: Map<number, number> | undefined = undefined;
  private afterGroup: Map<number, Command[]> | undefined = undefined;
  private retry: Retry | undefined = undefined;
  private retryingGroups: Map<number, number> | undefined = undefined;

  constructor(
    private readonly simulation: Simulation,
    private readonly queues: DeviceQueues,
    private readonly command: Command,
    private readonly model: DeviceModel,
  ) {
    this.work = command.work as KernelWork;
  }

  print(text: string): void {
    this.simulation.print('stdout', text);
  }

  barrier(location: Location, operations: number): void {
    if (this.groupRow === NONE) return;
    const { trace, clock } = this.simulation;
    const row = trace.barriers.add();
    trace.barriers.columns.group[row] = this.groupRow;
    trace.barriers.columns.time[row] = clock.now + Math.ceil(operations / this.model.operationsPerNs);
    trace.barriers.columns.site[row] = trace.site(location);
  }

  defaultQueue(): number {
    return this.work.deviceQueues.defaultHandle();
  }

  enqueueKernel(request: DeviceEnqueue, flags: number, range: NDRange, block: Invocation): number {
    const invalid = this.isValidRange(range, block)
      ? this.checkLocalMemory(block)
      : DEVICE_ENQUEUE.CLK_INVALID_NDRANGE;
    const child = this.enqueue('kernel', request, block.argumentBytes, invalid);
    if (typeof child === 'number') return child;

    const { deviceQueues, given } = this.work;
    this.queues.lifecycle.assign(child, { kind: 'kernel', invocation: block, range, given, deviceQueues });
    if (flags === WAIT_KERNEL || flags === WAIT_WORK_GROUP) {
      this.simulation.trace.commands.columns.enqueueFlag[child.row] = flags;
      child.unmet++;
      if (flags === WAIT_WORK_GROUP) addTo((this.afterGroup ??= new Map()), request.caller.group, child);
    }
    return this.accept(child, request);
  }

  enqueueMarker(request: DeviceEnqueue): number {
    const invalid = request.waitList?.length ? 0 : DEVICE_ENQUEUE.CLK_INVALID_EVENT_WAIT_LIST;
    const marker = this.enqueue('marker', request, 0, invalid);
    return typeof marker === 'number' ? marker : this.accept(marker, request);
  }

  createUserEvent(caller: Caller): number {
    if (this.queues.events.size >= this.queues.maxEvents) return 0;
    return this.queues.addEvent(this.create('user-event', undefined, caller));
  }

  setUserEventStatus(caller: Caller, handle: number, status: number): void {
    const event = this.event(caller, handle, 'sets')?.command;
    if (!event) return;
    if (event.queue || !isPending(event) || status > 0) {
      const message =
        'set_user_event_status takes a user event that is not yet set, and CL_COMPLETE or a negative status';
      this.report({ kind: 'api-error', rule: 'DEV-14', message }, caller);
      return;
    }
    event.status = status;
    this.simulation.listener.deviceEventSet(event, this.command, caller);
    this.queues.lifecycle.complete(event);
  }

  retainEvent(caller: Caller, handle: number): void {
    const event = this.event(caller, handle, 'retains');
    if (event) event.references++;
  }

  releaseEvent(caller: Caller, handle: number): void {
    const event = this.event(caller, handle, 'releases');
    if (event && --event.references === 0) this.queues.removeEvent(handle);
  }

  isValidEvent(handle: number): boolean {
    return this.queues.events.has(handle);
  }

  captureProfilingInfo(caller: Caller, handle: number, allocation: Allocation, offset: number): void {
    const held = this.event(caller, handle, 'profiles');
    if (!held) return;
    const event = held.command;
    if (held.isProfiled || event.kind !== 'kernel') {
      const message = 'capture_event_profiling_info takes an event from enqueue_kernel, and each only once';
      this.report({ kind: 'api-error', rule: 'DEV-20', message }, caller);
      return;
    }
    held.isProfiled = true;
    const capture = (): void => {
      if (isPending(event) || event.status < 0) return;
      const { started, ended, completed } = this.simulation.trace.commands.columns;
      const durations = [ended, completed].map((times) => BigInt(times[event.row] - started[event.row]));
      this.simulation.memory.write(allocation, offset, new Uint8Array(BigUint64Array.from(durations).buffer));
    };
    event.observe(capture);
    capture();
  }

  groupEnded(group: number): void {
    if (!this.afterGroup) return;
    for (const child of this.afterGroup.get(group) ?? NO_COMMANDS) this.queues.lifecycle.satisfy(child);
  }

  keepsRetrying(group: number): boolean {
    return this.retryingGroups?.get(group) === this.queues.refunds;
  }

  /** The new command, or the code that refuses it. */
  private enqueue(
    kind: CommandKind,
    request: DeviceEnqueue,
    argumentBytes: number,
    invalid: number,
  ): Command | number {
    const { queues } = this;
    const { caller } = request;
    const queue = this.work.deviceQueues.resolve(request.queue);
    const waitList = request.waitList?.length === 0 ? NO_COMMANDS : this.waitListOf(request);
    const bytes = commandBytes(argumentBytes, waitList?.length ?? 0);
    let result: Command | number;
    if (!queue) result = DEVICE_ENQUEUE.CLK_INVALID_QUEUE;
    else if (invalid) result = invalid;
    else if (!waitList) result = DEVICE_ENQUEUE.CLK_INVALID_EVENT_WAIT_LIST;
    else if (!queues.hasRoom(queue, bytes)) result = DEVICE_ENQUEUE.CLK_DEVICE_QUEUE_FULL;
    else if (request.wantsEvent && queues.events.size >= queues.maxEvents) {
      result = DEVICE_ENQUEUE.CLK_EVENT_ALLOCATION_FAILURE;
    } else {
      result = this.create(kind, queue, caller);
      queues.charge(result, bytes, caller);
      queues.lifecycle.require(result, waitList, 'wait-list');
    }
    if (typeof result === 'number') this.countRefusal(caller);
    this.simulation.listener.deviceEnqueue({ parent: this.command, request, queue, result });
    return result;
  }

  private accept(child: Command, request: DeviceEnqueue): number {
    const { queues } = this;
    child.flushed = true;
    this.command.children = extended(this.command.children, child);
    queues.lifecycle.advance(child);
    return request.wantsEvent ? queues.addEvent(child) : 0;
  }

  private create(kind: CommandKind, queue: Queue | undefined, caller: Caller): Command {
    const site = this.simulation.trace.site(caller.location);
    const occurrences = (this.occurrences ??= new Map());
    const key = site * volume(this.work.range.global) + caller.item;
    const occurrence = occurrences.get(key) ?? 0;
    occurrences.set(key, occurrence + 1);
    return this.queues.lifecycle.create(kind, queue, site, occurrence, this.command, caller);
  }

  private countRefusal({ item, group }: Caller): void {
    const { refunds } = this.queues;
    this.simulation.trace.commands.columns.refused[this.command.row]++;
    if (this.retry?.item !== item || this.retry.refunds !== refunds) this.retry = { item, count: 0, refunds };
    if (++this.retry.count === MAX_RETRIES) (this.retryingGroups ??= new Map()).set(group, refunds);
  }

  /** Undefined unless every event is valid. */
  private waitListOf({ waitList, caller }: DeviceEnqueue): readonly Command[] | undefined {
    const commands = waitList?.map((handle) => this.event(caller, handle, 'waits for')?.command);
    return commands?.includes(undefined) ? undefined : (commands as Command[] | undefined);
  }

  private checkLocalMemory({ kernel, args }: Invocation): number {
    let bytes = kernel.localBytes;
    for (const argument of args) {
      if (argument.kind !== 'local') continue;
      if (argument.size === 0) return DEVICE_ENQUEUE.CLK_INVALID_ARG_SIZE;
      bytes += argument.size;
    }
    return bytes > this.model.localMemoryBytes ? DEVICE_ENQUEUE.CLK_OUT_OF_RESOURCES : 0;
  }

  private isValidRange({ dimensions, global, local }: NDRange, { kernel }: Invocation): boolean {
    if (dimensions < 1 || dimensions > 3) return false;
    if (!local) return true;
    const fits = volume(local) > 0 && volume(local) <= this.model.maxGroupSize;
    return (
      fits && (!kernel.uniformGroups || global.every((size, dimension) => size % local[dimension] === 0))
    );
  }

  private event(caller: Caller, handle: number, verb: string): DeviceEvent | undefined {
    const event = this.queues.events.get(handle);
    if (!event) {
      const message = `this ${verb} a device event that is not valid: it was released, or no enqueue ever made it`;
      const fix =
        'use an event only after its enqueue returned CLK_SUCCESS, and release it once, after its last use';
      this.report({ kind: 'use-after-release', rule: 'DEV-13', message, fix }, caller);
    }
    return event;
  }

  private report(finding: Pick<Finding, 'kind' | 'rule' | 'message' | 'fix'>, { location }: Caller): void {
    const commands = [this.command.row];
    this.simulation.listener.report({
      ...finding,
      severity: 'error',
      blame: 'program',
      locations: [location],
      count: 1,
      commands,
    });
  }
}
