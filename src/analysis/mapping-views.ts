// The pointer that a map returns may be used only within its range, as its flags allow, and until the unmap (MAP-2).

import type { Allocation, DeviceMemory } from '../machine/machine.ts';
import type { HostMemory } from '../runtime/host.ts';
import type { Mapping } from '../runtime/listener.ts';
import { place, type Location } from '../trace/location.ts';
import { RangeIndex } from '../trace/range-index.ts';
import { normalize, subtract, type Ranges } from '../trace/ranges.ts';
import type { Draft } from './finding-list.ts';
import { actor, type HostTouch } from './host-touch.ts';

interface View {
  mapping: Mapping;
  /** With the guard bytes. */
  range: Ranges;
  location: Location;
  /** It is the host's own array, and no copy. */
  inPlace: boolean;
  /** Unmapped, or its object is deleted. */
  isClosed?: boolean;
  unmappedAt?: Location;
  /** By line, stores into the array behind a read mapping. They are judged when it closes. */
  stores?: Map<Location, Draft>;
}

export class MappingViews {
  private readonly views = new Map<Mapping, View>();
  private readonly open = new Map<Allocation, Set<Mapping>>();
  private readonly viewsAt = new RangeIndex<View>();

  constructor(
    private readonly host: HostMemory,
    private readonly device: Pick<DeviceMemory, 'read'>,
    private readonly report: (draft: Draft) => void,
  ) {}

  get isEmpty(): boolean {
    return this.views.size === 0;
  }

  openOn(allocation: Allocation): Iterable<Mapping> {
    return this.open.get(allocation) ?? [];
  }

  mapped(mapping: Mapping, location: Location, inPlace: boolean): void {
    const { allocation, address, size, guardBytes } = mapping;
    const view = { mapping, location, inPlace, range: [address - guardBytes, address + size + guardBytes] };
    this.views.set(mapping, view);
    this.viewsAt.add(view);
    this.open.set(allocation, (this.open.get(allocation) ?? new Set<Mapping>()).add(mapping));
    this.watchView(view, 1);
  }

  /** `location` is the unmap's, if the mapping did not end with its object. */
  close(mapping: Mapping, location: Location | undefined): void {
    const view = this.views.get(mapping)!;
    this.watchView(view, -1);
    this.judgeStores(view);
    view.isClosed = true;
    view.unmappedAt = location;
    this.open.get(mapping.allocation)!.delete(mapping);
    if (view.inPlace) this.drop(view);
    else this.watchView(view, 1);
  }

  /** The parts of `range` that no mapping of the storage shows. */
  unmappedIn(range: Ranges, storage: Allocation): Ranges {
    const others = this.viewsAt.near(range).filter(({ mapping }) => mapping.allocation.storage === storage);
    return subtract(range, normalize(others.flatMap((other) => other.range)));
  }

  /** Judges an access, and returns the open mappings that it is to. */
  touched(touch: HostTouch, ranges: Ranges): Mapping[] {
    const views = this.viewsAt.near(ranges);
    for (const view of views) this.checkView(view, touch, ranges);
    return views.filter(({ isClosed }) => !isClosed).map(({ mapping }) => mapping);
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
    if (view.inPlace) (view.stores ??= new Map()).set(touch.location, draft);
    else this.report(draft);
  }

  /** A mapping of the host's own array is often copied "out" to that array, as `cl::copy` does, which loses nothing. */
  private judgeStores({ stores, mapping: { allocation, offset, size, address } }: View): void {
    if (!stores) return;
    const mapped = this.device.read(allocation.storage, allocation.origin + offset, size);
    if (this.host.read(address, size).every((byte, i) => byte === mapped[i])) return;
    for (const store of stores.values()) this.report(store);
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
}
