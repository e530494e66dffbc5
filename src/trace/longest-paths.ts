// A forest in which each moment hangs from the successor that has the longest way still to go. A chain, or a fan
// that meets in a barrier, is then one subtree, and numbering the forest answers many questions of order at once.

import type { Moment } from './moments.ts';
import { NONE } from './table.ts';

export interface Graph {
  /** Sources before their targets, and each moment's position there. */
  sorted: Int32Array;
  rank: Int32Array;
  /** The predecessors of `m` are `sources[firstSource[m]]` up to `sources[firstSource[m + 1]]`. */
  firstSource: Int32Array;
  sources: Int32Array;
}

export class LongestPaths {
  private readonly parent: Int32Array;
  private readonly preorder: Int32Array;
  private readonly postorder: Int32Array;
  /** The extremes of those numbers among a moment and all that precede it off the main thread. */
  private readonly leastPreorder: Int32Array;
  private readonly mostPostorder: Int32Array;

  constructor(graph: Graph, isOnMainThread: (moment: Moment) => boolean) {
    const { sorted, firstSource, sources } = graph;
    this.parent = parentsIn(graph, isOnMainThread);
    [this.preorder, this.postorder] = numbered(sorted, this.parent);
    const least = (this.leastPreorder = this.preorder.slice());
    const most = (this.mostPostorder = this.postorder.slice());
    for (const moment of sorted) {
      for (let i = firstSource[moment]; i < firstSource[moment + 1]; i++) {
        if (isOnMainThread(sources[i])) continue;
        least[moment] = Math.min(least[moment], least[sources[i]]);
        most[moment] = Math.max(most[moment], most[sources[i]]);
      }
    }
  }

  /** True only if `source` is or precedes `target`. */
  leads(source: Moment, target: Moment): boolean {
    return this.preorder[target] <= this.preorder[source] && this.postorder[source] <= this.postorder[target];
  }

  /** True only if no path leads from `source` to `target` off the main thread. */
  excludes(source: Moment, target: Moment): boolean {
    const { leastPreorder, mostPostorder } = this;
    return leastPreorder[source] < leastPreorder[target] || mostPostorder[source] > mostPostorder[target];
  }

  /** Where the paths from two moments meet, or NONE. */
  join(a: Moment, b: Moment): Moment {
    while (a !== NONE && !this.leads(b, a)) a = this.parent[a];
    return a;
  }
}

function parentsIn(graph: Graph, isOnMainThread: (moment: Moment) => boolean): Int32Array {
  const { sorted, rank, firstSource, sources } = graph;
  const parent = new Int32Array(sorted.length).fill(NONE);
  const ahead = new Float64Array(sorted.length);
  for (let position = sorted.length - 1; position >= 0; position--) {
    const moment = sorted[position];
    // The main thread only breaks ties, or it would draw away the links of a chain that it waits for.
    const length = ahead[moment] + (isOnMainThread(moment) ? 1 / sorted.length : 1);
    for (let i = firstSource[moment]; i < firstSource[moment + 1]; i++) {
      const source = sources[i];
      if (rank[source] >= position || ahead[source] >= length) continue;
      ahead[source] = length;
      parent[source] = moment;
    }
  }
  return parent;
}

function numbered(sorted: Int32Array, parent: Int32Array): [Int32Array, Int32Array] {
  const column = (): Int32Array => new Int32Array(sorted.length);
  const [size, depth, nextFree, preorder, postorder] = [column(), column(), column(), column(), column()];
  for (const moment of sorted) {
    size[moment]++;
    if (parent[moment] !== NONE) size[parent[moment]] += size[moment];
  }
  for (let position = sorted.length - 1, nextRoot = 0; position >= 0; position--) {
    const moment = sorted[position];
    const above = parent[moment];
    const end = above === NONE ? (nextRoot += size[moment]) : (nextFree[above] += size[moment]);
    depth[moment] = above === NONE ? 0 : depth[above] + 1;
    preorder[moment] = end - size[moment];
    postorder[moment] = end - 1 - depth[moment];
    nextFree[moment] = preorder[moment] + 1;
  }
  return [preorder, postorder];
}
