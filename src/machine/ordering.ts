// Happens-before between single work-items: through atomics, fences and sub-group barriers (ATOM-2 to ATOM-6, SG-2).
//
// Vector clocks would cost a million entries for each of a million tickets, so what a work-item knows is a node in a
// graph instead. Synchronizing adds a node or two, and the graph is searched only when two plain accesses conflict.

import { ENUMERATORS } from '../spec/builtins/constants.ts';
import { LimitExceeded, LIMITS } from '../spec/limits.ts';
import { formatCount } from '../trace/query/units.ts';
import { GLOBAL, type GroupState, LOCAL, type SharedSpace } from './state.ts';

/** How far a scope goes, and how far apart two work-items are. */
export const REACH = { workItem: 0, subGroup: 1, workGroup: 2, all: 3 } as const;

/** ATOM-6: in local memory, the work-group is everybody. */
export function reachOf(scope: number, space: SharedSpace): number {
  if (scope === ENUMERATORS.memory_scope_work_item) return REACH.workItem;
  if (scope === ENUMERATORS.memory_scope_sub_group) return REACH.subGroup;
  return scope === ENUMERATORS.memory_scope_work_group && space === GLOBAL ? REACH.workGroup : REACH.all;
}

const {
  memory_order_acquire: ACQUIRE,
  memory_order_release: RELEASE,
  memory_order_seq_cst: SEQ_CST,
} = ENUMERATORS;
const acquires = (order: number): boolean => order === ACQUIRE || order > RELEASE;
const releases = (order: number): boolean => order >= RELEASE;

/**
 * A node knows all that its `left` and `right` do. A release also covers its own work-item's accesses up to `time`,
 * and its whole group's before `fence`. Node 0 knows nothing.
 */
const NODE = { left: 0, right: 1, item: 2, time: 3, fence: 4, visit: 5, size: 6 } as const;

interface Knowledge {
  /** By space. */
  known: number[];
  /** By `slot`: what the work-item's atomic reads have seen, for an acquire fence to take up. */
  seen: number[];
  /** By `slot`: its last release fence, for an atomic write to pass on. */
  fenced: number[];
}

/** A release sequence has a node for each space, reach, and group or sub-group within that reach. */
export type Heads = Map<number, number>;

interface Sequence {
  heads: Heads;
  releaser: Knowledge | null;
}

interface GroupOrder {
  items: Knowledge[];
  /** What every work-item knows, if it has no entry in `items`. */
  common: number[];
  sequences: Map<number, Sequence>;
}

/** A breadth-first search, which the next question about the same node continues. */
interface Search {
  root: number;
  visit: number;
  queue: number[];
  next: number;
  itemTimes: Map<number, number>;
  groupFences: Map<number, number>;
}

const slot = (space: number, reach: number): number => 4 * space + reach;
const MOST_ITEMS = LIMITS.workItemsPerGroup;

export class Ordering {
  private nodes = new Int32Array(16 * NODE.size);
  private length: number = NODE.size;
  private readonly groups = new Map<GroupState, GroupOrder>();
  private readonly sequences = new Map<number, Sequence>();
  private readonly searches: (Search | null)[] = [null, null, null];
  private visits = 0;
  private nextSource: Heads | null = null;
  /** It has ordered two plain accesses that nothing else does. */
  wasReliedOn = false;

  /** Only the `spaces` that hold something to order are followed, and only reaches from `narrowest` up. */
  constructor(
    private readonly timeSpan: number,
    private readonly spaces: SharedSpace[],
    private readonly narrowest: number,
    private readonly hasFences: boolean,
  ) {}

