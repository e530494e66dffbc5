// The host's arrays and mappings that OpenCL has used.
//
// The host's own writes are found by comparing each array with the log between calls. Having the host report them
// would run other code in it, and the replay must be the run on show.

import { HostCrash, type HostMemory } from '../../runtime/host.ts';
import { intersect, shift, type Ranges } from '../../trace/ranges.ts';
import { NEVER } from '../../trace/table.ts';
import type { LogBuilder, Tracked, Writer } from './log-builder.ts';

/** So many bytes are compared between calls. After that, only those that a command uses. */
const COMPARED_BYTES = 2 ** 28;
const LOOK_BYTES = 256;
const UNNAMED = 'host memory';

export interface HostArray extends Tracked {
  address: number;
  /** What the host said of its bounds when it was first used. Infinity if it knew none. */
  extent: number;
}

export class HostArrays {
  /** Oldest first, with those that are gone: races are judged after the run. */
  readonly all: HostArray[] = [];
  unwatched = NEVER;
  private live: HostArray[] = [];
  private compared = 0;

  constructor(
    private readonly memory: HostMemory,
    private readonly builder: LogBuilder,
  ) {}

  /** The array that holds the addresses, which is tracked from now on. */
  at(addresses: Ranges, writer: Writer): HostArray | undefined {
    const [start, end] = [addresses[0], addresses.at(-1)!];
    const known = this.live.findLast(({ address, block }) => address <= start && end <= address + block.size);
    if (known && this.isStillThere(known, writer.time)) return known;
    const extent = this.memory.extent(start);
    const isWhole = extent < Infinity && start + extent >= end;
    const address = isWhole ? this.startOf(start, start + extent) : start;
    const size = (isWhole ? start + extent : end) - address;
    const array = this.add('array', this.memory.nameOf(start) ?? UNNAMED, address, size);
    if (array) this.builder.log({ ...writer, source: 'given' }, array, [0, size]);
    return array;
  }

  addMapping(name: string, addresses: Ranges, writer: Writer): void {
    const size = addresses.at(-1)! - addresses[0];
    const mapping = this.add('mapping', name, addresses[0], size);
    if (mapping)
      this.builder.log({ ...writer, source: 'creation' }, mapping, [0, size], undefined, [0, size]);
  }

  unmapped(address: number, time: number): void {
    const mapping = this.live.findLast((each) => each.block.kind === 'mapping' && each.address === address);
    if (mapping) this.retire(mapping, time);
  }

  /** Logs what the host's own code has written. `always` is for the run's end. */
  look(writer: Writer, always = false): void {
    if (!this.builder.isOpen || (this.unwatched < NEVER && !always)) return;
    for (const array of this.live) {
      const { size, kind } = array.block;
      if ((array.extent === Infinity && kind === 'array') || !this.isStillThere(array, writer.time)) continue;
      this.lookAt(array, [array.address, array.address + size], writer);
      this.compared += size + LOOK_BYTES;
    }
    if (this.compared > COMPARED_BYTES) this.unwatched = Math.min(this.unwatched, writer.time);
  }

  lookAt(array: HostArray, addresses: Ranges, writer: Writer): void {
    this.builder.log(writer, array, this.builder.changed(array, offsetsIn(array, addresses)));
  }

  private add(kind: 'array' | 'mapping', name: string, address: number, size: number): HostArray | undefined {
    const read = (): Uint8Array => {
      try {
        return this.memory.read(address, size);
      } catch (error) {
        // A script lets go of an array that no command is using.
        if (error instanceof HostCrash) return tracked!.mirror;
        throw error;
      }
    };
    const tracked: Tracked | undefined = this.builder.track(
      { kind, name, size },
      { read, undefinedIn: () => [] },
    );
    if (!tracked) return undefined;
    const array = Object.assign(tracked, { address, extent: this.memory.extent(address) });
    this.all.push(array);
    this.live.push(array);
    return array;
  }

  /** A C array may be freed or go out of scope, and another take its place. */
  private isStillThere(array: HostArray, time: number): boolean {
    const { block, address, extent } = array;
    if (block.kind === 'mapping') return true;
    const name = this.memory.nameOf(address) ?? UNNAMED;
    if (block.name === UNNAMED) block.name = name;
    const isThere = this.memory.extent(address) === extent && name === block.name;
    if (!isThere) this.retire(array, time);
    return isThere;
  }

  private retire(array: HostArray, time: number): void {
    this.builder.retire(array, time);
    this.live = this.live.filter((other) => other !== array);
  }

  /** The host tells only where an array ends. */
  private startOf(address: number, end: number): number {
    let [low, high] = [1, address];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (middle + this.memory.extent(middle) === end) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

export function offsetsIn({ address, block }: HostArray, addresses: Ranges): number[] {
  return intersect(shift(addresses, -address), [0, block.size]);
}
