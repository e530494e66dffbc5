// Sets of work-items and loop rounds as boxes, and the bytes that a linear offset reaches from them.

import { addTo } from '../trace/multimap.ts';
import { normalize, type Ranges } from '../trace/ranges.ts';

/** A factor for each TERM. */
export type Linear = readonly number[];

/** The least and greatest value of each TERM. Those of the constant are 1. */
export interface Box {
  low: readonly number[];
  high: readonly number[];
}

/** The `size` bytes at `offset`, for each point of the box. */
export interface Sweep extends Box {
  offset: Linear;
  size: number;
}

/** Steps that may yet be taken. Once it is negative, results are incomplete. */
export interface Effort {
  left: number;
}

/** `sign` is -1 for the least value and 1 for the greatest. */
export function extreme(sum: Linear, { low, high }: Box, sign: number): number {
  let total = 0;
  for (let i = 0; i < sum.length; i++) {
    const part = sum[i] === 0 ? 0 : sum[i] * (sum[i] * sign > 0 ? high[i] : low[i]);
    // A double would round it, and no offset is so large.
    if (Math.abs(part) > 2 ** 44) return sign * Infinity;
    total += part;
  }
  return total;
}

/** Adds to `parts` the points of the box at which the sum is not negative. */
export function carve(box: Box, sum: Linear, parts: Box[], effort: Effort): void {
  const least = extreme(sum, box, -1);
  const most = extreme(sum, box, 1);
  if (most < 0 || --effort.left < 0) return;
  if (least >= 0) return void parts.push(box);
  const { low, high } = box;
  const reach = (i: number): number => (sum[i] === 0 ? 0 : Math.abs(sum[i]) * (high[i] - low[i]));
  const term = sum.reduce((widest, _, i) => (reach(i) > reach(widest) ? i : widest), 0);
  // In steps from the end of the widest term at which the sum is greatest: where it is sure to pass, and where it may.
  const [step, width] = [Math.abs(sum[term]), high[term] - low[term]];
  const sure = Math.max(-1, Math.floor((least + reach(term)) / step));
  const slab = (from: number, to: number): Box =>
    sum[term] > 0
      ? { low: low.with(term, high[term] - to), high: high.with(term, high[term] - from) }
      : { low: low.with(term, low[term] + from), high: high.with(term, low[term] + to) };
  if (sure >= 0) parts.push(slab(0, sure));
  for (let at = sure + 1; at <= width && at * step <= most && effort.left >= 0; at++)
    carve(slab(at, at), sum, parts, effort);
}

export function bytesOf(sweeps: readonly Sweep[], effort: Effort): Ranges {
  // Sweeps of one shape, as of a struct's members, are joined first: together they may have no gaps.
  const byShape = new Map<string, Sweep[]>();
  for (const sweep of sweeps) addTo(byShape, stridesOf(sweep).join(), sweep);
  const ranges: number[] = [];
  for (const alike of byShape.values()) {
    const strides = stridesOf(alike[0]);
    const firsts = normalize(
      alike.flatMap((sweep) => [0, sweep.size].map((end) => extreme(sweep.offset, sweep, -1) + end)),
    );
    for (let i = 0; i < firsts.length; i += 2) {
      let [size, inner] = [firsts[i + 1] - firsts[i], 0];
      for (; inner < strides.length && strides[inner][0] <= size; inner++)
        size += strides[inner][0] * strides[inner][1];
      const repeat = (start: number, level: number): void => {
        if (level < inner) return void (effort.left--, ranges.push(start, start + size));
        for (let k = 0; k <= strides[level][1] && effort.left >= 0; k++)
          repeat(start + k * strides[level][0], level - 1);
      };
      repeat(firsts[i], strides.length - 1);
    }
  }
  return effort.left < 0 ? [] : normalize(ranges);
}

/** Each stride and how often it is taken, the shortest first. */
function stridesOf({ offset, low, high }: Sweep): [number, number][] {
  return offset
    .flatMap((factor, i): [number, number][] =>
      factor !== 0 && high[i] > low[i] ? [[Math.abs(factor), high[i] - low[i]]] : [],
    )
    .sort((a, b) => a[0] - b[0]);
}
