// Host memory that stands for a memory object: CL_MEM_USE_HOST_PTR arrays and SVM. The host may use it only
// while it is mapped, which follows from its own program order, and so is judged as it runs.

import type { Allocation } from '../machine/machine.ts';
import type { Command } from '../runtime/command.ts';
import type { HostMemory } from '../runtime/host.ts';
import type { Mapping, MemoryObject } from '../runtime/listener.ts';
import { place, type Location } from '../trace/location.ts';
import { addTo } from '../trace/multimap.ts';
import { RangeIndex } from '../trace/range-index.ts';
import { intersect, shift, subtract, union, type Ranges } from '../trace/ranges.ts';
import { ByteMarks } from './byte-marks.ts';
import type { Draft } from './finding-list.ts';
import { actor, type HostTouch } from './host-touch.ts';
import type { MappingViews } from './mapping-views.ts';
import { describeBytes } from './wording.ts';

/** An array stays under watch for a while after its buffer is gone, since a pending command may have outlived it. */
const MAX_RETIRED = 64;

/** A memory object that lives in the host's own bytes. Its ranges are addresses. */
interface Backing {
  memory: MemoryObject;
  range: Ranges;
  /** Written by a command, and not brought back by a map or a read since. */
  stale: ByteMarks;
  staleBy?: { command: number; name: string; location: Location };
  /** Changed or freed by the host while unmapped, and not sent by a write since. */
  changed: ByteMarks;
  changedBy?: HostTouch;
  /** Brought back by a map that has since been unmapped. */
  returned: ByteMarks;
  returnedAt?: Location;
  deleted: boolean;
}

/** A part of a backing that is not mapped, and so is watched. */
interface Gap {
  backing: Backing;
  range: Ranges;
}

export interface CommandTouch {
  command: Command;
  location: Location;
  allocation: Allocation;
  ranges: Ranges;
  writes: boolean;
  /** The command copies between the object and its own array: a map, an unmap or HPTR-3's transfers. */
  synchronizes: boolean;
}

function nameOf({ kind, work }: Command, location: Location): string {
  return `${work?.kind === 'kernel' ? `kernel '${work.invocation.kernel.name}'` : `the ${kind}`} (${place(location)})`;
}

export class HostViews {
  private readonly backings = new Map<Allocation, Backing>();
  private readonly retired: Backing[] = [];

  private readonly backingsAt = new RangeIndex<Backing>();
  private readonly gapsAt = new RangeIndex<Gap>();

  /** By transfer that has yet to run: the unmapped parts of other buffers' arrays that it will touch. */
  private readonly awaited = new Map<number, { backing: Backing; touch: HostTouch; ranges: Ranges }[]>();

  constructor(
    private readonly host: HostMemory,
    private readonly mappings: MappingViews,
    private readonly report: (draft: Draft) => void,
  ) {}

  get isEmpty(): boolean {
    return this.mappings.isEmpty && this.backings.size === 0 && this.awaited.size === 0;
  }

  addressOf(storage: Allocation): number | undefined {
    return this.backings.get(storage)?.range[0];
  }

  created(memory: MemoryObject): void {
    const { hostAddress, allocation } = memory;
    if (hostAddress === undefined || allocation.storage !== allocation) return;
    const range = [hostAddress, hostAddress + allocation.size];
    // The array has passed to a new buffer.
    for (const old of this.backingsAt.near(range))
      if (old.deleted && old.memory.kind !== 'svm') this.forget(old);
    const [stale, changed, returned] = [0, 1, 2].map(() => new ByteMarks(range[0], range[1]));
    const backing = { memory, range, stale, changed, returned, deleted: false };
    this.backings.set(allocation, backing);
    this.backingsAt.add(backing);
    this.addGaps(backing, range);
  }

  deleted(allocation: Allocation): void {
    const backing = this.backings.get(allocation);
    for (const mapping of this.mappings.openOn(allocation)) this.close(mapping, undefined);
    if (!backing) return;
    backing.deleted = true;
    if (backing.memory.kind !== 'svm' && this.retired.push(backing) > MAX_RETIRED)
      this.forget(this.retired.shift()!);
  }

  svmRecycled(allocation: Allocation): void {
    const backing = this.backings.get(allocation);
    if (backing) this.forget(backing);
  }

