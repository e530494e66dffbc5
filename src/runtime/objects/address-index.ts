import { bisector } from 'd3-array';
import type { ClMemory } from './memory.ts';

const countUpTo = bisector((memory: ClMemory) => memory.hostAddress!).right;

/** Memory objects that have a host address, in the order of those addresses. */
export class AddressIndex {
  private readonly sorted: ClMemory[] = [];
  private largest = 0;

  add(memory: ClMemory): void {
    this.largest = Math.max(this.largest, memory.size);
    this.sorted.splice(countUpTo(this.sorted, memory.hostAddress!), 0, memory);
  }

  remove(memory: ClMemory): void {
    this.sorted.splice(this.sorted.lastIndexOf(memory, countUpTo(this.sorted, memory.hostAddress!) - 1), 1);
  }

  /** Of the objects that reach into the range and are wanted, the last to start. */
  find(address: number, size = 1, isWanted?: (memory: ClMemory) => boolean): ClMemory | undefined {
    for (let index = countUpTo(this.sorted, address + size - 1) - 1; index >= 0; index--) {
      const memory = this.sorted[index];
      if (memory.hostAddress! + this.largest <= address) break;
      if (address < memory.hostAddress! + memory.size && (isWanted?.(memory) ?? true)) return memory;
    }
    return undefined;
  }
}
