// Device-side enqueue and events: reads what emitted code has staged, and asks the runtime.

import { type ParameterSlot, type Service, STAGED } from '../compiler/kernel.ts';
import { CONTROL } from '../compiler/layout.ts';
import { DEVICE_ENQUEUE } from '../spec/builtins/constants.ts';
import type { Location } from '../trace/location.ts';
import { readWord } from './access.ts';
import type { Caller, DeviceEnqueue, Invocation, KernelArgument, NDRange, Triple } from './machine.ts';
import { type GroupState } from './state.ts';
import type { Views } from './views.ts';

type Of<Kind> = Service & { kind: Kind };

const PROFILING_SIZE = 16;
const staged = (offset: number): number => (CONTROL.staging + offset) >> 2;

function callerOf(group: GroupState, location: Location): Caller {
  return { location, group: group.number, item: group.linearGlobalId };
}

/** Children mostly have the sizes of the last one, and then share them. */
let lastRange: NDRange = { dimensions: 1, offset: [0, 0, 0], global: [1, 1, 1], local: null };

/** An `ndrange_t`. */
function rangeAt({ heap: { words } }: GroupState, address: number): NDRange {
  const last = lastRange;
  const at = address >> 2;
  const dimensions = words[at];
  const offset = tripleAt(words, at + 1, dimensions, 0, last.offset);
  const global = tripleAt(words, at + 4, dimensions, 1, last.global);
  const local = words[at + 7] ? tripleAt(words, at + 7, dimensions, 1, last.local) : null;
  const isSame =
    dimensions === last.dimensions &&
    offset === last.offset &&
    global === last.global &&
    local === last.local;
  return isSame ? last : (lastRange = { dimensions, offset, global, local });
}

function tripleAt(
  words: Int32Array,
  at: number,
  dimensions: number,
  unused: number,
  last: Triple | null,
): Triple {
  const x = words[at] >>> 0;
  const y = dimensions > 1 ? words[at + 1] >>> 0 : unused;
  const z = dimensions > 2 ? words[at + 2] >>> 0 : unused;
  return last?.[0] === x && last[1] === y && last[2] === z ? last : [x, y, z];
}

function waitListOf(
  group: GroupState,
  { waitList: site }: Of<'enqueue-kernel' | 'enqueue-marker'>,
): number[] | null {
  const { words } = group.heap;
  const count = words[staged(STAGED.eventCount)];
  const handle = words[staged(STAGED.waitView)];
  const offset = words[staged(STAGED.waitOffset)];
  const view = group.launch.views.at(handle);
  if ((count === 0) !== (view === null)) return null;
  const events: number[] = [];
  // One event past the end shows the fault; a wild count is not followed further.
  for (let at = offset; events.length < count >>> 0 && at <= Math.max(offset, view!.size); at += site.size) {
    events.push(readWord(group, group.item, site, handle, at));
  }
  return events;
}

function requestOf(
  group: GroupState,
  service: Of<'enqueue-kernel' | 'enqueue-marker'>,
  queue: number,
): DeviceEnqueue {
  return {
    caller: callerOf(group, service.location),
    queue,
    waitList: waitListOf(group, service),
    wantsEvent: group.heap.words[staged(STAGED.wantsEvent)] !== 0,
    resultUsed: service.resultUsed,
  };
}

/** DEV-15. */
function statusOf(group: GroupState, result: number): number {
  if (result < 0) return group.launch.debug ? result : DEVICE_ENQUEUE.CLK_ENQUEUE_FAILURE;
  group.heap.words[staged(STAGED.event)] = result;
  group.heap.words[CONTROL.changes >> 2]++;
  return DEVICE_ENQUEUE.CLK_SUCCESS;
}

function stagedArgument(
  group: GroupState,
  { variable, offset, size }: ParameterSlot,
  location: Location,
): KernelArgument {
  const { type, name } = variable;
  const { words, bytes } = group.heap;
  const start = CONTROL.staging + STAGED.arguments + offset;
  if (size <= 4) return { kind: 'word', bits: words[start >> 2] };
  if (type.kind !== 'pointer' && type.kind !== 'image')
    return { kind: 'value', bytes: bytes.slice(start, start + size) };
  const view = group.launch.views.at(words[(start >> 2) + 1]);
  if (type.kind === 'image') return { kind: 'image', allocation: view!.extent!, layout: view!.image! };
  if (view && !view.extent) {
    const { space } = view;
    group.report('captured-pointer', location.line, location, group.item, () => ({
      kind: 'captured-pointer',
      name,
      space,
    }));
  }
  return { kind: 'pointer', allocation: view?.extent ?? null, offset: words[start >> 2] };
}

