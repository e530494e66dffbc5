// The names of the host's arrays, taken while it still knows them: findings are worded after they have been freed.

import type { HostMemory } from '../runtime/host.ts';

/** Arrays that are named at a time. A finding about an older one says "the host's memory". */
const MAX_ARRAYS = 256;

interface NamedBytes {
  start: number;
  end: number;
  name: string | undefined;
}

export class HostNames {
  /** By the end of each array. */
  private readonly arrays = new Map<number, NamedBytes>();
  /** By site. Asking the host is slow, and a line mostly stays within one array. */
  private readonly latest: (NamedBytes | undefined)[] = [];

  constructor(private readonly memory: HostMemory) {}

  note(address: number, site: number): void {
    const { arrays, memory } = this;
    const last = this.latest[site];
    if (last && last.start <= address && address < last.end) return;
    const extent = memory.extent(address);
    if (extent === Infinity) return;
    const end = address + extent;
    const array = arrays.get(end) ?? { start: address, end, name: memory.nameOf(address) };
    array.start = Math.min(array.start, address);
    arrays.set(end, (this.latest[site] = array));
    if (arrays.size > MAX_ARRAYS) arrays.delete(arrays.keys().next().value!);
  }

  at(address: number): string | undefined {
    for (const { start, end, name } of this.arrays.values())
      if (start <= address && address < end && name) return name;
    return this.memory.nameOf(address);
  }
}
