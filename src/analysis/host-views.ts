// Host memory that stands for a memory object: mappings, CL_MEM_USE_HOST_PTR arrays and SVM. The host may use
// it only at certain times, and these follow from its own program order, so they are judged as it runs.

import type { Allocation, DeviceMemory } from '../machine/machine.ts';
import type { Command } from '../runtime/command.ts';
import type { HostAccessKind, HostMemory } from '../runtime/host.ts';
import type { Mapping, MemoryObject } from '../runtime/listener.ts';
import { place, type Location } from '../trace/location.ts';
import { addTo } from '../trace/multimap.ts';
import { RangeIndex } from '../trace/range-index.ts';
import { intersect, normalize, shift, subtract, union, type Ranges } from '../trace/ranges.ts';
import { ByteMarks } from './byte-marks.ts';
import type { Draft } from './finding-list.ts';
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

interface View {
  mapping: Mapping;
  /** With the guard bytes. */
  range: Ranges;
  location: Location;
  /** Unmapped, or its object is deleted. */
  isClosed?: boolean;
  unmappedAt?: Location;
  /** By line, stores into the array behind a read mapping. They are judged when it closes. */
  stores?: Map<Location, Draft>;
}

export interface HostTouch {
  kind: HostAccessKind;
  location: Location;
  time: number;
  /** The host has a read or write command make the access. */
  byTransfer?: boolean;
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

const actor = ({ byTransfer }: HostTouch): string => (byTransfer ? 'this transfer' : 'the host');

function nameOf({ kind, work }: Command, location: Location): string {
  return `${work?.kind === 'kernel' ? `kernel '${work.invocation.kernel.name}'` : `the ${kind}`} (${place(location)})`;
}

export class HostViews {
  private readonly backings = new Map<Allocation, Backing>();
  private readonly retired: Backing[] = [];
  private readonly views = new Map<Mapping, View>();
  private readonly openViews = new Map<Allocation, Set<View>>();
  private readonly backingsAt = new RangeIndex<Backing>();
  private readonly gapsAt = new RangeIndex<Gap>();
  private readonly viewsAt = new RangeIndex<View>();
  /** By transfer that has yet to run: the unmapped parts of other buffers' arrays that it will touch. */
  private readonly awaited = new Map<number, { backing: Backing; touch: HostTouch; ranges: Ranges }[]>();

  constructor(
    private readonly host: HostMemory,
    private readonly device: Pick<DeviceMemory, 'read'>,
    private readonly report: (draft: Draft) => void,
  ) {}

  get isEmpty(): boolean {
    return this.views.size === 0 && this.backings.size === 0 && this.awaited.size === 0;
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
    for (const { mapping } of this.openViews.get(allocation) ?? []) this.close(mapping, undefined);
    this.openViews.delete(allocation);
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
    const { allocation, address, size, guardBytes } = mapping;
    const view = { mapping, location, range: [address - guardBytes, address + size + guardBytes] };
    this.views.set(mapping, view);
    this.viewsAt.add(view);
    this.openViews.set(allocation, (this.openViews.get(allocation) ?? new Set<View>()).add(view));
    this.watchView(view, 1);
    const backing = this.backings.get(allocation.storage);
    if (backing) this.addGaps(backing, subtract(this.takeGaps(backing, view.range), view.range));
  }

  /** `location` is the unmap's, if the mapping did not end with its object. */
  close(mapping: Mapping, location: Location | undefined): void {
    const view = this.views.get(mapping)!;
    const backing = this.backings.get(mapping.allocation.storage);
    this.watchView(view, -1);
    this.judgeStores(view);
    view.isClosed = true;
    view.unmappedAt = location;
    this.openViews.get(mapping.allocation)!.delete(view);
    if (!backing) return this.watchView(view, 1);
    this.drop(view);
    const others = this.viewsAt
      .near(view.range)
      .filter((other) => other.mapping.allocation.storage === mapping.allocation.storage);
    const freed = subtract(view.range, normalize(others.flatMap(({ range }) => range)));
    this.addGaps(backing, union(this.takeGaps(backing, view.range, 1), freed));
    if (!location || !backing.staleBy) return;
    backing.returned.add(intersect(freed, backing.range));
    backing.returnedAt = location;
  }