interface Enqueued {
  service: Service;
  /** The launch, whose views serve other launches after it. */
  command: number;
  /** As they were staged. */
  words: number[];
  args: KernelArgument[];
  invocation: Invocation | null;
}

/** The children of one kernel mostly capture the same values, so they share what has not changed since the last. */
const lastEnqueued = new WeakMap<Views, Enqueued>();

function invocationOf(group: GroupState, service: Of<'enqueue-kernel'>): Invocation {
  const { launch, heap } = group;
  const { block, slots, localCount, location } = service;
  const { command } = launch.options;
  let last = lastEnqueued.get(launch.views);
  if (last?.service !== service)
    lastEnqueued.set(launch.views, (last = { service, command, words: [], args: [], invocation: null }));
  const isStale = last.command !== command;
  last.command = command;
  const { words, args } = last;
  const start = staged(STAGED.arguments);
  for (let i = 0; i < slots.length; i++) {
    const slot = slots[i];
    const end = slot.flag === null ? slot.offset + slot.size : slot.flag + 4;
    let changed = isStale;
    for (let word = slot.offset / 4; 4 * word < end; word++) {
      changed ||= words[word] !== heap.words[start + word];
      words[word] = heap.words[start + word];
    }
    if (!changed && args[i]) continue;
    const captured = i < slots.length - localCount;
    args[i] = captured
      ? stagedArgument(group, slot, location)
      : { kind: 'local', size: words[slot.offset / 4] >>> 0 };
    if (slot.flag !== null && words[slot.flag / 4]) args[i].unset = true;
    last.invocation = null;
  }

  return (last.invocation ??= launch.bindBlock(block, args.slice()));
}

export function enqueueKernel(
  group: GroupState,
  service: Of<'enqueue-kernel'>,
  queue: number,
  flags: number,
  range: number,
): number {
  const request = requestOf(group, service, queue);
  const block = invocationOf(group, service);

  return statusOf(
    group,
    group.launch.options.services.enqueueKernel(request, flags, rangeAt(group, range), block),
  );
}

export function enqueueMarker(group: GroupState, service: Of<'enqueue-marker'>, queue: number): number {
  return statusOf(group, group.launch.options.services.enqueueMarker(requestOf(group, service, queue)));
}

/** `args` are the built-in's own, with a pointer as its view and offset. */
export function eventCall(group: GroupState, { name, location }: Of<'event'>, args: number[]): number {
  const { services } = group.launch.options;
  const [event, status, handle, offset] = args;
  if (name === 'get_default_queue') return services.defaultQueue();
  if (name === 'is_valid_event') return Number(services.isValidEvent(event));
  const caller = callerOf(group, location);
  if (name === 'create_user_event') return services.createUserEvent(caller);
  if (name === 'retain_event') services.retainEvent(caller, event);
  else if (name === 'release_event') services.releaseEvent(caller, event);
  else if (name === 'set_user_event_status') services.setUserEventStatus(caller, event, status);
  else captureProfilingInfo(group, caller, event, handle, offset);
  return 0;
}

function captureProfilingInfo(
  group: GroupState,
  caller: Caller,
  event: number,
  handle: number,
  offset: number,
): void {
  const view = group.launch.views.at(handle);
  if (view?.extent && offset >= 0 && offset + PROFILING_SIZE <= view.size) {
    const start = view.extent.origin + offset;
    (group.launch.profiles ??= []).push({
      allocation: view.extent,
      ranges: [start, start + PROFILING_SIZE],
      location: caller.location,
    });
    return group.launch.options.services.captureProfilingInfo(caller, event, view.extent, offset);
  }
  group.report('out-of-bounds', -caller.location.line, caller.location, group.item, () => {
    const element = view && view.element(offset, PROFILING_SIZE);
    return {
      kind: 'out-of-bounds',
      access: 'write',
      element,
      address: ((view?.address ?? 0) + offset) >>> 0,
    };
  });
}

export function kernelQuery(group: GroupState, { name }: Of<'kernel-query'>, address: number): number {
  const { maxGroupSize, subGroupSize } = group.launch.options;
  if (name === 'get_kernel_work_group_size') return maxGroupSize;
  if (name === 'get_kernel_preferred_work_group_size_multiple') return subGroupSize;
  const { local, global } = rangeAt(group, address);
  const size = Math.min(
    maxGroupSize,
    (local ?? global).reduce((product, side) => product * side),
  );
  return name === 'get_kernel_sub_group_count_for_ndrange'
    ? Math.ceil(size / subGroupSize)
    : Math.min(size, subGroupSize);
}
