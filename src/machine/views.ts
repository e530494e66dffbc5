// The objects that a launch's pointers can lead to, each beside the VIEW that emitted code reads.

import type { KernelTables, MemoryObject, Region } from '../compiler/kernel.ts';
import { CELL, GROUP, VIEW } from '../compiler/layout.ts';
import { TRUST } from '../compiler/patterns.ts';
import { alignUp } from '../compiler/types.ts';
import type { Element, Space } from './fault.ts';
import type { Heap } from './heap.ts';
import type { ImageLayout, Touch } from './machine.ts';
import type { Extent, GlobalMemory } from './memory.ts';
import type { Placed } from './placed.ts';
import { Shadow } from './shadow.ts';

/** A larger GROUP goes back to the heap at once, for other kernels to use. */
const LARGEST_SPARE = 2 ** 16;

export class View {
  size = 0;
  /** As VIEW.data and VIEW.shadow. */
  data = 0;
  cells = 0;
  /** As the program sees it, unsigned. */
  address = 0;
  extent: Extent | null = null;
  shadow: Shadow | null = null;
  image: ImageLayout | null = null;
  /** TRUST flags. */
  trust = 0;

  constructor(
    /** Where its VIEW lies. */
    readonly handle: number,
    /** Null for memory that only a stored pointer leads to. */
    readonly name: string | null,
    readonly space: Space,
    readonly region: Region,
    private readonly strides: number[] = [],
  ) {}

  element(offset: number, accessSize: number): Element {
    const object = this.extent?.owner.name ?? null;
    const { name, space, size: objectSize, image } = this;
    const strides = image ? [image.rowPitch, image.elementSize] : this.strides;
    return { name: name ?? object!, object, space, offset, accessSize, objectSize, strides };
  }
}

/** One launch's block of the heap, with its views. It serves launch after launch of one kernel. */
export class Views {
  readonly block: number;
  readonly own: View[];
  shadows: Shadow[] = [];
  placed: Placed[] = [];
  /** Where local memory and its cells end in a GROUP, and where the cells begin. */
  localEnd: number = GROUP.size;
  localCells: number = GROUP.size;
  readonly locals: View[];
  /** Stands for the launch among the users of an allocation. */
  private launch: object = this;
  /** The GROUP that ended last, since the next to start needs the same. */
  private spareBlock = 0;
  private blockSize = 0;
  private readonly foreign = new Map<Extent | number, View>();

  constructor(
    private readonly heap: Heap,
    private readonly memory: GlobalMemory,
    private readonly tables: KernelTables,
  ) {
    const size = tables.views + tables.objects.length * VIEW.size;
    this.block = heap.allocate(size);
    heap.bytes.fill(0, this.block, this.block + size);
    this.own = tables.objects.map((object) => this.viewOf(object));
    this.locals = this.own.filter(({ space }) => space === 'local');
  }

  private viewOf({ index, name, space, region, size, strides, known }: MemoryObject): View {
    const view = new View(this.block + this.tables.views + index * VIEW.size, name, space, region, strides);
    for (const [offset, value] of known) this.put(view, offset, value);
    view.size = size ?? 0;
    view.data = known.get(VIEW.data) ?? 0;
    view.address = known.get(VIEW.address) ?? 0;
    return view;
  }

  private put(view: View, field: number, value: number): void {
    this.heap.words[(view.handle + field) >> 2] = value;
  }

  /** Null for a null pointer, and for one that leads to no object. */
  at(handle: number): View | null {
    const index = (handle - this.block - this.tables.views) / VIEW.size;
    const view = index >= 0 && index < this.own.length ? this.own[index] : this.foreign.get(handle);
    return view && view.address !== 0 ? view : null;
  }

  bind(view: View, extent: Extent | null): void {
    const { region } = view;
    view.extent = extent;
    view.shadow = null;
    view.size = extent?.size ?? 0;
    view.data = extent?.data ?? 0;
    view.address = extent?.address ?? 0;
    const usable = extent !== null && !extent.gone;

    const granules = usable ? extent.size >> region.shift : 0;
    // An atomic is tested against `writable` alone, so one on a write-only buffer must come to the machine.
    const writable = extent?.access === 'read-write' || (extent?.access === 'write-only' && !region.atomics);
    this.put(view, VIEW.data, view.data);
    this.put(view, VIEW.readable, extent?.access === 'write-only' ? 0 : granules);
    this.put(view, VIEW.writable, writable ? granules : 0);

    this.put(view, VIEW.address, view.address);
    this.put(view, VIEW.bytes, view.size);
  }

