// Finds the pairs of accesses to one memory that must be ordered, without looking at every pair.
//
// Each byte remembers its last plain write, and the reads and atomics since. If every such pair is ordered then, by
// transitivity, all are; and if any pair races, at least one pair on that byte is shown.

import { bisectLeft } from 'd3-array';
import type { Ranges } from '../trace/ranges.ts';

/** An `atomic` access conflicts with reads and writes. Of other atomics, only its latest neighbour is shown. */
export type Mode = 'read' | 'write' | 'atomic';

export interface Span {
  ranges: Ranges;
  mode: Mode;
}

/** Neighbouring bytes share these lists, so a large access adds one cell however finely the memory is cut. */
interface Cell {
  index: number;
  next: Cell | undefined;
}

/**
 * `spans` come in the order in which they took place. `supersedes` says that whatever follows the later one
 * follows the earlier too, so that the earlier can be forgotten.
 */
export function forEachConflict<T extends Span>(
  spans: readonly T[],
  supersedes: (earlier: T, later: T) => boolean,
  visit: (earlier: T, later: T) => void,
): void {
  const bounds = sortedBounds(spans);
  const writer = new Int32Array(bounds.length).fill(-1);
  const lists = {
    read: new Array<Cell | undefined>(bounds.length),
    atomic: new Array<Cell | undefined>(bounds.length),
  };
  const visitedBy = new Int32Array(spans.length).fill(-1);

  spans.forEach((span, index) => {
    const { ranges, mode } = span;
    const meet = (earlier: number): void => {
      if (earlier < 0 || visitedBy[earlier] === index) return;
      visitedBy[earlier] = index;
      visit(spans[earlier], span);
    };
    const meetAll = (list: Cell | undefined): void => {
      for (let cell = list; cell; cell = cell.next) meet(cell.index);
    };
    let lastReads: Cell | undefined;
    let lastAtomics: Cell | undefined;
    let extended: { from: Cell | undefined; to: Cell } | undefined;

    for (let r = 0, segment = 0; r < ranges.length; r += 2) {
      for (segment = indexFrom(bounds, ranges[r], segment); bounds[segment] < ranges[r + 1]; segment++) {
        meet(writer[segment]);
        if (mode !== 'read' && lists.read[segment] !== lastReads) meetAll((lastReads = lists.read[segment]));
        if (mode === 'atomic') meet(lists.atomic[segment]?.index ?? -1);
        else if (lists.atomic[segment] !== lastAtomics) meetAll((lastAtomics = lists.atomic[segment]));

        if (mode === 'write') {
          writer[segment] = index;
          lists.read[segment] = lists.atomic[segment] = undefined;
          continue;
        }
        const head = lists[mode][segment];
        if (!extended || extended.from !== head) {
          let next = head;
          while (next && supersedes(spans[next.index], span)) next = next.next;
          extended = { from: head, to: { index, next } };
        }
        lists[mode][segment] = extended.to;
      }
    }
  });
}

/** The next range of a strided access starts only a few bounds on. */
function indexFrom(bounds: Float64Array, bound: number, start: number): number {
  const near = Math.min(start + 8, bounds.length);
  for (let i = start; i < near; i++) if (bounds[i] === bound) return i;
  return bisectLeft(bounds, bound, near);
}

function sortedBounds(spans: readonly Span[]): Float64Array {
  const bounds = new Set<number>();
  // Launches of one kernel often share their ranges.
  const seen = new Set<Ranges>();
  for (const { ranges } of spans) {
    if (seen.has(ranges)) continue;
    if (ranges.length > 2) seen.add(ranges);
    for (const bound of ranges) bounds.add(bound);
  }
  return Float64Array.from(bounds).sort();
}
