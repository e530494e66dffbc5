// Works out, from a launch's sizes and arguments alone, where a kernel's patterns of access lead.
//
// It never finds a fault. Where it cannot show that there is none, each access is checked as it is made.

import type { AccessSite, KernelTables } from '../compiler/kernel.ts';
import { LAUNCH, VIEW } from '../compiler/layout.ts';
import type { Expr } from '../compiler/lower/ir.ts';
import { compute } from '../compiler/lower/operations.ts';
import { type BufferPatterns, type Outcome, type Sum, TERM, type Test, TRUST } from '../compiler/patterns.ts';
import type { Ranges } from '../trace/ranges.ts';
import { keepApart } from './apart.ts';
import { type Box, bytesOf, carve, type Effort, extreme, type Linear, type Sweep } from './boxes.ts';

/** The bytes of a buffer that are touched in one way, and the access that reaches the first of them. */
export interface Footprint {
  site: AccessSite;
  ranges: Ranges;
}

export interface BufferProof {
  trust: number;
  /** With TRUST.placed: reads before writes. */
  footprints: Footprint[];
}

type SiteSweep = Sweep & { site: AccessSite; writes: boolean };

/** How many boxes and ranges a proof may make. Past that, checking is quicker. */
const LEAST_EFFORT = 2000;
const ITEMS_PER_BOX = 256;
const RANGES_PER_ITEM = 2;
const MOST_BOXES = 2 ** 15;
const MOST_RANGES = 2 ** 21;

export const UNPROVED: BufferProof = { trust: 0, footprints: [] };

/** Where a field that a Sum reads lies in the LAUNCH. */
export function offsetOf({ offset, args: [base] }: Expr & { kind: 'load' }, { views }: KernelTables): number {
  return base.kind === 'object' ? views + base.object.index * VIEW.size + offset : offset;
}

const minus = (a: Linear, b: Linear, more = 0): Linear => a.map((x, i) => x - b[i] - (i === 0 ? more : 0));

export class Proof {
  readonly buffers: BufferProof[];
  /** For each region of `KernelPatterns.alike`, whether it is so in this launch. */
  readonly alike: boolean[];
  private readonly values = new Map<Sum, Linear>();
  /** All work-items, and all the rounds that their loops may begin. */
  private readonly whole: { low: number[]; high: number[] };

  /** `words` are the LAUNCH's, whose groups must all have the enqueued size. */
  constructor(
    private readonly kernel: KernelTables,
    private readonly words: Int32Array,
  ) {
    const { buffers, counters, alike } = kernel.patterns;
    const counts = [LAUNCH.groupCount, LAUNCH.enqueuedLocalSize].flatMap((at) => [
      ...words.subarray(at / 4, at / 4 + 3),
    ]);
    const high = [1, ...counts.map((count) => count - 1), ...counters.map(() => Infinity)];
    this.whole = { low: high.map((_, i) => Number(i === TERM.constant)), high };
    counters.forEach((goesOn, i) => goesOn && this.bound(TERM.counter + i, goesOn));
    const items = counts.reduce((a, b) => a * b);
    this.buffers = buffers.map((buffer) => this.prove(buffer, items));
    this.alike = alike.map(({ unless }) => unless.every((test) => this.hasOneOutcome(test)));
  }

  /** What some groups touch in a buffer that is placed. The boxes hold their three ids. */
  footprintsOf(buffer: number, groups: Box[]): Footprint[] {
    const effort = { left: Infinity };
    const sweeps = groups.flatMap((ids) => {
      const low = this.whole.low.toSpliced(TERM.groupId, 3, ...ids.low);
      const high = this.whole.high.toSpliced(TERM.groupId, 3, ...ids.high);
      return this.sweepsOf(this.kernel.patterns.buffers[buffer], { low, high }, effort).sweeps;
    });
    return footprints(sweeps, effort);
  }

  private valueOf(sum: Sum): Linear {
    const read = (field: Expr & { kind: 'load' }): number => this.words[offsetOf(field, this.kernel) >> 2];
    if (!this.values.has(sum))
      this.values.set(
        sum,
        this.whole.low.map((_, i) => (i < sum.length ? compute(sum[i], read) : 0)),
      );
    return this.values.get(sum)!;
  }

  /** Null if either may wrap round, since it would then not be linear. */
  private sidesOf(test: Test, least = -(2 ** 31)): Linear[] | null {
    if (test.relation === 'unknown') return null;
    const sides = [this.valueOf(test.left), this.valueOf(test.right)];
    const fits = (side: Linear): boolean =>
      extreme(side, this.whole, -1) >= least && extreme(side, this.whole, 1) < 2 ** 31;
    return sides.every(fits) ? sides : null;
  }

  /** Finds the round in which the last work-item leaves a loop. */
  private bound(counter: number, { test, holds }: Outcome): void {
    if (test.relation === 'unknown' || test.relation === 'eq') return;
    const [left, right] = [this.valueOf(test.left), this.valueOf(test.right)];
    const room = holds ? minus(right, left, 1) : minus(left, right);
    const most = extreme(room.with(counter, 0), this.whole, 1);
    if (most >= 0 && room[counter] >= 0) return;
    this.whole.high[counter] = most < 0 ? 0 : Math.floor(most / -room[counter]) + 1;
    if (!this.sidesOf(test, test.relation === 'lt_u' ? 0 : undefined)) this.whole.high[counter] = Infinity;
  }