  /** `replaces`: a store, which reads nothing and ends the release sequences of others. */
  atomic(
    group: GroupState,
    address: number,
    { order, scope, wrote, replaces }: { order: number; scope: number; wrote: boolean; replaces: boolean },
  ): void {
    const { item } = group;
    const me = this.knowledgeOf(group, item);
    const space = group.spaceAt(address);
    const sequences = space === LOCAL ? this.orderOf(group).sequences : this.sequences;
    let sequence = sequences.get(address);
    const source = this.nextSource ?? sequence?.heads;
    this.nextSource = null;
    const widest = reachOf(scope, space);
    if (sequence && replaces && sequence.releaser !== me) sequence.heads.clear();
    for (const ordered of this.spaces) {
      // RACE-3: only seq_cst operations and fences carry an edge into the other address space.
      const direct = ordered === space || order === SEQ_CST;
      for (let reach = this.narrowest; source && !replaces && reach <= widest; reach++) {
        const head = source.get(headKey(group, item, ordered, reach)) ?? 0;
        if (direct && acquires(order)) me.known[ordered] = this.join(me.known[ordered], head);
        else if (this.hasFences)
          me.seen[slot(ordered, reach)] = this.join(me.seen[slot(ordered, reach)] ?? 0, head);
      }
      const own = wrote && direct && releases(order) ? this.release(group, item, ordered) : 0;
      for (let reach = this.narrowest; wrote && reach <= widest; reach++) {
        // In local memory a fence of work-group scope is as wide as any.
        const node =
          own || me.fenced[slot(ordered, space === LOCAL ? Math.min(reach, REACH.workGroup) : reach)];
        if (!node) continue;
        if (!sequence) sequences.set(address, (sequence = { heads: new Map(), releaser: null }));
        const key = headKey(group, item, ordered, reach);
        const knowsHead = own && acquires(order) && !replaces;
        sequence.heads.set(key, knowsHead ? own : this.join(sequence.heads.get(key) ?? 0, node));
        sequence.releaser = me;
      }
    }
    if (wrote && releases(order)) moveOn(group, [item]);
  }

  /** The next atomic reads an older value, which carried these releases. */
  readNextFrom(heads: Heads): void {
    this.nextSource = heads;
  }

  /** A copy. */
  headsAt(group: GroupState, address: number): Heads | undefined {
    const sequences = group.spaceAt(address) === LOCAL ? this.orderOf(group).sequences : this.sequences;
    const heads = sequences.get(address)?.heads;
    return heads && new Map(heads);
  }

  /** `flags` has a bit for each SharedSpace. */
  fence(group: GroupState, flags: number, order: number, scope: number): void {
    const { item } = group;
    const me = this.knowledgeOf(group, item);
    const widest = reachOf(scope, GLOBAL);
    for (const space of this.spacesIn(flags)) {
      for (let reach = 0; acquires(order) && reach <= widest; reach++) {
        me.known[space] = this.join(me.known[space], me.seen[slot(space, reach)] ?? 0);
      }
      const node = releases(order) ? this.release(group, item, space) : 0;
      for (let reach = 0; node && reach <= widest; reach++) me.fenced[slot(space, reach)] = node;
    }
    if (releases(order)) moveOn(group, [item]);
  }

  /** The group's own accesses are ordered by its fence times. Here its work-items pool what they know of others. */
  barrier(group: GroupState, flags: number): void {
    const order = this.groups.get(group);
    if (!order) return;
    for (const space of this.spacesIn(flags)) {
      const before = order.common[space];
      order.items.forEach(({ known }) => {
        if (known[space] !== before) order.common[space] = this.join(order.common[space], known[space]);
      });
      order.items.forEach(({ known }) => (known[space] = order.common[space]));
    }
  }

  subGroupBarrier(group: GroupState, items: number[], flags: number): void {
    for (const space of this.spacesIn(flags)) {
      const all = items.reduce((others, item) => this.release(group, item, space, others), 0);
      for (const item of items) this.knowledgeOf(group, item).known[space] = all;
    }
    moveOn(group, items);
  }

  forget(group: GroupState): void {
    this.groups.delete(group);
  }

  /** Whether what `other` did at `time`, in the group that owns that time, happens before what `item` does now. */
  precedes(time: number, other: number, group: GroupState, item: number, space: SharedSpace): boolean {
    const precedes = this.reaches(this.knownTo(group, item, space), time, other, space);
    this.wasReliedOn ||= precedes;
    return precedes;
  }

  /** The node for all that a work-item knows of others now. */
  knownTo(group: GroupState, item: number, space: SharedSpace): number {
    const order = this.groups.get(group);
    return (order?.items[item]?.known ?? order?.common)?.[space] ?? 0;
  }

