// Global memory: where each allocation's bytes lie, and the address at which kernels see them.

import { bisector } from 'd3-array';
import { ADDRESSES, UNDEFINED_BYTE } from '../compiler/layout.ts';
import { LimitExceeded, LIMITS } from '../spec/limits.ts';
import type { Ranges } from '../trace/ranges.ts';
import { Definedness } from './definedness.ts';
import type { Heap } from './heap.ts';
import type { Allocation, DeviceMemory, KernelAccess, Named, WriteObserver } from './machine.ts';
import { RangeAllocator } from './range-allocator.ts';

/** A running launch's use of an allocation. */
export interface User {
  /** Compared by identity. */
  readonly launch: object;
  /** Brings the allocation's definedness up to date with the launch's writes. */
  settle(): void;
  /** The allocation is gone: no access may pass the inline check any more. */
  revoke(): void;
}

export class Extent implements Allocation {
  readonly storage: Extent;
  /** These two belong to the storage. */
  readonly defined: Definedness;
  readonly users: User[];
  freed = false;
  observer: WriteObserver | null = null;
  /** Page tables of past launches, all zeros, by their size. */
  readonly spareTables: { address: number; size: number }[] = [];
  /** What past launches touched, the latest first. */
  readonly recentRanges: Ranges[] = [];

  constructor(
    readonly owner: Named,
    readonly size: number,
    readonly access: KernelAccess,
    /** In the heap. */
    readonly data: number,
    /** As kernels see it. */
    readonly address: number,
    parent: Extent | null = null,
    readonly origin = 0,
  ) {
    this.storage = parent ?? this;
    this.defined = parent?.defined ?? new Definedness(size);
    this.users = parent?.users ?? [];
  }

  get gone(): boolean {
    return this.freed || this.storage.freed;
  }

  release(user: User): void {
    const last = this.users.pop()!;
    if (last !== user) this.users[this.users.indexOf(user)] = last;
  }

  /** Its definedness, which running launches other than the one `asking` may have changed. */
  settled(asking?: User): Definedness {
    if (!this.defined.complete)
      for (const user of this.users) if (user.launch !== asking?.launch) user.settle();
    return this.defined;
  }
}

const countUpTo = bisector(({ address }: Extent) => address).right;

/** Rather than SVM, which has the host's address. */
const isBuffer = ({ address }: Extent): boolean => address >= ADDRESSES.buffers;

export class GlobalMemory implements DeviceMemory {
  private readonly addresses = new RangeAllocator(ADDRESSES.buffers);
  /**
   * By address. A freed one stays until its addresses are used again: a stale pointer to SVM can then be named, and
   * releasing many buffers does not shift the list for each.
   */
  private readonly storages: Extent[] = [];
  private total = 0;

  constructor(private readonly heap: Heap) {}

  allocate(owner: Named, size: number, access: KernelAccess, address?: number): Extent {
    if (this.total + size > LIMITS.deviceMemoryBytes) {
      throw new LimitExceeded(
        `the program needs more than ${LIMITS.deviceMemoryBytes / 2 ** 20} MB of device memory`,
      );
    }
    this.total += size;
    const data = this.heap.allocate(size);
    this.heap.bytes.fill(UNDEFINED_BYTE, data, data + size);
    const extent = new Extent(
      owner,
      size,
      access,
      data,
      address ?? this.addresses.allocate(size + ADDRESSES.gap),
    );
    const last = this.lastAt(extent.address + size - 1 + (address === undefined ? ADDRESSES.gap : 0));
    let first = last + 1;
    while (first > 0 && this.storages[first - 1].address + this.storages[first - 1].size > extent.address)
      first--;
    this.storages.splice(first, last + 1 - first, extent);
    return extent;
  }

  window(owner: Named, parent: Extent, origin: number, size: number, access: KernelAccess): Extent {
    return new Extent(owner, size, access, parent.data + origin, parent.address + origin, parent, origin);
  }

  free(extent: Extent): void {
    if (extent.freed) return;
    extent.freed = true;
    for (const { address, size } of extent.spareTables.splice(0)) this.heap.free(address, size);
    if (extent.storage !== extent) return;
    for (const user of extent.users) user.revoke();
    this.total -= extent.size;
    this.heap.free(extent.data, extent.size);
    if (isBuffer(extent)) this.addresses.free(extent.address, extent.size + ADDRESSES.gap);
  }

  /** The storage that an address lies in, or just past. */
  find(address: number): Extent | null {
    const extent = this.storages[this.lastAt(address)];
    if (!extent || (extent.freed && isBuffer(extent))) return null;
    return address <= extent.address + extent.size ? extent : null;
  }

  private lastAt(address: number): number {
    return countUpTo(this.storages, address) - 1;
  }

  read(extent: Extent, offset: number, size: number): Uint8Array {
    if (extent.gone) return new Uint8Array(size).fill(UNDEFINED_BYTE);
    return this.heap.bytes.subarray(extent.data + offset, extent.data + offset + size);
  }

  write(extent: Extent, offset: number, bytes: Uint8Array): void {
    if (extent.gone) return;
    this.heap.bytes.set(bytes, extent.data + offset);
    mark(extent, offset, bytes.length, true);
  }

  copy(from: Extent, fromOffset: number, to: Extent, toOffset: number, size: number): void {
    if (from.gone || to.gone) return this.undefine(to, toOffset, size);
    const gaps = this.undefinedRanges(from, fromOffset, size);
    const start = from.origin + fromOffset;
    const parts = gaps.length ? from.defined.partsOf(start, start + size) : undefined;
    this.heap.bytes.copyWithin(to.data + toOffset, from.data + fromOffset, from.data + fromOffset + size);
    mark(to, toOffset, size, true);
    for (let i = 0; i < gaps.length; i += 2)
      mark(to, gaps[i] - fromOffset + toOffset, gaps[i + 1] - gaps[i], false);
    if (parts) to.defined.setParts(to.origin + toOffset, parts);
  }

  fill(extent: Extent, offset: number, size: number, pattern: Uint8Array): void {
    if (extent.gone || size === 0) return;
    const bytes = this.read(extent, offset, size);
    bytes.set(pattern.subarray(0, size));
    for (let done = pattern.length; done < size; done *= 2) bytes.copyWithin(done, 0, done);
    mark(extent, offset, size, true);
  }

  undefine(extent: Extent, offset: number, size: number): void {
    this.read(extent, offset, size).fill(UNDEFINED_BYTE);
    mark(extent, offset, size, false);
  }

  observeWrites(storage: Extent, observer: WriteObserver): void {
    storage.observer = observer;
  }

  undefinedRanges(extent: Extent, offset: number, size: number): Ranges {
    const start = extent.origin + offset;
    return extent.settled().gaps(start, start + size, extent.origin);
  }

  partialRanges(extent: Extent, offset: number, size: number): Ranges {
    const start = extent.origin + offset;
    return extent.settled().partialGaps(start, start + size, extent.origin);
  }
}

function mark(extent: Extent, offset: number, size: number, defined: boolean): void {
  extent.defined.set(extent.origin + offset, extent.origin + offset + size, defined);
  extent.storage.observer?.(extent.origin + offset, extent.origin + offset + size, null);
}