  /** The ways to an outcome, each as sums of which none may be negative. */
  private waysTo({ test, holds }: Outcome): Linear[][] | null {
    const sides = this.sidesOf(test);
    if (!sides) return null;
    const [a, b] = sides;
    if (test.relation === 'eq')
      return holds ? [[minus(a, b), minus(b, a)]] : [[minus(a, b, 1)], [minus(b, a, 1)]];
    const signed = holds ? minus(b, a, 1) : minus(a, b);
    if (test.relation === 'lt_s') return [[signed]];
    const zero = a.map(() => 0);
    const [aIsHuge, bIsHuge] = [minus(zero, a, 1), minus(zero, b, 1)];
    return [[a, b, signed], [aIsHuge, bIsHuge, signed], holds ? [bIsHuge, a] : [aIsHuge, b]];
  }

  private hasOneOutcome(test: Test): boolean {
    const isNever = (sums: Linear[]): boolean => sums.some((sum) => extreme(sum, this.whole, 1) < 0);
    return [true, false].some((holds) => this.waysTo({ test, holds })?.every(isNever));
  }

  /** Unless `exact`, some of the accesses may not be made. */
  private sweepsOf(
    buffer: BufferPatterns,
    groups: Box,
    effort: Effort,
  ): { sweeps: SiteSweep[]; exact: boolean } {
    const start = this.byGlobalIds(buffer, groups);
    const sweeps: SiteSweep[] = [];
    let exact = true;
    for (const { when, sum, site } of buffer.patterns!) {
      let boxes = [start];
      let followed = true;
      for (let i = 0; i < when.length && boxes.length; i++) {
        const ways = this.waysTo(when[i]);
        const before = boxes;
        if (ways)
          boxes = ways.flatMap((sums) => sums.reduce((all, each) => carveAll(all, each, effort), before));
        else followed = false;
      }
      exact &&= followed || !boxes.length;
      const access = { offset: this.valueOf(sum), size: site.size, site, writes: site.kind === 'write' };
      for (const box of boxes) sweeps.push({ ...box, ...access });
    }
    return { sweeps, exact };
  }

  /** Where only the global id of a dimension is used, the local id's term stands for it. That makes fewer boxes. */
  private byGlobalIds({ patterns }: BufferPatterns, groups: Box): Box {
    const sums = sumsIn(patterns!).map((sum) => this.valueOf(sum));
    const [low, high] = [[...groups.low], [...groups.high]];
    for (let d = 0; d < 3; d++) {
      const [group, local, size] = [TERM.groupId + d, TERM.localId + d, high[TERM.localId + d] + 1];
      if (sums.some((sum) => sum[group] !== size * sum[local])) continue;
      low[local] += size * low[group];
      high[local] += size * high[group];
      low[group] = high[group] = 0;
    }
    return { low, high };
  }

  private prove(buffer: BufferPatterns, items: number): BufferProof {
    if (!buffer.patterns) return UNPROVED;
    const effort = { left: LEAST_EFFORT + Math.min(items / ITEMS_PER_BOX, MOST_BOXES) };
    const { sweeps, exact } = this.sweepsOf(buffer, this.whole, effort);
    const { index, region } = buffer.object;
    const view = this.kernel.views + index * VIEW.size;
    const isAllowed = (sweep: SiteSweep): boolean => {
      const granules = this.words[(view + (sweep.writes ? VIEW.writable : VIEW.readable)) >> 2];
      return (
        extreme(sweep.offset, sweep, -1) >= 0 &&
        extreme(sweep.offset, sweep, 1) + sweep.size <= granules << region.shift &&
        sweep.offset.every((factor) => factor % (1 << region.shift) === 0)
      );
    };
    if (effort.left < 0 || !sweeps.every(isAllowed) || !keepApart(sweeps)) return UNPROVED;
    effort.left = LEAST_EFFORT + Math.min(items * RANGES_PER_ITEM, MOST_RANGES);
    const found = exact ? footprints(sweeps, effort) : [];
    return exact && effort.left >= 0
      ? { trust: TRUST.apart | TRUST.placed, footprints: found }
      : { trust: TRUST.apart, footprints: [] };
  }
}

export function sumsOfTest(test: Test): Sum[] {
  return test.relation === 'unknown' ? [] : [test.left, test.right];
}

export function sumsIn(patterns: NonNullable<BufferPatterns['patterns']>): Sum[] {
  return patterns.flatMap(({ sum, when }) => [sum, ...when.flatMap(({ test }) => sumsOfTest(test))]);
}

function carveAll(boxes: Box[], sum: Linear, effort: Effort): Box[] {
  const parts: Box[] = [];
  for (const box of boxes) carve(box, sum, parts, effort);
  return parts;
}

function footprints(sweeps: SiteSweep[], effort: Effort): Footprint[] {
  return [false, true].flatMap((writes) => {
    const alike = sweeps.filter((sweep) => sweep.writes === writes);
    const ranges = bytesOf(alike, effort);
    const first = alike.findLast((sweep) => extreme(sweep.offset, sweep, -1) === ranges[0]);
    return first ? [{ site: first.site, ranges }] : [];
  });
}
