import IntervalTree from '@flatten-js/interval-tree';
import type { Ranges } from './ranges.ts';

/** Finds things by the addresses that they take up. Each is filed from the first byte of its `range` to the last. */
export class RangeIndex<T extends { range: Ranges }> {
  private readonly tree = new IntervalTree<T>();

  get isEmpty(): boolean {
    return this.tree.isEmpty();
  }

  add(item: T): void {
    this.tree.insert(hullOf(item.range), item);
  }

  delete(item: T): void {
    this.tree.remove(hullOf(item.range), item);
  }

  /** Those that reach into the span of `ranges`, or to within `margin` bytes of it. */
  near(ranges: Ranges, margin: number = 0): T[] {
    return this.isEmpty ? [] : this.tree.search([ranges[0] - margin, ranges[ranges.length - 1] - 1 + margin]);
  }
}

function hullOf(ranges: Ranges): [number, number] {
  return [ranges[0], ranges[ranges.length - 1] - 1];
}
