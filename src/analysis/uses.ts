// Who touched which bytes: the record that races are judged on, once the run is over.

import type { Allocation, LaunchReport } from '../machine/machine.ts';
import type { Transfer } from '../runtime/command.ts';
import type { HostAccessKind } from '../runtime/host.ts';
import type { HostPosition } from '../runtime/listener.ts';
import type { Location } from '../trace/location.ts';
import { addTo } from '../trace/multimap.ts';
import { normalize, type Ranges } from '../trace/ranges.ts';
import type { Span } from './conflicts.ts';

export interface CommandUse extends Span {
  by: 'command';
  command: number;
  /** Null for the host's memory. */
  allocation: Allocation | null;
  writes: boolean;
  /** For a kernel: a line that makes the access, and the group if it is told apart. */
  location: Location | undefined;
  group: number;
  /** As in Touch: atomics with equal numbers other than 0 commute. */
  commutes: number;
}

export interface HostUse extends Span {
  by: 'host';
  kind: Exclude<HostAccessKind, 'copy'>;
  /** Set where the host's bytes are a memory object's own: CL_MEM_USE_HOST_PTR or SVM. */
  allocation: Allocation | null;
  site: number;
  position: HostPosition;
  time: number;
}

/** A kernel object's arguments count as one byte of host memory, from this address on, beyond all real ones. */
export const KERNEL_OBJECTS = 2 ** 32;

export type Use = CommandUse | HostUse;

/** Scattered host accesses are sorted into a set when this many have gathered, and again at each doubling. */
const FIRST_COMPACTION = 1024;

export class Uses {
  /** By the allocation that holds the bytes; the host's memory is under null. Each list is in order of running. */
  readonly byStorage = new Map<Allocation | null, Use[]>();
  /** The uses of the stretch of host code that is running now, by site and kind. */
  private readonly open = new Map<string, { use: HostUse; ranges: number[]; compactAt: number }>();
  private position: HostPosition | undefined;

  addTransfer(command: number, { accesses }: Pick<Transfer, 'accesses'>): void {
    for (const { allocation, ranges, writes } of accesses) {
      const mode = writes ? 'write' : 'read';
      this.add({
        by: 'command',
        command,
        allocation,
        ranges,
        mode,
        writes,
        location: undefined,
        group: -1,
        commutes: 0,
      });
    }
  }

  addKernel(command: number, { touches }: LaunchReport): void {
    for (const { allocation, kind, ranges, location, group, commutes } of touches) {
      const mode = kind === 'read' || kind === 'write' ? kind : 'atomic';
      const writes = kind === 'write' || kind === 'atomic-write';
      this.add({
        by: 'command',
        command,
        allocation,
        ranges,
        mode,
        writes,
        location,
        group,
        commutes,
      });
    }
  }

  addHost(use: Omit<HostUse, 'by' | 'mode'>, storageId: number): void {
    const { position, kind, site } = use;
    if (position.call !== this.position?.call || position.callback !== this.position.callback) this.close();
    this.position = position;
    const key = `${site} ${kind} ${storageId}`;
    const entry = this.open.get(key);
    if (!entry) {
      const record: HostUse = { ...use, by: 'host', mode: kind === 'read' ? 'read' : 'write' };
      this.open.set(key, { use: record, ranges: [...use.ranges], compactAt: FIRST_COMPACTION });
      this.add(record);
      return;
    }
    append(entry.ranges, use.ranges);
    if (entry.ranges.length >= entry.compactAt) {
      entry.ranges = normalize(entry.ranges);
      entry.compactAt = Math.max(FIRST_COMPACTION, 2 * entry.ranges.length);
    }
  }

  /** Ends the current stretch of host code. */
  close(): void {
    for (const { use, ranges } of this.open.values()) use.ranges = normalize(ranges);
    if (this.open.size > 0) this.open.clear();
  }

  /** A kernel reports when it ends, which may be after a child that comes later in the promised order. */
  sortByStart(started: Float64Array): void {
    const startOf = (use: Use): number => (use.by === 'host' ? use.time : started[use.command]);
    for (const [storage, uses] of this.byStorage)
      if (storage) uses.sort((a, b) => startOf(a) - startOf(b) || 0);
  }

  private add(use: Use): void {
    if (use.ranges.length === 0) return;
    const storage = use.allocation?.storage ?? null;
    addTo(this.byStorage, storage, use);
  }
}

function append(ranges: number[], more: Ranges): void {
  for (let i = 0; i < more.length; i += 2) {
    if (ranges[ranges.length - 1] === more[i]) ranges[ranges.length - 1] = more[i + 1];
    else ranges.push(more[i], more[i + 1]);
  }
}
