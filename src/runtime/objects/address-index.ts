import { bisector } from 'd3-array';
import type { ClMemory } from './memory.ts';

const countUpTo = bisector((memory: ClMemory) => memory.hostAddress!).right;

/** Memory objects that have a host address, in the order of those addresses. */
export class AddressIndex {
  private sorted: ClMemory[] = [];
  /** These leave the list together, since shifting it for each would take quadratic time. */
  private readonly removed = new Set<ClMemory>();
  private largest = 0;

  add(memory: ClMemory): void {
    this.largest = Math.max(this.largest, memory.size);
    const index = countUpTo(this.sorted, memory.hostAddress!);
    if (this.removed.delete(this.sorted[index - 1])) this.sorted[index - 1] = memory;
    else this.sorted.splice(index, 0, memory);
  }

  remove(memory: ClMemory): void {
    this.removed.add(memory);
    if (2 * this.removed.size <= this.sorted.length) return;
    this.sorted = this.sorted.filter((each) => !this.removed.has(each));
    this.removed.clear();
  }

  /** Of the objects that reach into the range and are wanted, the last to start. */
  find(address: number, size = 1, isWanted?: (memory: ClMemory) => boolean): ClMemory | undefined {
    for (let index = countUpTo(this.sorted, address + size - 1) - 1; index >= 0; index--) {
      const memory = this.sorted[index];
      if (memory.hostAddress! + this.largest <= address) break;
      if (address >= memory.hostAddress! + memory.size || this.removed.has(memory)) continue;
      if (isWanted?.(memory) ?? true) return memory;
    }
    return undefined;
  }
}
