// The hardware as the runtime sees it: device memory, and work-groups that run a slice at a time.
//
// The machine has no clock and no queues. The runtime decides which group runs when, and turns steps into time.

import type { Meeting, Stop } from '../compiler/kernel.ts';
import type { KernelInfo } from '../compiler/program.ts';
import type { Location } from '../trace/location.ts';
import type { Ranges } from '../trace/ranges.ts';

import type { StepLog } from './stepping/step-log.ts';

export type Triple = readonly [number, number, number];
export type KernelAccess = 'read-write' | 'read-only' | 'write-only';

/** Asked for only when a message needs it, since a host names an object after creating it. */
export interface Named {
  readonly name: string;
}

/** What a device pointer may reach: a buffer, a sub-buffer, an image, SVM or a program-scope variable. */
export interface Allocation {
  readonly owner: Named;
  readonly size: number;
  /** The allocation that holds the bytes: itself, or a sub-buffer's parent. */
  readonly storage: Allocation;
  /** Offset in `storage`. */
  readonly origin: number;
}

/** Offsets are in the storage. `location` is the kernel's line, if a kernel wrote. */
export type WriteObserver = (start: number, end: number, location: Location | null) => void;

export interface DeviceMemory {
  /** Starts undefined (OPEN-10). SVM passes the host's `address`. Throws LimitExceeded. */
  allocate(owner: Named, size: number, access: KernelAccess, address?: number): Allocation;
  /** A sub-buffer. */
  window(owner: Named, parent: Allocation, origin: number, size: number, access: KernelAccess): Allocation;
  free(allocation: Allocation): void;
  /** A view that is valid until the next call on the machine. */
  read(allocation: Allocation, offset: number, size: number): Uint8Array;
  write(allocation: Allocation, offset: number, bytes: Uint8Array): void;
  /** Carries definedness along. */
  copy(from: Allocation, fromOffset: number, to: Allocation, toOffset: number, size: number): void;
  fill(allocation: Allocation, offset: number, size: number, pattern: Uint8Array): void;
  undefine(allocation: Allocation, offset: number, size: number): void;
  /** A kernel's writes are told by the end of their slice, and may be told again after a later one. */
  observeWrites(storage: Allocation, observer: WriteObserver): void;
  /** Offsets are relative to `allocation`. */
  undefinedRanges(allocation: Allocation, offset: number, size: number): Ranges;
  /** Those of them that a kernel stored in numbers with some defined bits, such as the last word of a bitmap. */
  partialRanges(allocation: Allocation, offset: number, size: number): Ranges;
}

/** Types, orders and modes hold the host API's CL_* values. Unused dimensions are 1. */
export interface ImageLayout {
  type: number;
  channelOrder: number;
  channelType: number;
  width: number;
  height: number;
  depth: number;
  arraySize: number;
  elementSize: number;
  rowPitch: number;
  slicePitch: number;
}

export interface Sampler {
  normalizedCoords: boolean;
  addressingMode: number;
  filterMode: number;
}

/** Only a value that a block has captured can be `unset`. */
export type KernelArgument = { unset?: boolean } & (
  | { kind: 'value'; bytes: Uint8Array }
  | { kind: 'pointer'; allocation: Allocation | null; offset: number }
  | { kind: 'local'; size: number }
  | { kind: 'image'; allocation: Allocation; layout: ImageLayout }
  | { kind: 'sampler'; sampler: Sampler }
  | { kind: 'queue'; handle: number }
  /** A value of up to four bytes. It spares each of a million launches an array. */
  | { kind: 'word'; bits: number }
);

/** Unused dimensions have offset 0 and size 1. */
export interface NDRange {
  dimensions: number;
  offset: Triple;
  global: Triple;
  /** Null leaves the size to the driver (OPEN-15). */
  local: Triple | null;
}

/** A kernel with its arguments, or a block with what it captured: all that a launch needs but a range. */
export interface Invocation {
  readonly kernel: KernelInfo;
  readonly args: readonly KernelArgument[];
  /** The size of the arguments or captured values, which a device queue is charged for. */
  readonly argumentBytes: number;
  launch(range: NDRange & { local: Triple }, options: LaunchOptions): Launch;
}

export interface LoadedProgram {
  /** The arguments must not change afterwards (ARG-1). */
  bind(kernel: KernelInfo, args: readonly KernelArgument[]): Invocation;
}

