// Decides whether one moment precedes another on every legal schedule.
//
// Vector clocks would grow with the width of an out-of-order queue. Instead each moment knows how it stands to the
// main thread, which answers most questions at once. What is left is a search among commands that the host has
// not waited for, which takes up where it left off when the next question has the same target.
// Once searching has cost as much as it would to find the longest paths, those cut it short.

import TinyQueue from 'tinyqueue';
import { LongestPaths } from './longest-paths.ts';
import { endOf, Moments, startOf, type Moment, type Reading } from './moments.ts';
import { onceFor } from './once-for.ts';
import { NONE } from './table.ts';
import type { Trace } from './trace.ts';

export const Relation = { unordered: 0, before: 1, after: 2, same: 3 } as const;

export interface Relations {
  /** A Relation for each row. */
  commands: Uint8Array;
  calls: Uint8Array;
}

const NO_MOMENT = 2 ** 31 - 1;

export class Order {
  readonly moments: Moments;
  /** Moments visited by searches so far. */
  effort = 0;

  /** The predecessors of `m` are `sources[firstSource[m]]` up to `sources[firstSource[m + 1]]`. */
  private readonly firstSource: Int32Array;
  private readonly sources: Int32Array;
  private readonly sorted: Int32Array;
  private readonly rank: Int32Array;
  /** The last moment of the main thread that precedes each, and the first that follows it. */
  private readonly mainBefore: Int32Array;
  private readonly mainAfter: Int32Array;

  private paths: LongestPaths | undefined;
  private target: Moment = NONE;
  private frontier = new TinyQueue<Moment>();
  /** The latest search that has reached each moment. */
  private readonly reachedFrom: Int32Array;
  private search = 0;
  /** By in-order queue, the latest of its moments that precedes the target. */
  private readonly latestInQueue = new Map<number, Moment>();
  /** For each source, the last target that it was found to precede. */
  private readonly proven: Int32Array;

  constructor(
    private readonly trace: Trace,
    reading: Reading = {},
  ) {
    const moments = (this.moments = new Moments(trace));
    const { count } = moments;
    const first = (this.firstSource = new Int32Array(count + 1));
    moments.forEachEdge(reading, (_, to) => void first[to]++);
    for (let moment = 1; moment <= count; moment++) first[moment] += first[moment - 1];
    const sources = (this.sources = new Int32Array(first[count]));
    moments.forEachEdge(reading, (from, to) => void (sources[--first[to]] = from));

    this.sorted = new Int32Array(count);
    this.rank = new Int32Array(count).fill(NONE);
    this.mainBefore = new Int32Array(count).fill(NONE);
    this.mainAfter = new Int32Array(count).fill(NO_MOMENT);
    this.reachedFrom = new Int32Array(count);
    this.proven = new Int32Array(count).fill(NONE);
    this.sort();
    this.relateToMainThread();
  }

  /** True also if they are the same moment. */
  precedes(source: Moment, target: Moment): boolean {
    const { rank, moments } = this;
    if (source === target || this.mainAfter[source] <= this.mainBefore[target]) return true;
    if (rank[source] > rank[target] || moments.isOnMainThread(source) || moments.isOnMainThread(target))
      return false;

    const paths = this.effort > moments.count ? this.longestPaths() : undefined;
    if (paths?.leads(source, target)) return true;
    if (paths?.excludes(source, target)) return false;
    if (target !== this.target) this.beginSearch(target);
    const queue = this.inOrderQueueOf(source);
    const known = this.proven[source];
    while (
      this.reachedFrom[source] !== this.search &&
      (known === NONE || this.reachedFrom[known] !== this.search) &&
      (queue === NONE || (this.latestInQueue.get(queue) ?? NONE) < source)
    ) {
      const next = this.frontier.peek();
      if (next === undefined || rank[next] < rank[source]) return false;
      if (paths?.leads(source, next)) break;
      this.frontier.pop();
      for (let i = this.firstSource[next]; i < this.firstSource[next + 1]; i++) this.reach(this.sources[i]);
    }
    this.proven[source] = target;
    return true;
  }

  /** An early moment that both of these are or precede, if one is easily found; else NONE. */
  join(a: Moment, b: Moment): Moment {
    return this.longestPaths().join(a, b);
  }

  /** The first call of the main thread that returns only after this moment, or NONE. */
  firstCallAfter(moment: Moment): number {
    return this.mainAfter[moment] === NO_MOMENT ? NONE : this.moments.callAt(this.mainAfter[moment]);
  }