  /** The host's memory is gone, so stores into a mapping that was never closed are taken to have changed it. */
  finish(): void {
    for (const { stores } of this.views.values()) stores?.forEach((store) => this.report(store));
  }

  recycled(mapping: Mapping): void {
    const view = this.views.get(mapping);
    if (!view) return;
    this.watchView(view, -1);
    this.drop(view);
  }

  /** Judges an access. `asObjectUse` is told of any part that counts as a use of a memory object itself. */
  hostTouched(
    touch: HostTouch,
    ranges: Ranges,
    asObjectUse: (allocation: Allocation, ranges: Ranges) => void,
  ): void {
    for (const view of this.viewsAt.near(ranges)) this.checkView(view, touch, ranges);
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
    const views = this.viewsAt.near(ranges);
    for (const view of views) this.checkView(view, touch, ranges);
    for (const [backing, unmapped] of this.partsOf(ranges, touch)) {
      if (backing.memory.allocation === own) continue;
      if (backing.memory.kind === 'svm') this.reportUnmappedSvm(backing, touch, unmapped);
      else addTo(this.awaited, command, { backing, touch, ranges: unmapped });
    }
    return views.filter(({ isClosed }) => !isClosed).map(({ mapping }) => mapping);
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

  private checkView(view: View, touch: HostTouch, ranges: Ranges): void {
    const { mapping, range, location, isClosed, unmappedAt } = view;
    const { guardBytes, allocation } = mapping;
    const end = ranges[ranges.length - 1];
    const subject = `${actor(touch)} ${touch.kind}s the mapping of '${allocation.owner.name}' (${place(location)})`;
    let problem: Pick<Draft, 'message' | 'fix'> & Partial<Draft>;
    if (unmappedAt) {
      const message = `${subject} after its unmap was enqueued at ${place(unmappedAt)}`;
      problem = { message, fix: 'finish with the pointer before enqueuing the unmap' };
    } else if (isClosed) {
      const message = `${subject} after the last release of that object`;
      const fix = 'finish with the pointer and unmap it before the release';
      problem = { kind: 'use-after-release', rule: 'LIFE-2', message, fix };
    } else if (guardBytes > 0 && (ranges[0] < range[0] + guardBytes || end > range[1] - guardBytes)) {
      problem = {
        message: `${subject} outside the ${mapping.size} bytes that are mapped`,
        fix: 'map the whole range that is used',
      };
    } else if (touch.byTransfer) {
      // Programs read into a read mapping to get pinned memory, and do not care what its buffer holds.
      return;
    } else if (touch.kind === 'write' && !mapping.writes) {
      problem = {
        message: `${subject}, which is only for reading, so the store may be lost`,
        fix: 'map it with CL_MAP_WRITE',
      };
    } else return;
    const draft: Draft = {
      kind: 'mapped-access',
      rule: 'MAP-2',
      ...problem,
      locations: [touch.location, unmappedAt ?? location],
      commands: [mapping.map.row],
      hostTime: touch.time,
    };
    if (this.backings.has(allocation.storage)) (view.stores ??= new Map()).set(touch.location, draft);
    else this.report(draft);
  }

  /** A mapping of the host's own array is often copied "out" to that array, as `cl::copy` does, which loses nothing. */
  private judgeStores({ stores, mapping: { allocation, offset, size, address } }: View): void {
    if (!stores) return;
    const mapped = this.device.read(allocation.storage, allocation.origin + offset, size);
    if (this.host.read(address, size).every((byte, i) => byte === mapped[i])) return;
    for (const store of stores.values()) this.report(store);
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

  private watchView({ mapping, isClosed }: View, change: 1 | -1): void {
    const { address, size, guardBytes, writes } = mapping;
    if (isClosed || !writes) this.host.watch(address, size, isClosed ? 'all' : 'writes', change);
    if (guardBytes === 0) return;
    this.host.watch(address - guardBytes, guardBytes, 'all', change);
    this.host.watch(address + size, guardBytes, 'all', change);
  }

  private drop(view: View): void {
    this.views.delete(view.mapping);
    this.viewsAt.delete(view);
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
