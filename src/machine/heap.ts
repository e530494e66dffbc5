// The WebAssembly memory that holds buffers, their shadows and the state of work-items. Nothing in it starts as zero.

import { CONTROL } from '../compiler/layout.ts';
import { LimitExceeded, LIMITS } from '../spec/limits.ts';
import { addTo } from '../trace/multimap.ts';
import { RangeAllocator } from './range-allocator.ts';

const WASM_PAGE = 65_536;
const MOST_SPARE_BYTES = 256 * 2 ** 20;

export class Heap {
  readonly memory = new WebAssembly.Memory({ initial: 16, maximum: LIMITS.machineBytes / WASM_PAGE });
  /** These are replaced when the memory grows, which any allocation may cause. */
  bytes = new Uint8Array(this.memory.buffer);
  words = new Int32Array(this.memory.buffer);
  data = new DataView(this.memory.buffer);
  /** The most that has ever been in use. */
  peak = 0;
  private ranges = new RangeAllocator(CONTROL.end);
  private readonly spare = new Map<number, number[]>();

  /** Forgets every allocation. */
  reset(): void {
    this.ranges = new RangeAllocator(CONTROL.end);
    this.spare.clear();
    this.bytes.fill(0, 0, CONTROL.staging);
  }

  allocate(size: number): number {
    const address = this.ranges.allocate(size);
    if (this.ranges.top > this.bytes.length) this.grow(this.ranges.top);
    this.peak = Math.max(this.peak, this.ranges.top);
    return address;
  }

  free(address: number, size: number): void {
    this.ranges.free(address, size);
  }

  /** The quick way to a block of a size that is wanted again and again. */
  take(size: number): number {
    return this.spare.get(size)?.pop() ?? this.allocate(size);
  }

  give(address: number, size: number): void {
    addTo(this.spare, size, address);
  }

  private grow(needed: number): void {
    if (needed > LIMITS.machineBytes) {
      const limit = Math.round(LIMITS.machineBytes / 2 ** 20);
      throw new LimitExceeded(
        `the buffers, private memory and checks of this run need more than ${limit} MB`,
      );
    }
    // Pages cost nothing until they are touched, but each growth of a large memory sets off a full garbage collection.
    const wanted = Math.min(LIMITS.machineBytes, needed + Math.min(3 * needed, MOST_SPARE_BYTES));
    this.memory.grow(Math.ceil((wanted - this.bytes.length) / WASM_PAGE));
    this.bytes = new Uint8Array(this.memory.buffer);
    this.words = new Int32Array(this.memory.buffer);
    this.data = new DataView(this.memory.buffer);
  }
}