  /** The last call of the main thread that begins before this moment, or NONE. */
  lastCallBefore(moment: Moment): number {
    return this.mainBefore[moment] === NONE ? NONE : this.moments.callAt(this.mainBefore[moment]);
  }

  sourcesOf(moment: Moment): Int32Array {
    return this.sources.subarray(this.firstSource[moment], this.firstSource[moment + 1]);
  }

  /** How each command's own work, and each call, stands to this command's. */
  relationsTo(command: number): Relations {
    const { sorted, sources, firstSource, moments, trace } = this;
    const before = new Uint8Array(moments.count);
    const after = new Uint8Array(moments.count);
    before[startOf(command)] = after[endOf(command)] = 1;
    for (let forward = 0, backward = sorted.length - 1; backward >= 0; forward++, backward--) {
      const early = sorted[forward];
      const late = sorted[backward];
      for (let i = firstSource[early]; i < firstSource[early + 1]; i++) after[early] |= after[sources[i]];
      if (before[late])
        for (let i = firstSource[late]; i < firstSource[late + 1]; i++) before[sources[i]] = 1;
    }
    const relate = (end: Moment, start: Moment): number =>
      before[end] ? Relation.before : after[start] ? Relation.after : Relation.unordered;
    const commands = new Uint8Array(trace.commands.length).map((_, row) => relate(endOf(row), startOf(row)));
    commands[command] = Relation.same;
    const calls = new Uint8Array(trace.calls.length).map((_, row) =>
      relate(moments.entryOf(row), moments.returnOf(row)),
    );
    return { commands, calls };
  }

  /** Depth first, sources before their targets. A cycle is a deadlock, whose moments never came. */
  private sort(): void {
    const { firstSource, sources, rank, sorted } = this;
    const cursor = firstSource.slice();
    const stack: Moment[] = [];
    let length = 0;
    for (let root = 0; root < rank.length; root++) {
      if (rank[root] !== NONE) continue;
      rank[root] = NO_MOMENT;
      stack.push(root);
      while (stack.length > 0) {
        const top = stack[stack.length - 1];
        if (cursor[top] === firstSource[top + 1]) {
          sorted[(rank[top] = length++)] = stack.pop()!;
          continue;
        }
        const source = sources[cursor[top]++];
        if (rank[source] !== NONE) continue;
        rank[source] = NO_MOMENT;
        stack.push(source);
      }
    }
  }

  private relateToMainThread(): void {
    const { firstSource, sources, sorted, mainBefore, mainAfter, moments } = this;
    for (const moment of sorted) {
      if (moments.isOnMainThread(moment)) {
        mainBefore[moment] = mainAfter[moment] = moment;
        continue;
      }
      for (let i = firstSource[moment]; i < firstSource[moment + 1]; i++) {
        mainBefore[moment] = Math.max(mainBefore[moment], mainBefore[sources[i]]);
      }
    }
    for (let position = sorted.length - 1; position >= 0; position--) {
      const moment = sorted[position];
      for (let i = firstSource[moment]; i < firstSource[moment + 1]; i++) {
        mainAfter[sources[i]] = Math.min(mainAfter[sources[i]], mainAfter[moment]);
      }
    }
  }

  private longestPaths(): LongestPaths {
    const { sorted, rank, firstSource, sources, moments } = this;
    return (this.paths ??= new LongestPaths({ sorted, rank, firstSource, sources }, (moment) =>
      moments.isOnMainThread(moment),
    ));
  }

  private beginSearch(target: Moment): void {
    const { rank } = this;
    this.target = target;
    this.search++;
    this.frontier = new TinyQueue<Moment>([], (a, b) => rank[b] - rank[a]);
    if (this.latestInQueue.size > 0) this.latestInQueue.clear();
    this.reach(target);
  }

  private reach(moment: Moment): void {
    this.effort++;
    if (this.reachedFrom[moment] === this.search || this.moments.isOnMainThread(moment)) return;
    this.reachedFrom[moment] = this.search;
    this.frontier.push(moment);
    const queue = this.inOrderQueueOf(moment);
    if (queue !== NONE && (this.latestInQueue.get(queue) ?? NONE) < moment)
      this.latestInQueue.set(queue, moment);
  }

  private inOrderQueueOf(moment: Moment): number {
    const command = this.moments.commandAt(moment);
    const queue = command === NONE ? NONE : this.trace.commands.queue[command];
    return queue === NONE || this.trace.queues[queue].outOfOrder ? NONE : queue;
  }
}

/** The order that today's specification promises. */
export const orderOf = onceFor((trace: Trace): Order => new Order(trace));