  bindImage(view: View, extent: Extent, image: ImageLayout): void {
    this.bind(view, extent);
    view.image = image;
    const { channelOrder, channelType, width, height, depth, arraySize, elementSize, rowPitch, slicePitch } =
      image;
    const fields = [
      channelOrder,
      channelType,
      width,
      height,
      depth,
      arraySize,
      elementSize,
      rowPitch,
      slicePitch,
    ];
    this.heap.words.set(fields, (view.handle + VIEW.image) >> 2);
  }

  /** Once the views are bound and have their trust. */
  shade(launch: object): void {
    this.launch = launch;
    for (let i = 0; i < this.own.length; i++) if (this.own[i].extent) this.giveShadow(this.own[i]);
  }

  private giveShadow(view: View): void {
    const { region, trust } = view;
    const extent = view.extent!;
    view.shadow = null;
    if (extent.gone || region.kind === 'table' || !region.accesses.length || trust & TRUST.placed) return;
    for (let i = 0; i < this.shadows.length; i++)
      if (this.shadows[i].extent === extent && this.shadows[i].region === region)
        view.shadow = this.shadows[i];
    if (!view.shadow) {
      view.shadow = new Shadow(this.heap, extent, region, trust, this.launch);
      this.shadows.push(view.shadow);
    }
    view.shadow.views.push(view.handle);
    this.put(view, VIEW.shadow, view.shadow.plane || view.shadow.table);
  }

  /** No access through the view may pass the inline check any more. */
  forbid(view: View): void {
    this.put(view, VIEW.readable, 0);
    this.put(view, VIEW.writable, 0);
  }

  /** Once the `local` arguments have their sizes. */
  layOutLocalMemory(): void {
    let end: number = GROUP.size;
    for (const view of this.locals) {
      this.put(view, VIEW.data, (view.data = end));
      end += alignUp(view.size, CELL.size);
    }
    this.localCells = end;
    for (const view of this.locals) {
      const granules = view.size >> view.region.shift;
      this.put(view, VIEW.shadow, (view.cells = end));
      this.put(view, VIEW.readable, granules);
      this.put(view, VIEW.writable, granules);
      this.put(view, VIEW.bytes, view.size);
      end += (granules + 1) * CELL.size;
    }
    this.localEnd = end;
  }

  /** Room for a GROUP of so many work-items, with its local memory and records. All of one launch are equally large. */
  takeGroupBlock(items: number): number {
    const { heap, tables, spareBlock } = this;
    const needed = this.localEnd + (items - 1) * tables.recordStride + tables.recordBytes;
    const size = needed > 2 ** 24 ? needed : 1 << (32 - Math.clz32(needed - 1));
    this.spareBlock = 0;
    if (spareBlock && size === this.blockSize) return spareBlock;
    if (spareBlock) heap.give(spareBlock, this.blockSize);
    return heap.take((this.blockSize = size));
  }

  giveGroupBlock(block: number): void {
    if (this.spareBlock || this.blockSize > LARGEST_SPARE) this.heap.give(block, this.blockSize);
    else this.spareBlock = block;
  }

  /** The view, among those that `accepts`, of the object that an address lies in or just past. */
  find(address: number, accepts: (view: View) => boolean): View | null {
    const holds = (view: View, slack: number): boolean =>
      view.address !== 0 &&
      address >= view.address &&
      address < view.address + view.size + slack &&
      accepts(view);
    const inside = this.own.find((view) => holds(view, 0));
    if (inside) return inside;
    const extent = this.memory.find(address);
    const end = extent && address === extent.address + extent.size;
    const past = end || !extent ? this.own.find((view) => holds(view, 1)) : undefined;
    const view = past ?? (extent && this.foreignView(extent));
    return view && accepts(view) ? view : null;
  }

  private foreignView(extent: Extent): View {
    let view = this.foreign.get(extent);
    if (view) return view;
    view = new View(this.heap.take(VIEW.size), null, 'global', this.tables.foreign!);
    this.put(view, VIEW.looseBits, 0);
    this.bind(view, extent);
    this.giveShadow(view);
    this.foreign.set(extent, view).set(view.handle, view);
    return view;
  }

  /** Ends a launch, and yields what it touched. */
  close(): Touch[] {
    const { placed, shadows } = this;
    const touches: Touch[] = [];
    for (let i = 0; i < placed.length; i++) placed[i].close(touches);
    for (let i = 0; i < shadows.length; i++) shadows[i].close(touches);
    if (placed.length) this.placed = [];
    if (shadows.length) this.shadows = [];
    if (this.foreign.size) {
      for (const key of this.foreign.keys()) if (typeof key === 'number') this.heap.give(key, VIEW.size);
      this.foreign.clear();
    }
    return touches;
  }
}