  mapped(mapping: Mapping, location: Location): void {
    const backing = this.backings.get(mapping.allocation.storage);
    this.mappings.mapped(mapping, location, backing !== undefined);
    const range = [mapping.address, mapping.address + mapping.size];
    if (backing) this.addGaps(backing, subtract(this.takeGaps(backing, range), range));
  }

  /** `location` is the unmap's, if the mapping did not end with its object. */
  close(mapping: Mapping, location: Location | undefined): void {
    const { storage } = mapping.allocation;
    const backing = this.backings.get(storage);
    this.mappings.close(mapping, location);
    if (!backing) return;
    const range = [mapping.address, mapping.address + mapping.size];
    const freed = this.mappings.unmappedIn(range, storage);
    this.addGaps(backing, union(this.takeGaps(backing, range, 1), freed));
    if (!location || !backing.staleBy) return;
    backing.returned.add(intersect(freed, backing.range));
    backing.returnedAt = location;
  }

  /** Judges an access. `asObjectUse` is told of any part that counts as a use of a memory object itself. */
  hostTouched(
    touch: HostTouch,
    ranges: Ranges,
    asObjectUse: (allocation: Allocation, ranges: Ranges) => void,
  ): void {
    this.mappings.touched(touch, ranges);
    for (const [backing, unmapped] of this.partsOf(ranges, touch)) {
      if (backing.memory.kind === 'svm') this.reportUnmappedSvm(backing, touch, unmapped);
      else {
        asObjectUse(backing.memory.allocation, shift(unmapped, -backing.range[0]));
        this.checkArray(backing, touch, unmapped);
      }
    }
  }

  /**
   * A transfer's pointer must be usable when it is passed. `own` is the storage at its other end (HPTR-3).
   * Returns the open mappings that it points into.
   */
  transferEnqueued(
    command: number,
    access: HostTouch,
    ranges: Ranges,
    own: Allocation | undefined,
  ): Mapping[] {
    const touch = { ...access, byTransfer: true };
    const mappings = this.mappings.touched(touch, ranges);
    for (const [backing, unmapped] of this.partsOf(ranges, touch)) {
      if (backing.memory.allocation === own) continue;
      if (backing.memory.kind === 'svm') this.reportUnmappedSvm(backing, touch, unmapped);
      else addTo(this.awaited, command, { backing, touch, ranges: unmapped });
    }
    return mappings;
  }

  transferRan(command: number): void {
    for (const { backing, touch, ranges } of this.awaited.get(command) ?? [])
      this.checkArray(backing, touch, ranges);
    this.awaited.delete(command);
  }

  commandTouched({ command, location, allocation, ranges, writes, synchronizes }: CommandTouch): void {
    const backing = this.backings.get(allocation.storage);
    if (!backing || backing.memory.kind === 'svm') return;
    const addresses = shift(ranges, backing.range[0]);
    const { changedBy } = backing;
    if (synchronizes && changedBy?.kind !== 'free') {
      backing.stale.remove(addresses);
      if (writes) backing.changed.remove(addresses);
      return;
    }
    const lost = backing.changed.within(addresses);
    if (changedBy && lost.length > 0) {
      const freed = changedBy.kind === 'free';
      const what = `${describeBytes(lost, backing.range[0])} of the array behind '${allocation.owner.name}'`;
      this.report({
        kind: freed ? 'use-after-release' : 'host-race',
        rule: freed ? 'LIFE-3' : 'HPTR-2',
        message: freed
          ? `the host frees ${what}, or lets it go out of scope, and ${nameOf(command, location)} uses the buffer afterwards`
          : `${actor(changedBy)} writes ${what} without mapping it, and ${nameOf(command, location)} may work on a copy that was cached before`,
        fix: freed
          ? `keep the array until '${allocation.owner.name}' is released and its commands are complete`
          : `map '${allocation.owner.name}' for writing, store, and unmap it`,
        locations: [changedBy.location, location],
        commands: [command.row],
        label: allocation.owner.name,
        hostTime: changedBy.time,
      });
    }
    if (!writes) return;
    backing.stale.add(addresses);
    backing.returned.remove(addresses);
    backing.staleBy = { command: command.row, name: nameOf(command, location), location };
  }

