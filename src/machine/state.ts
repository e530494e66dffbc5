// The state of a running launch and of its work-groups, which the checks and the built-ins share.

import type { CompiledKernel } from '../compiler/kernel.ts';
import { CONTROL, GROUP, ITEM, OWNER, RECORD, STAMP } from '../compiler/layout.ts';
import type { FunctionDefinition } from '../compiler/tree.ts';
import { LimitExceeded } from '../spec/limits.ts';
import type { Location } from '../trace/location.ts';
import { formatCount } from '../trace/query/units.ts';
import type { FaultDetail, WorkItemId } from './fault.ts';
import type { FaultLog } from './fault-log.ts';
import type { Heap } from './heap.ts';
import type { GroupWatcher, Invocation, KernelArgument, LaunchOptions, NDRange, Triple } from './machine.ts';
import type { Ordering } from './ordering.ts';
import type { StoredPointers } from './stored-pointers.ts';
import type { Masks, Provenance } from './taints.ts';
import type { Use } from './touch-checks.ts';
import type { Views } from './views.ts';

/** The memories that work-items share, as indices. Each has its own fence flag and happens-before (WG-3, RACE-3). */
export const LOCAL = 0;
export const GLOBAL = 1;
export const IMAGE = 2;
export type SharedSpace = typeof LOCAL | typeof GLOBAL | typeof IMAGE;

/** The accesses to one granule, once they no longer fit in its cell. */
export interface History {
  writerTime: number;
  writerWho: number;
  /** Stamps as pairs of words. `reach` is how far the scope of an atomic goes. */
  sharers: { tag: number; reach: number; stamps: number[] }[];
}

/** The last change of an atomic object that some loop may wait on: who made it, and the two words that it replaced. */
export interface Change {
  low: number;
  high: number;
  group: number;
  item: number;
  time: number;
}

export interface LaunchState {
  readonly heap: Heap;
  readonly kernel: CompiledKernel;
  readonly faults: FaultLog;
  readonly views: Views;
  readonly range: NDRange & { local: Triple };
  readonly options: LaunchOptions;
  readonly groupCounts: Triple;
  /** How many work-items a full group has. */
  readonly groupVolume: number;
  /** How many times each group has for its stamps. */
  readonly timeSpan: number;
  readonly ordering: Ordering | null;
  readonly debug: boolean;
  /** By cell. */
  histories: Map<number, History> | null;
  /** By real address. */
  changes: Map<number, Change> | null;
  orderSensitive: Location | null;
  /** No fault has been reported. */
  faultless: boolean;
  /** Where `capture_event_profiling_info` is to store. */
  profiles: Use[] | null;
  /** The last read that found undefined bytes. */
  lastUndefined: Provenance | null;
  readonly pointers: StoredPointers;
  itemTable(shape: Triple): number;
  bindBlock(block: FunctionDefinition, args: KernelArgument[]): Invocation;
}

/** A group's first time stands for "before everything", so that a finished async copy can be dated to it. */
const FIRST_TICK = 2;

export function groupIdOf({ groupCounts }: Pick<LaunchState, 'groupCounts'>, group: number): Triple {
  const across = groupCounts[0];
  const down = groupCounts[1];
  return [group % across, Math.floor(group / across) % down, Math.floor(group / (across * down))];
}

/** The last group of a dimension may be smaller than the others. */
function shapeOf({ range: { global, local } }: LaunchState, id: Triple): Triple {
  return [
    Math.min(local[0], global[0] - id[0] * local[0]),
    Math.min(local[1], global[1] - id[1] * local[1]),
    Math.min(local[2], global[2] - id[2] * local[2]),
  ];
}

export function workItemId(launch: LaunchState, group: number, item: number): WorkItemId {
  const { dimensions, offset, local } = launch.range;
  const id = groupIdOf(launch, group);
  const [width, height] = shapeOf(launch, id);
  const localId = [item % width, Math.floor(item / width) % height, Math.floor(item / (width * height))];
  return {
    global: localId.slice(0, dimensions).map((within, d) => offset[d] + id[d] * local[d] + within),
    group: id.slice(0, dimensions),
    linear: { group, item },
  };
}

export class GroupState {
  readonly heap: Heap;

  readonly size: number;
  /** Where its GROUP lies, and its first RECORD. */
  readonly block: number;
  readonly records: number;
  /** The address of the table of its work-items, in running order. */
  readonly table: number;

  readonly firstTime: number;
  /** The latest time that any of its work-items has. */
  time: number;
  /** By SharedSpace: a barrier has ordered the times before this. */
  readonly fences: [number, number, number];
  lastBarrier: Location | null = null;
  lastBarrierTime = 0;

