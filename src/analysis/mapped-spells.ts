// Each mapping from its map to its unmap, and what must not outlast it.

import type { Allocation } from '../machine/machine.ts';
import type { Mapping } from '../runtime/listener.ts';
import type { Ranges } from '../trace/ranges.ts';
import { NONE } from '../trace/table.ts';
import type { Trace } from '../trace/trace.ts';
import type { Races } from './races.ts';
import { UseLog } from './use-log.ts';
import type { CommandUse, HostUse } from './uses.ts';

export interface MappedSpell {
  allocation: Allocation;
  writes: boolean;
  map: number;
  /** NONE while it is still mapped. */
  unmap: number;
  /** The transfers that were given its pointer. */
  borrowers: CommandUse[];
}

export class MappedSpells {
  private readonly spells = new Map<Mapping, MappedSpell>();
  /** The unmap of a read mapping touches nothing, but keeps its buffer alive: it conflicts only with a free (LIFE-3). */
  private readonly arrayLives = new UseLog();
  private readonly unmappedArrays = new Set<Allocation>();

  all(): Iterable<MappedSpell> {
    return this.spells.values();
  }

  /** The object whose latest mapping holds this address. */
  objectAt(address: number): Allocation | undefined {
    const holds = (mapping: Mapping): boolean =>
      mapping.address <= address && address < mapping.address + mapping.size;
    return [...this.spells.keys()].findLast(holds)?.allocation;
  }

  mapped(mapping: Mapping): void {
    const { allocation, writes, map } = mapping;
    this.spells.set(mapping, { allocation, writes, map: map.row, unmap: NONE, borrowers: [] });
  }

  lent(mapping: Mapping, transfer: number, ranges: Ranges, writes: boolean): void {
    // What is written into a write mapping races with the unmap's own read of it.
    if (!(writes && mapping.writes))
      this.spells.get(mapping)!.borrowers.push(hostBytes(transfer, ranges, writes));
  }

  /** `isOwnArray` says that the object lives in the host's memory. */
  unmapped(mapping: Mapping, unmap: number, isOwnArray: boolean): void {
    this.spells.get(mapping)!.unmap = unmap;
    const { allocation, offset, size, writes } = mapping;
    if (writes || !isOwnArray) return;
    const ranges = [allocation.origin + offset, allocation.origin + offset + size];
    this.arrayLives.addTransfer(unmap, [{ allocation, ranges, writes }]);
    this.unmappedArrays.add(allocation.storage);
  }

  arrayFreed(use: Omit<HostUse, 'by' | 'mode'>): void {
    if (this.unmappedArrays.has(use.allocation!)) this.arrayLives.addHost(use);
  }

  judge(trace: Trace, races: Races): void {
    for (const uses of this.arrayLives.byStorage(trace, () => false).values()) races.check(uses);
    for (const { unmap, borrowers } of this.spells.values()) {
      if (unmap !== NONE)
        for (const use of borrowers) races.checkPair(use, hostBytes(unmap, use.ranges, true));
    }
  }
}

function hostBytes(command: number, ranges: Ranges, writes: boolean): CommandUse {
  const mode = writes ? 'write' : 'read';
  return {
    by: 'command',
    command,
    allocation: null,
    ranges,
    mode,
    writes,
    location: undefined,
    group: -1,
    commutes: 0,
    narrowScope: false,
  };
}
