// Finds the pairs of accesses to one memory that must be ordered, without looking at every pair.
//
// Each byte remembers its last plain write, and the reads and atomics since. If every such pair is ordered then, by
// transitivity, all are; and if any pair races, at least one pair on that byte is shown.
// Two wide fans, one after the other, still make a square of pairs. So when pairs grow many, a list is passed over
// whole if its members meet in a moment before the access, and is left at the first error.

import { bisectLeft } from 'd3-array';
import type { Moment } from '../trace/moments.ts';
import type { Ranges } from '../trace/ranges.ts';
import { NONE } from '../trace/table.ts';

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
  /** A moment that this access and all after it in the list precede, or NONE. Found when it is first needed. */
  join: Moment | undefined;
}

export interface Ordering<T> {
  /** Whatever follows the later one follows the earlier too, so that the earlier can be forgotten. */
  supersedes(earlier: T, later: T): boolean;
  /** When a span is over, or NONE. */
  endOf(span: T): Moment;
  join(a: Moment, b: Moment): Moment;
  precedes(moment: Moment, span: T): boolean;
}

/** Lists are walked in full for this many steps, and this many more for each span. */
const PATIENCE = 1024;
const PATIENCE_PER_SPAN = 4;

/** `spans` come in the order in which they took place. `visit` returns whether the pair is an error. */
export function forEachConflict<T extends Span>(
  spans: readonly T[],
  ordering: Ordering<T>,
  visit: (earlier: T, later: T) => boolean,
): void {
  const bounds = sortedBounds(spans);
  const writer = new Int32Array(bounds.length).fill(-1);
  const lists = {
    read: new Array<Cell | undefined>(bounds.length),
    atomic: new Array<Cell | undefined>(bounds.length),
  };
  const visitedBy = new Int32Array(spans.length).fill(-1);

  let patience = PATIENCE + PATIENCE_PER_SPAN * spans.length;
  let index = 0;
  const meet = (earlier: number): boolean => {
    if (earlier < 0 || visitedBy[earlier] === index) return false;
    visitedBy[earlier] = index;
    return visit(spans[earlier], spans[index]);
  };
  const meetAll = (list: Cell | undefined): void => {
    for (let cell = list; cell; cell = cell.next) {
      const hurries = --patience < 0;
      const join = hurries ? joinOf(cell, spans, ordering) : NONE;
      if (join !== NONE && ordering.precedes(join, spans[index])) return;
      if (meet(cell.index) && hurries) return;
    }
  };

  for (; index < spans.length; index++) {
    const span = spans[index];
    const { ranges, mode } = span;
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
          while (next && ordering.supersedes(spans[next.index], span)) next = next.next;
          extended = { from: head, to: { index, next, join: undefined } };
        }
        lists[mode][segment] = extended.to;
      }
    }
  }
}

function joinOf<T>(list: Cell, spans: readonly T[], ordering: Ordering<T>): Moment {
  const unknown: Cell[] = [];
  for (let cell: Cell | undefined = list; cell && cell.join === undefined; cell = cell.next)
    unknown.push(cell);
  for (const cell of unknown.reverse()) {
    const end = ordering.endOf(spans[cell.index]);
    const rest = cell.next?.join ?? end;
    cell.join = end === NONE || rest === NONE ? NONE : ordering.join(rest, end);
  }
  return list.join!;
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