  /** Whether a node knows what `other` did at `time`. */
  reaches(root: number, time: number, other: number, space: SharedSpace): boolean {
    if (!root) return false;
    const search = this.searchFrom(root, space);
    const { nodes } = this;
    const { queue, itemTimes, groupFences, visit } = search;
    const owner = this.groupOf(time);
    const key = owner * MOST_ITEMS + other;
    while (time > (itemTimes.get(key) ?? 0) && time >= (groupFences.get(owner) ?? 0)) {
      if (search.next === queue.length) return false;
      const node = queue[search.next++];
      if (nodes[node + NODE.visit] === visit) continue;
      nodes[node + NODE.visit] = visit;
      if (nodes[node + NODE.right]) queue.push(nodes[node + NODE.right]);
      if (nodes[node + NODE.left]) queue.push(nodes[node + NODE.left]);
      if (nodes[node + NODE.time] === 0) continue;
      const releasing = this.groupOf(nodes[node + NODE.time]);
      raise(itemTimes, releasing * MOST_ITEMS + nodes[node + NODE.item], nodes[node + NODE.time]);
      raise(groupFences, releasing, nodes[node + NODE.fence]);
    }
    return true;
  }

  private searchFrom(root: number, space: SharedSpace): Search {
    if (this.searches[space]?.root === root) return this.searches[space];
    const search = {
      root,
      visit: ++this.visits,
      queue: [root],
      next: 0,
      itemTimes: new Map(),
      groupFences: new Map(),
    };
    return (this.searches[space] = search);
  }

  private groupOf(time: number): number {
    return Math.floor((time - 1) / this.timeSpan);
  }

  private spacesIn(flags: number): SharedSpace[] {
    return this.spaces.filter((space) => flags & (1 << space));
  }

  private orderOf(group: GroupState): GroupOrder {
    let order = this.groups.get(group);
    if (!order) this.groups.set(group, (order = { items: [], common: [0, 0, 0], sequences: new Map() }));
    return order;
  }

  private knowledgeOf(group: GroupState, item: number): Knowledge {
    const { items, common } = this.orderOf(group);
    return (items[item] ??= { known: [...common], seen: [], fenced: [] });
  }

  private join(left: number, right: number): number {
    return left && right && left !== right ? this.add(left, right) : left || right;
  }

  private release(group: GroupState, item: number, space: SharedSpace, also = 0): number {
    const node = this.add(this.knowledgeOf(group, item).known[space], also);
    this.nodes[node + NODE.item] = item;
    this.nodes[node + NODE.time] = group.timeOf(item);
    this.nodes[node + NODE.fence] = group.fences[space];
    return node;
  }

  private add(left: number, right: number): number {
    if (this.length === this.nodes.length) {
      if (this.length / NODE.size >= LIMITS.orderingEdges) {
        const limit = formatCount(LIMITS.orderingEdges);
        throw new LimitExceeded(
          `the atomics and fences of one launch make more than ${limit} happens-before edges`,
        );
      }
      const nodes = new Int32Array(2 * this.length);
      nodes.set(this.nodes);
      this.nodes = nodes;
    }
    const node = this.length;
    this.length += NODE.size;
    this.nodes[node + NODE.left] = left;
    this.nodes[node + NODE.right] = right;
    return node;
  }
}

/** The node for what any work-item can acquire of global memory. */
export function releasedToAll(heads: Heads | undefined): number {
  return heads?.get(slot(GLOBAL, REACH.all)) ?? 0;
}

function headKey(group: GroupState, item: number, space: SharedSpace, reach: number): number {
  const subGroup = reach === REACH.subGroup ? Math.floor(item / group.launch.options.subGroupSize) : 0;
  return 12 * (reach === REACH.all ? 0 : group.number * MOST_ITEMS + subGroup) + slot(space, reach);
}

/** What the work-items do from now on is not covered by the releases that they have just made. */
function moveOn(group: GroupState, items: number[]): void {
  group.tick();
  for (const item of items) group.publishTimeOf(item);
}

function raise(map: Map<number, number>, key: number, value: number): void {
  if (value > (map.get(key) ?? 0)) map.set(key, value);
}
