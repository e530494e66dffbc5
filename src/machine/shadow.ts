// What one launch has done to one allocation, in pages that are made when they are first touched.
//
// Emitted code marks each granule that it touches. Harvesting turns the marks into byte ranges, and only then do
// written bytes count as defined. Each launch has its own shadows, so launches can take turns freely.

import type { AccessKind, AccessSite, Region } from '../compiler/kernel.ts';
import { CELL, MARK, OWNER, PAGE, TAG, VIEW } from '../compiler/layout.ts';
import { TRUST } from '../compiler/patterns.ts';
import { type Ranges, union } from '../trace/ranges.ts';
import type { Heap } from './heap.ts';
import type { Touch } from './machine.ts';
import type { Extent, User } from './memory.ts';

const KINDS = Object.keys(PAGE.planes) as AccessKind[];
const PLAIN_KINDS = KINDS.slice(0, 2);
const EVERY_BYTE = 0x0101_0101;
const RECENT_TOUCHES = 256;
const RECENT_RANGES = 16;
const MOST_PAGES_AHEAD = 64;

/** Room for the ranges that a scan finds. */
const bounds: number[] = [];

/**
 * Adds to the `count` bounds so far the granules at which a plane's marks begin or end, and yields the new count.
 * A range that reaches the end of the page is closed there.
 */
function findBounds({ bytes, words }: Heap, plane: number, first: number, count: number): number {
  let isOpen = false;
  // Four more of the last mark, which change nothing.
  let same = 0;
  for (let i = 0; i < PAGE.granules; i += 4) {
    if (words[(plane + i) >> 2] === same) continue;
    for (let k = i; k < i + 4; k++) {
      if (isOpen === (bytes[plane + k] !== 0 && bytes[plane + k] !== MARK.undefined)) continue;
      if (count && bounds[count - 1] === first + k) count--;
      else bounds[count++] = first + k;
      isOpen = !isOpen;
    }
    same = Math.imul(bytes[plane + i + 3], EVERY_BYTE);
  }
  if (isOpen) bounds[count++] = first + PAGE.granules;
  return count;
}

export class Shadow implements User {
  readonly table: number;
  /** With TRUST.flat: where all the pages lie, in order. */
  readonly plane: number = 0;
  readonly cells: Region['cells'];
  /** Its pages have only their first plane. */
  private readonly onlyReads: boolean;
  /** The addresses of the views that lead here. */
  readonly views: number[] = [];
  private readonly touches: Touch[] = [];
  /** A write of an undefined value, whose mark does not tell its line. */
  undefinedWrite: AccessSite | null = null;
  private readonly tableSize: number;
  private readonly pageSize: number;
  /** The numbers of the pages that are in the table. */
  private readonly installed: number[] = [];
  /** Pages that were harvested, and are kept for their cells. */
  private harvested: Map<number, number> | null = null;

  constructor(
    private readonly heap: Heap,
    readonly extent: Extent,
    readonly region: Region,
    trust: number,
    readonly launch: object,
  ) {
    this.cells = trust & TRUST.apart ? 'none' : region.cells;
    this.onlyReads = (trust & TRUST.defined) !== 0 && !region.written && !region.atomics;
    this.pageSize = this.onlyReads ? PAGE.granules : PAGE.sizes[this.cells];
    const size = (this.tableSize = 4 * ((extent.size >> (region.shift + PAGE.shift)) + 1));
    const { spareTables } = extent;
    let spare = spareTables.length - 1;
    while (spare >= 0 && spareTables[spare].size !== size) spare--;
    if (spare >= 0) {
      this.table = spareTables[spare].address;
      spareTables[spare] = spareTables[spareTables.length - 1];
      spareTables.pop();
    } else {
      this.table = heap.allocate(size);
      heap.bytes.fill(0, this.table, this.table + size);
    }
    extent.users.push(this);
    if (!(trust & TRUST.flat)) return;
    const pages = size / 4;
    this.plane = heap.allocate(pages * PAGE.granules);
    heap.bytes.fill(0, this.plane, this.plane + pages * PAGE.granules);
    for (let number = 0; number < pages; number++) {
      heap.words[(this.table >> 2) + number] = this.plane + number * PAGE.granules;
      this.installed.push(number);
    }
  }

