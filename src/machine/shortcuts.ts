// Chooses the code that one launch runs: that which leaves out the most checks whose outcome is already known.

import type { CompiledKernel, KernelCode } from '../compiler/kernel.ts';
import { TRUST } from '../compiler/patterns.ts';
import type { Box } from './boxes.ts';
import type { Core, Run } from './core.ts';
import type { Triple } from './machine.ts';
import type { Extent } from './memory.ts';
import { Placed, type PlacedLaunch } from './placed.ts';
import { type Footprint, type Proof, UNPROVED } from './proof.ts';
import { groupIdOf } from './state.ts';
import type { Views } from './views.ts';

/** Code that trusts local memory is worth emitting only if this many work-items are yet to start. */
const FEWEST_ITEMS_LEFT = 4096;

/** A flat plane is cleared and scanned whole, which pays only if much of it may be touched. */
const FLAT_GRANULES_PER_ITEM = 16;

function isDefined(extent: Extent, footprints: readonly Footprint[]): boolean {
  const { site, ranges } = footprints[0] ?? {};
  for (let i = 0; site?.kind === 'read' && i < ranges.length; i += 2)
    if (!extent.defined.covers(extent.origin + ranges[i], extent.origin + ranges[i + 1])) return false;
  return true;
}

export class Shortcuts implements PlacedLaunch {
  run!: Run;
  started = 0;
  /** Some group's local memory may yet stand for the others'. */
  awaitsExample: boolean;
  /** No access to local memory is checked any more. */
  trustsLocal = false;
  code!: KernelCode;
  /** The groups in the order that they started, as pairs of the first and last of a run. */
  private readonly order: number[] = [];

  /** Gives each of the views its shadow, or what stands for one. */
  constructor(
    private readonly core: Core,
    private readonly kernel: CompiledKernel,
    private readonly views: Views,
    private readonly proof: Proof | null,
    readonly groupCounts: Triple,
    private readonly items: number,
  ) {
    const { buffers, alike } = kernel.patterns;
    const offered = new Array<number>(buffers.length + alike.length).fill(0);
    for (let i = 0; i < buffers.length; i++) offered[i] = this.offerFor(i);
    this.use(offered, false);
    for (let i = 0; i < buffers.length; i++) {
      const view = views.own[buffers[i].object.index];
      const trust = this.code.trust[i];
      if (trust & TRUST.placed) views.placed.push(new Placed(view.extent!, this, i, view.region.written));
      view.trust = trust;
    }
    views.shade(this);
    this.awaitsExample = proof !== null && proof.alike.includes(true);
  }

  /** The TRUST flags that hold for a buffer as the launch starts. */
  offerFor(buffer: number): number {
    const { object, reads } = this.kernel.patterns.buffers[buffer];
    const { extent } = this.views.own[object.index];
    if (!extent) return 0;
    const { trust, footprints } = this.proof?.buffers[buffer] ?? UNPROVED;
    const complete = !reads || extent.settled().complete;
    // An observer is told of writes as they are made.
    const isObserved = object.region.written && extent.storage.observer !== null;
    if (trust & TRUST.placed && !isObserved && !extent.gone && (complete || isDefined(extent, footprints)))
      return TRUST.whole;
    const { written, atomics, shift } = object.region;
    if (complete && !written && !atomics && extent.size >> shift <= this.items * FLAT_GRANULES_PER_ITEM)
      return TRUST.defined | TRUST.flat;
    return (
      (object.region.cells === 'none' ? 0 : trust & TRUST.apart) | (complete && reads ? TRUST.defined : 0)
    );
  }

  private use(offered: readonly number[], exactly: boolean): void {
    this.code = this.kernel.codeFor(offered, exactly);
    this.run = this.core.instantiate(this.kernel, this.code);
  }

  noteStart(group: number): void {
    const { order } = this;
    const last = order.length - 1;
    const step = last < 0 ? 0 : group - order[last];
    if (Math.abs(step) === 1) order[last] = group;
    else order.push(group, group);
    this.started++;
  }

  /** A group has ended, in a launch that has so far met no fault and nothing undefined. */
  takeExample(itemsLeft: number): void {
    this.awaitsExample = false;
    if (itemsLeft < FEWEST_ITEMS_LEFT) return;
    const { buffers, alike } = this.kernel.patterns;
    const offers = this.proof!.alike.map((isAlike) => (isAlike ? TRUST.whole : 0));
    this.use([...this.code.trust.slice(0, buffers.length), ...offers], true);
    const trusted = alike.filter((_, i) => this.code.trust[buffers.length + i]).map(({ region }) => region);
    this.trustsLocal = this.views.locals.every(({ region }) => trusted.includes(region));
  }

  distrust(buffer: number): void {
    const view = this.views.own[this.kernel.patterns.buffers[buffer].object.index];
    this.views.forbid(view);
    this.use(this.code.trust.with(buffer, TRUST.defined | TRUST.apart), true);
  }

  footprintsOf(buffer: number, since: number): readonly Footprint[] {
    const { groupCounts, order } = this;
    if (since === 0 && this.started === groupCounts[0] * groupCounts[1] * groupCounts[2])
      return this.proof!.buffers[buffer].footprints;
    const boxes: Box[] = [];
    for (let i = order.length - 2, left = this.started - since; left > 0; i -= 2) {
      const count = Math.min(left, Math.abs(order[i + 1] - order[i]) + 1);
      const first = order[i + 1] >= order[i] ? order[i + 1] + 1 - count : order[i + 1];
      boxes.push(...this.boxesOf(first, first + count));
      left -= count;
    }
    return this.proof!.footprintsOf(buffer, boxes);
  }

  /** A run of groups as boxes of their ids: parts of a row, whole rows, and whole planes. */
  private *boxesOf(first: number, end: number): Generator<Box> {
    const [across, down] = this.groupCounts;
    for (let group = first; group < end;) {
      const units = [1, across, across * down, Infinity];
      const level = units.findLastIndex((unit) => group % unit === 0 && group + unit <= end);
      const room = Math.min(end - group, units[level + 1] - (group % units[level + 1]));
      const next = group + room - (room % units[level]);
      yield { low: groupIdOf(this, group), high: groupIdOf(this, next - 1) };
      group = next;
    }
  }
}