  histories: Map<number, History> | null = null;
  changes: Map<number, Change> | null = null;
  /** For local granules that are flagged `partlyUndefined`: the undefined bits of each byte. */
  undefinedBits: Uint8Array | null = null;
  masks: Masks | null = null;
  /** By real address in local or private memory: results that were computed from undefined values. */
  computed: Map<number, Provenance> | null = null;
  /** By work-item. */
  unfencedPixels: Map<number, Set<number>> | null = null;
  /** Async copies that nobody has waited for, by who their stamps say they are, with the cells of local memory that they span. */
  copies: Map<number, { event: number; location: Location; cells: [number, number] }> | null = null;
  copyCount = 0;
  /** Steps charged for work that the machine did itself, so that a loop of faults meets the limit in time. */
  penalty = 0;
  watcher: GroupWatcher | undefined;

  constructor(
    readonly launch: LaunchState,
    readonly number: number,
  ) {
    const { heap, views, groupCounts } = launch;
    const { global, local, offset } = launch.range;
    this.heap = heap;
    this.block = views.takeGroupBlock(launch.groupVolume);
    const at = this.block >> 2;
    this.size = 1;
    for (let d = 0, rest = number; d < 3; rest = Math.floor(rest / groupCounts[d++])) {
      const id = rest % groupCounts[d];
      const side = Math.min(local[d], global[d] - id * local[d]);
      heap.words[at + GROUP.id / 4 + d] = id;
      heap.words[at + GROUP.localSize / 4 + d] = side;
      heap.words[at + GROUP.firstGlobalId / 4 + d] = offset[d] + id * local[d];
      this.size *= side;
    }
    this.table = launch.itemTable(
      this.size === launch.groupVolume ? local : shapeOf(launch, groupIdOf(launch, number)),
    );
    this.records = this.block + views.localEnd;
    this.firstTime = number * launch.timeSpan + 1;
    this.time = this.firstTime + FIRST_TICK - 1;
    this.fences = [this.time, this.time, this.time];

    heap.words[at + GROUP.records / 4] = this.records;
    this.putTime(GROUP.firstStamp, this.firstTime);
    this.putTime(GROUP.stampSpan, launch.timeSpan);
    this.publishTime();
  }

  private putTime(offset: number, time: number, who = 0): void {
    const at = (this.block + offset) >> 2;
    this.heap.words[at] = who;
    this.heap.words[at + 1] = time;
  }

  /** Tells emitted code that every work-item is now at the group's time. */
  publishTime(): void {
    this.putTime(GROUP.stamp, this.time);
    this.heap.words[(this.block + GROUP.owner) >> 2] = this.ownerWord(0);
    this.putTime(GROUP.localFence, this.fences[LOCAL]);
    this.putTime(GROUP.globalFence, Math.min(this.fences[GLOBAL], this.fences[IMAGE]));
    if (this.launch.ordering) for (let item = 0; item < this.size; item++) this.publishTimeOf(item);
  }

  ownerWord(item: number): number {
    return (this.number * this.launch.groupVolume + item + 1) * OWNER.phases + (this.time % OWNER.phases);
  }

  publishTimeOf(item: number): void {
    this.putTime(this.recordOf(item) - this.block + RECORD.stamp, this.time, (item + 1) << STAMP.itemShift);
  }

  /** The time of async copies: later than any other of the group's. */
  get lastTime(): number {
    return this.firstTime + this.launch.timeSpan - 1;
  }

  tick(): void {
    if (++this.time < this.lastTime) return;
    const most = formatCount(this.launch.timeSpan);
    throw new LimitExceeded(
      `in a launch of this many groups, a group may pass at most ${most} barriers and releases`,
    );
  }

  timeOf(item: number): number {
    return this.launch.ordering
      ? this.heap.words[((this.recordOf(item) + RECORD.stamp) >> 2) + 1]
      : this.time;
  }

  /** Of a real address. */
  spaceAt(address: number): SharedSpace {
    return address >= this.block && address < this.records ? LOCAL : GLOBAL;
  }

  recordOf(item: number): number {
    return this.records + item * this.launch.kernel.recordStride;
  }

  /** The linear local id in an entry of the table of work-items. */
  itemAt(entry: number): number {
    return this.heap.data.getUint16(entry + ITEM.linearId, true);
  }

  /** The work-item that is running, or ran last. */
  get item(): number {
    return this.itemAt(this.heap.words[CONTROL.item >> 2]);
  }

  /** Of that work-item, without the launch's offset. */
  get linearGlobalId(): number {
    const { words, data } = this.heap;
    const { global, local } = this.launch.range;
    let id = 0;
    for (let d = 2; d >= 0; d--) {
      const within = data.getUint16(words[CONTROL.item >> 2] + ITEM.localId + 2 * d, true);
      id = id * global[d] + words[((this.block + GROUP.id) >> 2) + d] * local[d] + within;
    }
    return id;
  }

  /** `site` tells it from other faults of its kind in this kernel. `describe` is called only the first time. */
  report(
    kind: FaultDetail['kind'],
    site: number,
    location: Location,
    item: number,
    describe: () => FaultDetail,
  ): void {
    const { faults, kernel, options } = this.launch;
    this.launch.faultless = false;
    if (faults.repeat(kernel, kind, site)) return;
    const context = { kernel: kernel.entry.info.name, command: options.command, location, count: 1 };
    faults.add(kernel, site, { ...describe(), ...context, item: workItemId(this.launch, this.number, item) });
  }
}
