import type { ClMemory } from './memory.ts';

/** Memory objects that have a host address, in the order of those addresses. */
export class AddressIndex {
  private readonly sorted: ClMemory[] = [];

  add(memory: ClMemory): void {
    this.sorted.splice(this.countUpTo(memory.hostAddress!), 0, memory);
  }

  remove(memory: ClMemory): void {
    this.sorted.splice(this.sorted.lastIndexOf(memory, this.countUpTo(memory.hostAddress!) - 1), 1);
  }

  /** The last object to start before the range ends, if it reaches into the range. */
  find(address: number, size = 1): ClMemory | undefined {
    const count = this.countUpTo(address + size - 1);
    const memory = count > 0 ? this.sorted[count - 1] : undefined;
    return memory && address < memory.hostAddress! + memory.size ? memory : undefined;
  }

  private countUpTo(address: number): number {
    let [low, high] = [0, this.sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.sorted[middle].hostAddress! <= address) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
