// One run of a kernel over an NDRange.

import type { CompiledKernel } from '../compiler/kernel.ts';
import { LAUNCH, STAMP } from '../compiler/layout.ts';
import type { FunctionDefinition } from '../compiler/tree.ts';
import { LimitExceeded, LIMITS } from '../spec/limits.ts';
import type { Location } from '../trace/location.ts';
import { formatCount } from '../trace/query/units.ts';

import type { Core } from './core.ts';
import type { FaultLog } from './fault-log.ts';
import { Group, type GroupHost } from './group.ts';
import type { Heap } from './heap.ts';
import { ItemTables } from './item-tables.ts';
import type {
  Invocation,
  KernelArgument,
  Launch,
  LaunchOptions,
  LaunchReport,
  NDRange,
  Touch,
  Triple,
} from './machine.ts';
import { Ordering, REACH } from './ordering.ts';
import type { Proofs } from './proofs.ts';
import { Shortcuts } from './shortcuts.ts';
import { GLOBAL, type GroupState, IMAGE, type LaunchState, LOCAL, type SharedSpace } from './state.ts';
import { StoredPointers } from './stored-pointers.ts';
import { checkOverlaps, checkProfiles } from './touch-checks.ts';
import type { Views } from './views.ts';

/** A compiled kernel on one machine. */
export interface KernelInstance {
  readonly kernel: CompiledKernel;
  readonly heap: Heap;
  readonly faults: FaultLog;
  readonly debug: boolean;
  /** Whether it can enqueue children, which need each group's touches apart (DEV-9). */
  readonly enqueues: boolean;
  readonly workspace: number;
  /** The views of launches that have finished. */
  readonly spareViews: Views[];
  readonly itemTables: Record<'forward' | 'backward', ItemTables>;
  readonly core: Core;
  readonly proofs: Proofs;
  bindBlock(block: FunctionDefinition, args: KernelArgument[]): Invocation;
}

function refuseOver(limit: number, count: number, things: string, { entry }: CompiledKernel): void {
  if (count <= limit) return;
  throw new LimitExceeded(
    `a launch of kernel '${entry.info.name}' has more than ${formatCount(limit)} ${things}`,
  );
}

const isOfSubBuffer = ({ allocation }: Touch): boolean => allocation.storage !== allocation;

export class KernelLaunch implements Launch, GroupHost {
  readonly heap: Heap;
  readonly kernel: CompiledKernel;
  readonly faults: FaultLog;
  readonly debug: boolean;
  readonly groupCounts: Triple;
  readonly groupVolume: number;
  readonly timeSpan: number;
  readonly ordering: Ordering | null = null;
  histories: LaunchState['histories'] = null;
  changes: LaunchState['changes'] = null;
  orderSensitive: Location | null = null;
  profiles: LaunchState['profiles'] = null;
  lastUndefined: LaunchState['lastUndefined'] = null;
  faultless = true;
  readonly shortcuts: Shortcuts;
  private readonly groups: number;
  private storedPointers: StoredPointers | null = null;
  private readonly itemTables: ItemTables;
  private fullTable = 0;
  private readonly running: Group[] = [];