  /** The page that holds a granule. */
  pageOf(granule: number): number {
    const number = granule >> PAGE.shift;
    return this.pageAt(number) || this.installFrom(number);
  }

  private pageAt(number: number): number {
    return this.heap.words[(this.table >> 2) + number];
  }

  /** A sweep through the buffer gets several pages at once, since each miss is a call out of emitted code. */
  private installFrom(number: number): number {
    const sweeps = number >= 2 && this.pageAt(number - 1) && this.pageAt(number - 2);
    const end = sweeps
      ? Math.min(number + Math.min(this.installed.length, MOST_PAGES_AHEAD), this.tableSize / 4)
      : 0;
    const page = this.install(number);
    for (let next = number + 1; next < end && !this.pageAt(next); next++) this.install(next);
    return page;
  }

  cellOf(granule: number): number {
    const index = granule % PAGE.granules;
    const within =
      this.cells === 'owners' ? PAGE.owners + index * OWNER.size : PAGE.cells + index * CELL.size;
    return this.pageOf(granule) + within;
  }

  /** Where a granule's mark for a kind of access lies. */
  markAt(granule: number, kind: AccessKind): number {
    return this.pageOf(granule) + PAGE.planes[kind] + (granule % PAGE.granules);
  }

  private install(number: number): number {
    const { heap, extent } = this;
    const kept = this.harvested?.get(number);
    const page = kept ?? heap.take(this.pageSize);
    if (kept) this.harvested!.delete(number);
    heap.words[(this.table >> 2) + number] = page;
    this.installed.push(number);
    // Owners mean nothing without their marks. Harvesting those twice does no harm.
    if (kept && this.cells === 'owners') return page;
    heap.bytes.fill(0, page, page + (kept ? PAGE.cells : this.pageSize));
    if (this.onlyReads) return page;
    const first = number << PAGE.shift;
    if (!extent.settled(this).covers(this.byteOf(first), this.byteOf(first + PAGE.granules))) {
      // Most such pages are only written, so which granules are defined is found out when one is read.
      heap.bytes.fill(MARK.undefined, page + PAGE.planes.write, page + PAGE.planes.write + PAGE.granules);
    }
    return page;
  }

  /** Where a granule starts in the storage. */
  byteOf(granule: number): number {
    return this.extent.origin + Math.min(granule << this.region.shift, this.extent.size);
  }

  /** Whether the storage's definedness, rather than a write of this launch, has the last word on a granule. */
  isDoubtful(granule: number): boolean {
    if (this.onlyReads) return false;
    const at = this.markAt(granule, 'write');
    return this.heap.bytes[at] >= MARK.undefined;
  }

  /** If a doubted granule turns out to be defined, lifts the doubt from all such granules of its page. */
  refineFrom(granule: number): void {
    const isCleared = (each: number, at: number): boolean =>
      this.heap.bytes[at] === MARK.undefined &&
      this.extent.defined.covers(this.byteOf(each), this.byteOf(each + 1));
    if (!isCleared(granule, this.markAt(granule, 'write'))) return;
    const first = granule - (granule % PAGE.granules);
    const marks = this.markAt(first, 'write');
    for (let i = 0; i < PAGE.granules; i++)
      if (isCleared(first + i, marks + i)) this.heap.bytes[marks + i] = 0;
  }

  settle(): void {
    if (this.region.written) this.harvest(-1);
  }

  revoke(): void {
    for (const view of this.views) this.heap.bytes.fill(0, view + VIEW.readable, view + VIEW.writable + 4);
  }

  /** Books the marks so far to a group, or to -1 for the whole launch, and takes their pages out of the table. */
  harvest(group: number, keepsCells = this.cells !== 'none'): void {
    const { heap, installed } = this;
    if (!installed.length) return;
    if (installed.length > 1) installed.sort((a, b) => a - b);
    for (const kind of this.region.atomics ? KINDS : PLAIN_KINDS) {
      if (this.region.accesses.some((site) => site.kind === kind)) this.scan(kind, group);
    }
    for (let number = installed.pop(); number !== undefined; number = installed.pop()) {
      const entry = (this.table >> 2) + number;
      if (keepsCells) (this.harvested ??= new Map()).set(number, heap.words[entry]);
      else if (!this.plane) heap.give(heap.words[entry], this.pageSize);
      heap.words[entry] = 0;
    }
  }