export interface LaunchOptions {
  /** The launch's row in the trace, which faults carry. */
  command: number;
  subGroupSize: number;
  /** The largest work-group of a child. */
  maxGroupSize: number;
  /** The order in which a group's work-items run between barriers (OPEN-17). A number seeds a shuffle. */
  itemOrder: 'forward' | 'backward' | number;
  /** Park each work-item before every atomic whose order can matter, so that the runtime chooses (OPEN-18). */
  stepAtomics: boolean;
  /** Hears of the steps. Without it, every atomic sees the latest value. */
  stepLog?: StepLog;
  services: DeviceServices;
  watchGroup?: WatchGroup;
}

/** Asked as each group starts, in a replay that looks inside a launch. */
export type WatchGroup = (command: number, group: number, size: number) => GroupWatcher | undefined;

/** Work-items go by their linear local ids. */
export interface GroupWatcher {
  /** At a meeting, or at its end. */
  arrived(item: number, stop: Stop): void;
  /** `items` go on, or the whole group if null. `company` is the range of those who should have come. */
  met(meeting: Stop & Meeting, items: number[] | null, company: [number, number]): void;
}

export interface Launch {
  /** Groups are numbered with dimension 0 fastest, and may start in any order, several at a time. */
  startGroup(group: number): WorkGroup;
  /** After the last group, or to abandon the launch. Frees its resources. */
  finish(): LaunchReport;
}

export type GroupState =
  | 'done'
  /** The slice is used up. */
  | 'running'
  /** Every unfinished work-item is at a barrier or repeats a loop that only another group or kernel can end. */
  | 'spinning'
  /** With `stepAtomics`: nothing can run until one of `parked` is released. */
  | 'parked';

export interface WorkGroup {
  /** Runs for about `steps` loop steps, summed over its work-items. */
  run(steps: number): GroupState;
  /** Of the last `run`: loop steps and work-items, for the limit; and operations, for simulated time. */
  readonly steps: number;
  readonly operations: number;
  /** Where an unfinished work-item stands, for a hang or a limit. */
  location(): Location;
  /** By linear local id. */
  readonly parked: readonly { item: number }[];
  release(item: number): void;
}

/** Bytes of one allocation that a launch really touched in one way. */
export interface Touch {
  /** As the kernel reached it, so possibly a sub-buffer. */
  allocation: Allocation;
  kind: 'read' | 'write' | 'atomic-read' | 'atomic-write';
  /** Offsets in `allocation.storage`. */
  ranges: Ranges;
  /** One line that makes this kind of access. */
  location: Location;
  /** Kernels that can enqueue children report each group apart (DEV-9); the others give -1. */
  group: number;
  /** Not 0 for atomics of one operation whose results are unused. Touches with equal numbers commute. */
  commutes: number;
  /** Atomics whose scope ends at the work-group, so that to another launch they are plain accesses (ATOM-5). */
  narrowScope?: boolean;
}

export interface LaunchReport {
  touches: readonly Touch[];
  /** Atomics of several work-items met in a way whose order can show (OPEN-18). */
  orderSensitive: Location | null;
  /** Whether its atomics can order its plain accesses before another launch's, or after them too. */
  handoff: 'gives' | 'takes' | undefined;
}

/** Who calls a device service. */
export interface Caller {
  location: Location;
  group: number;
  /** Linear global id, without the offset. */
  item: number;
}

export interface DeviceEnqueue {
  caller: Caller;
  queue: number;
  /** Null if the list and its count disagree. */
  waitList: readonly number[] | null;
  wantsEvent: boolean;
  /** Whether the kernel looks at the returned status at all (AMB-17). */
  resultUsed: boolean;
}

/**
 * The runtime, as one launch sees it. Queues and events are positive handles; 0 is the null one.
 * An enqueue returns its event (0 if none is wanted) or a specific negative CLK_* code, which the machine
 * turns into CLK_ENQUEUE_FAILURE unless the program was built with -g (DEV-15).
 */
export interface DeviceServices {
  print(text: string): void;
  /** A whole group passed a barrier, `operations` into the current slice. */
  barrier(location: Location, operations: number): void;
  defaultQueue(): number;
  enqueueKernel(request: DeviceEnqueue, flags: number, range: NDRange, block: Invocation): number;
  enqueueMarker(request: DeviceEnqueue): number;
  createUserEvent(caller: Caller): number;
  setUserEventStatus(caller: Caller, event: number, status: number): void;
  retainEvent(caller: Caller, event: number): void;
  releaseEvent(caller: Caller, event: number): void;
  isValidEvent(event: number): boolean;
  captureProfilingInfo(caller: Caller, event: number, allocation: Allocation, offset: number): void;
}