  /** The arguments are already in `views`. */
  constructor(
    private readonly instance: KernelInstance,
    readonly views: Views,
    readonly range: NDRange & { local: Triple },
    readonly options: LaunchOptions,
  ) {
    const { heap, kernel } = instance;
    const { global, local, offset } = range;
    this.heap = heap;
    this.kernel = kernel;
    this.faults = instance.faults;
    this.debug = instance.debug;
    this.groupCounts = [
      Math.ceil(global[0] / local[0]),
      Math.ceil(global[1] / local[1]),
      Math.ceil(global[2] / local[2]),
    ];
    const groups = (this.groups = this.groupCounts[0] * this.groupCounts[1] * this.groupCounts[2]);
    this.groupVolume = local[0] * local[1] * local[2];
    refuseOver(LIMITS.workItemsPerLaunch, groups * this.groupVolume, 'work-items', kernel);
    refuseOver(LIMITS.workItemsPerGroup, this.groupVolume, 'work-items in a group', kernel);
    refuseOver(LIMITS.groupsPerLaunch, groups, 'work-groups', kernel);
    this.timeSpan = Math.floor((STAMP.timeMask - 1) / Math.max(1, groups));
    const { itemOrder } = options;
    const single = this.groupVolume === 1;
    this.itemTables =
      typeof itemOrder !== 'number'
        ? instance.itemTables[itemOrder]
        : single
          ? instance.itemTables.forward
          : new ItemTables(heap, itemOrder);
    if (kernel.ordering) {
      const { narrowScopes, fences } = kernel.ordering;
      const spaces: SharedSpace[] = kernel.ordering.local ? [LOCAL, GLOBAL] : [GLOBAL];
      if (views.own.some(({ image, region }) => image && region.written)) spaces.push(IMAGE);
      this.ordering = new Ordering(this.timeSpan, spaces, narrowScopes ? REACH.subGroup : REACH.all, fences);
    }

    const { words } = heap;
    const at = views.block >> 2;
    for (let d = 0; d < 3; d++) {
      words[at + LAUNCH.globalOffset / 4 + d] = offset[d];
      words[at + LAUNCH.globalSize / 4 + d] = global[d];
      words[at + LAUNCH.enqueuedLocalSize / 4 + d] = local[d];
      words[at + LAUNCH.groupCount / 4 + d] = this.groupCounts[d];
    }
    words[at + LAUNCH.dimensions / 4] = range.dimensions;
    words[at + LAUNCH.subGroupSize / 4] = Math.max(1, Math.min(options.subGroupSize, this.groupVolume));
    words[at + LAUNCH.workspace / 4] = instance.workspace;
    words[at + LAUNCH.orderSensitive / 4] = 0;
    const items = global[0] * global[1] * global[2];
    const proof = items === groups * this.groupVolume ? instance.proofs.of(words, at, items) : null;
    this.shortcuts = new Shortcuts(instance.core, kernel, views, proof, this.groupCounts, items);
  }

  get pointers(): StoredPointers {
    return (this.storedPointers ??= new StoredPointers(this.views));
  }

  startGroup(number: number): Group {
    const group = new Group(this, number);
    this.running.push(group);
    this.shortcuts.noteStart(number);
    return group;
  }

  itemTable(shape: Triple): number {
    return shape === this.range.local
      ? (this.fullTable ||= this.itemTables.tableFor(shape))
      : this.itemTables.tableFor(shape);
  }

  execute(group: GroupState, item: number, last: number, resume: number): void {
    this.instance.core.group = group;
    this.shortcuts.run(this.views.block, group.block, item, last, resume);
  }

  bindBlock(block: FunctionDefinition, args: KernelArgument[]): Invocation {
    return this.instance.bindBlock(block, args);
  }

  sliceEnded(group: Group): void {
    const { shadows } = this.views;
    for (let i = 0; i < shadows.length; i++) {
      if (this.instance.enqueues) shadows[i].harvest(group.number);
      else if (shadows[i].extent.storage.observer) shadows[i].settle();
    }
    if (!group.done) return;
    const { running, shortcuts } = this;
    const index = running[running.length - 1] === group ? running.length - 1 : running.indexOf(group);
    if (index < 0) return;
    running[index] = running[running.length - 1];
    running.pop();
    if (shortcuts.awaitsExample && this.faultless && !this.lastUndefined)
      shortcuts.takeExample((this.groups - shortcuts.started) * this.groupVolume);
  }

  finish(): LaunchReport {
    const { views, instance } = this;

    while (this.running.length) this.running.pop()!.close();
    const touches = views.close();
    instance.spareViews.push(views);
    if (this.itemTables !== instance.itemTables.forward && this.itemTables !== instance.itemTables.backward) {
      this.itemTables.close();
    }
    if (touches.some(isOfSubBuffer)) checkOverlaps(this, touches);
    if (this.profiles) checkProfiles(this, touches, this.profiles);
    const site = this.heap.words[(views.block + LAUNCH.orderSensitive) >> 2];
    return {
      touches,
      handoff: this.kernel.handoff,
      orderSensitive:
        this.orderSensitive ?? (site ? this.kernel.accesses[site - 1].location : this.kernel.weakExchange),
    };
  }
}