  private scan(kind: AccessKind, group: number): void {
    const { heap, installed, extent } = this;
    const plane = PAGE.planes[kind];
    let count = 0;
    for (let i = 0; i < installed.length; i++)
      count = findBounds(heap, this.pageAt(installed[i]) + plane, installed[i] << PAGE.shift, count);
    if (!count) return;
    const firstMark = heap.bytes[this.markAt(bounds[0], kind)];
    const byMark = kind.endsWith('write') && (extent.storage.observer || this.undefinedWrite);
    for (let i = 0; byMark && i < count; i += 2) this.tellWrites(kind, bounds[i], bounds[i + 1]);
    for (let i = 0; i < count; i++) bounds[i] = this.byteOf(bounds[i]);
    for (let i = 0; kind === 'write' && !byMark && !extent.defined.complete && i < count; i += 2)
      extent.defined.set(bounds[i], bounds[i + 1], true);
    this.book(kind, group, this.keep(count), firstMark);
  }

  /** Takes the written granules one line at a time. */
  private tellWrites(kind: AccessKind, first: number, end: number): void {
    const { defined, storage } = this.extent;
    const markOf = (granule: number): number =>
      this.heap.bytes[this.pageAt(granule >> PAGE.shift) + PAGE.planes[kind] + (granule % PAGE.granules)];
    for (let from = first, to = first; from < end; from = to) {
      const mark = markOf(from);
      while (to < end && markOf(to) === mark) to++;
      if (kind === 'write' && mark !== MARK.writtenUndefined)
        defined.set(this.byteOf(from), this.byteOf(to), true);
      storage.observer?.(this.byteOf(from), this.byteOf(to), this.siteOf(kind, mark).location);
    }
  }

  /**
   * Ranges are kept to the end of the run. A kernel that updates one member of each struct leaves as many as it has
   * work-items, and the same ones at each launch, so equal sets are shared.
   */
  private keep(count: number): Ranges {
    if (count === 2) return [bounds[0], bounds[1]];
    const { recentRanges } = this.extent;
    for (const ranges of recentRanges) {
      if (ranges.length !== count) continue;
      let alike = 0;
      while (alike < count && ranges[alike] === bounds[alike]) alike++;
      if (alike === count) return ranges;
    }
    if (recentRanges.unshift(bounds.slice(0, count)) > RECENT_RANGES) recentRanges.pop();
    return recentRanges[0];
  }

  /** An access that leaves this mark. */
  siteOf(kind: AccessKind, mark: number): AccessSite {
    return (
      this.region.accesses.find((site) => site.kind === kind && site.mark === mark) ?? this.undefinedWrite!
    );
  }

  private book(kind: AccessKind, group: number, ranges: Ranges, mark: number): void {
    // A group's slices come close together, so its touch is among the last few if it has one.
    for (let i = Math.max(0, this.touches.length - RECENT_TOUCHES); i < this.touches.length; i++) {
      const earlier = this.touches[i];
      if (earlier.kind !== kind || earlier.group !== group) continue;
      earlier.ranges = union(earlier.ranges, ranges);
      return;
    }
    const { accesses } = this.region;
    const site = this.siteOf(kind, mark);
    const alike = accesses.every((each) => each.kind !== kind || (each.tag === site.tag && !each.scope));
    const narrowScope = accesses.every((each) => each.kind !== kind || each.scope === 'narrow');
    const commutes = kind === 'atomic-write' && alike && site.tag !== TAG.ordered ? site.tag : 0;
    this.touches.push({
      allocation: this.extent,
      kind,
      ranges,
      location: site.location,
      group,
      commutes,
      narrowScope,
    });
  }

  close(touches: Touch[]): void {
    const { heap, extent } = this;
    this.harvest(-1, false);
    if (this.harvested) for (const page of this.harvested.values()) heap.give(page, this.pageSize);
    for (let i = 0; i < this.touches.length; i++) touches.push(this.touches[i]);
    if (this.plane) heap.free(this.plane, (this.tableSize / 4) * PAGE.granules);
    extent.release(this);
    if (extent.freed) heap.free(this.table, this.tableSize);
    else extent.spareTables.push({ address: this.table, size: this.tableSize });
  }
}
