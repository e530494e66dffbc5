import { bisector } from 'd3-array';
import type { ClMemory } from './memory.ts';

const countUpTo = bisector((memory: ClMemory) => memory.hostAddress!).right;

/** Memory objects that have a host address, in the order of those addresses. */
export class AddressIndex {
  private readonly sorted: ClMemory[] = [];

  add(memory: ClMemory): void {
    this.sorted.splice(countUpTo(this.sorted, memory.hostAddress!), 0, memory);
  }

  remove(memory: ClMemory): void {
    this.sorted.splice(this.sorted.lastIndexOf(memory, countUpTo(this.sorted, memory.hostAddress!) - 1), 1);
  }

  /** The last object to start before the range ends, if it reaches into the range. */
  find(address: number, size = 1): ClMemory | undefined {
    const count = countUpTo(this.sorted, address + size - 1);
    const memory = count > 0 ? this.sorted[count - 1] : undefined;
    return memory && address < memory.hostAddress! + memory.size ? memory : undefined;
  }
}