  /** What each backing has of these bytes. Only a free concerns the mapped parts too. */
  private partsOf(ranges: Ranges, { kind }: HostTouch): [Backing, Ranges][] {
    const parts =
      kind === 'free'
        ? this.backingsAt.near(ranges).map((backing) => ({ backing, range: backing.range }))
        : this.gapsAt.near(ranges);
    if (parts.length === 0) return [];
    const byBacking = new Map<Backing, number[]>();
    for (const { backing, range } of parts) for (const bound of range) addTo(byBacking, backing, bound);
    const shared: [Backing, Ranges][] = [];
    for (const [backing, own] of byBacking) {
      const both = intersect(ranges, own);
      if (both.length > 0) shared.push([backing, both]);
    }
    return shared;
  }

  private checkArray(backing: Backing, touch: HostTouch, ranges: Ranges): void {
    if (touch.kind !== 'read') {
      if (backing.deleted && touch.kind === 'free') return this.forget(backing);
      backing.stale.remove(ranges);
      backing.changed.add(ranges);
      backing.changedBy = touch;
      return;
    }
    const stale = backing.stale.within(ranges);
    if (stale.length === 0) return this.noteLateRead(backing, touch, ranges);
    const { command, name: writer, location } = backing.staleBy!;
    const { name } = backing.memory.allocation.owner;
    this.report({
      kind: 'host-race',
      rule: 'HPTR-2',
      message: `${actor(touch)} reads ${describeBytes(stale, backing.range[0])} of the array behind '${name}' without mapping it, but ${writer} may have written only the device's copy, and even clFinish does not bring that back`,
      fix: `map '${name}' for reading, and read the array once the map is complete`,
      locations: [touch.location, location],
      commands: [command],
      label: name,
      hostTime: touch.time,
    });
  }

  /** No cached copy can make these bytes wrong, so this is no error (AMB-9). */
  private noteLateRead(
    { memory, range, returned, returnedAt, deleted }: Backing,
    touch: HostTouch,
    ranges: Ranges,
  ): void {
    const late = deleted ? [] : returned.within(ranges);
    if (late.length === 0) return;
    this.report({
      kind: 'portability',
      severity: 'note',
      rule: 'MAP-2',
      message: `${actor(touch)} reads ${describeBytes(late, range[0])} of the array behind '${memory.allocation.owner.name}' after the unmap at ${place(returnedAt!)} gave it back to the driver`,
      fix: 'read the array before enqueuing the unmap',
      locations: [touch.location, returnedAt!],
      commands: [],
      hostTime: touch.time,
    });
  }

  private reportUnmappedSvm({ memory, range, deleted }: Backing, touch: HostTouch, ranges: Ranges): void {
    const subject = `${actor(touch)} ${touch.kind}s ${describeBytes(ranges, range[0])} of the coarse-grained SVM '${memory.allocation.owner.name}'`;
    this.report({
      kind: deleted ? 'use-after-release' : 'mapped-access',
      rule: deleted ? 'SVM-4' : 'SVM-1',
      message: `${subject} ${deleted ? 'after it was freed' : 'while that is not mapped'}`,
      fix: deleted
        ? 'finish with the pointer before freeing it'
        : 'use it only between clEnqueueSVMMap and clEnqueueSVMUnmap, or copy with clEnqueueSVMMemcpy',
      locations: [touch.location],
      commands: [],
      hostTime: touch.time,
    });
  }

  private addGaps(backing: Backing, ranges: Ranges): void {
    for (let i = 0; i < ranges.length; i += 2) {
      this.gapsAt.add({ backing, range: ranges.slice(i, i + 2) });
      this.host.watch(ranges[i], ranges[i + 1] - ranges[i], 'all', 1);
    }
  }

  /** Removes the backing's gaps that come within `margin` of `near`, and returns their bytes. */
  private takeGaps(backing: Backing, near: Ranges, margin: number = 0): Ranges {
    const gaps = this.gapsAt.near(near, margin).filter((gap) => gap.backing === backing);
    for (const gap of gaps) {
      this.gapsAt.delete(gap);
      this.host.watch(gap.range[0], gap.range[1] - gap.range[0], 'all', -1);
    }
    return gaps.flatMap(({ range }) => range);
  }

  private forget(backing: Backing): void {
    this.takeGaps(backing, backing.range);
    this.backingsAt.delete(backing);
    this.backings.delete(backing.memory.allocation);
  }
}
