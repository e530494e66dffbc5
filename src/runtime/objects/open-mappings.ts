// The mappings of one storage that have not been unmapped. A program may keep thousands open, so no call looks at all.

import { addTo } from '../../trace/multimap.ts';
import { RangeIndex } from '../../trace/range-index.ts';
import { intersect, subtract, type Ranges } from '../../trace/ranges.ts';
import type { Mapping } from '../listener.ts';
import type { ClMemory } from './memory.ts';

export interface OpenMapping {
  memory: ClMemory;
  mapping: Mapping;
  /** The mapped bytes as offsets in the storage, and as the host's addresses. */
  range: Ranges;
  hostRanges: Ranges;
  writeBack(): void;
  /** Call once when the map is over, and once when the mapping is closed and written back. */
  settle(): void;
}

export class OpenMappings {
  /** Oldest first. */
  readonly all = new Set<OpenMapping>();
  private readonly byAddress = new Map<number, OpenMapping[]>();
  private readonly reading = new RangeIndex<OpenMapping>();
  private readonly writing = new RangeIndex<OpenMapping>();

  add(open: OpenMapping): void {
    this.all.add(open);
    addTo(this.byAddress, open.mapping.address, open);
    (open.mapping.writes ? this.writing : this.reading).add(open);
  }

  delete(open: OpenMapping): void {
    const { address, writes } = open.mapping;
    const alike = this.byAddress.get(address)!;
    this.all.delete(open);
    if (alike.length === 1) this.byAddress.delete(address);
    else alike.splice(alike.indexOf(open), 1);
    (writes ? this.writing : this.reading).delete(open);
  }

  /** The oldest that a map of `memory` returned at this address. */
  at(memory: ClMemory, address: number): OpenMapping | undefined {
    return this.byAddress.get(address)?.find((open) => open.memory === memory);
  }

  /** MAP-6: only read mappings may overlap. */
  inTheWayOf(range: Ranges, writes: boolean): OpenMapping | undefined {
    const overlaps = (open: OpenMapping): boolean => intersect(open.range, range).length > 0;
    return (
      this.writing.near(range).find(overlaps) ??
      (writes ? this.reading.near(range).find(overlaps) : undefined)
    );
  }

  /** The addresses of a new read mapping in the host's own array that no open one shows already. */
  notYetShown(range: Ranges, addresses: Ranges): Ranges {
    // A loop that never unmaps has thousands at one address, of which the first is enough.
    const first = this.byAddress.get(addresses[0])?.[0];
    let left = first ? subtract(addresses, first.hostRanges) : addresses;
    if (left.length > 0)
      for (const { hostRanges } of this.reading.near(range)) left = subtract(left, hostRanges);
    return left;
  }
}
