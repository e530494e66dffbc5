// What the runtime tells whoever listens. A listener never steers the run.

import type { Allocation, Caller, DeviceEnqueue, ImageLayout, LaunchReport } from '../machine/machine.ts';
import type { Finding } from '../trace/finding.ts';
import type { Command, Queue, TracedObject, Transfer } from './command.ts';
import type { HostAccessKind, HostDefinedness } from './host.ts';

export interface MemoryObject {
  kind: 'buffer' | 'image' | 'svm';
  allocation: Allocation;
  /** The host's own bytes: the array of CL_MEM_USE_HOST_PTR (at this sub-buffer's origin), or the SVM address. */
  hostAddress?: number;
  layout?: ImageLayout;
}

export interface Mapping {
  allocation: Allocation;
  /** In `allocation`. */
  offset: number;
  size: number;
  /** Where the host sees it. A mapping of its own memory has `guardBytes` unused bytes on each side. */
  address: number;
  guardBytes: number;
  writes: boolean;
  map: Command;
}

export interface DeviceEnqueueOutcome {
  parent: Command;
  request: DeviceEnqueue;
  queue: Queue | undefined;
  /** The child or marker, or the CLK_* code that refused it. */
  result: Command | number;
}

/** Where a thread stands: after this row of the trace's calls, or (NONE) at the start of its callback. */
export interface HostPosition {
  call: number;
  /** NONE on the main thread. */
  callback: number;
}

export interface Listener {
  /** A broken rule that is plain at one call. Repeats are merged. */
  report(finding: Finding): void;

  memoryCreated(memory: MemoryObject): void;
  /** The memory is gone. `ordered` is false for clSVMFree, which waits for nothing (SVM-4). */
  memoryDeleted(allocation: Allocation, ordered: boolean): void;
  /** Called after the map's enqueue returns. */
  mapped(mapping: Mapping): void;
  /** Called after the unmap's enqueue. */
  unmapped(mapping: Mapping, unmap: Command): void;
  /** The runtime is about to reuse the mapping's own memory. */
  mappingRecycled(mapping: Mapping): void;
  /** Likewise for the host's side of freed SVM. */
  svmRecycled(allocation: Allocation): void;

  hostDefinedness(): HostDefinedness;
  transferEnqueued(command: Command, transfer: Transfer, blocking: boolean): void;
  transferRan(command: Command, transfer: Transfer): void;
  /** A work-group has run for a while. `groupRow` is its row of the trace's groups. */
  sliceRan?(command: Command, groupRow: number, group: number): void;
  kernelRan(command: Command, report: LaunchReport): void;
  deviceEnqueue(outcome: DeviceEnqueueOutcome): void;
  deviceEventSet(event: Command, setter: Command, caller: Caller): void;
  kernelUsed(kernel: TracedObject, writes: boolean, site: number, position: HostPosition): void;
  /** The main thread is now ordered after this command. */
  hostWaited(command: Command): void;
  /** An atomic, or an operation on a mutex or the like. Only a plain access can race with it. */
  hostAtomic(writes: boolean, address: number, site: number, position: HostPosition): void;
  hostAccess(kind: HostAccessKind, address: number, size: number, site: number, position: HostPosition): void;
}
