// What one launch does to one allocation, where a proof has told that beforehand. It takes the place of a Shadow.
//
// A group that has started counts as having made all its accesses: nothing that it reads can change them.

import type { Touch } from './machine.ts';
import type { Extent, User } from './memory.ts';
import type { Footprint } from './proof.ts';
import { shift } from '../trace/ranges.ts';

export interface PlacedLaunch {
  /** What the groups have touched in a buffer, from the `since`th to start. */
  footprintsOf(buffer: number, since: number): readonly Footprint[];
  readonly started: number;
  /** The buffer's accesses are to be checked from now on. */
  distrust(buffer: number): void;
}

export class Placed implements User {
  /** How many groups have had their writes defined. */
  private settled = 0;
  /** What was touched before the allocation was freed. */
  private final: readonly Footprint[] | null = null;

  /** `buffer` is its index among the kernel's patterns. */
  constructor(
    readonly extent: Extent,
    readonly launch: PlacedLaunch,
    private readonly buffer: number,
    private readonly written: boolean,
  ) {
    extent.users.push(this);
  }

  settle(): void {
    const { extent, launch } = this;
    if (!this.written || this.final || extent.defined.complete || this.settled === launch.started) return;
    for (const { site, ranges } of launch.footprintsOf(this.buffer, this.settled)) {
      for (let i = 0; site.kind === 'write' && i < ranges.length; i += 2)
        extent.defined.set(extent.origin + ranges[i], extent.origin + ranges[i + 1], true);
    }
    this.settled = launch.started;
  }

  revoke(): void {
    this.final = this.launch.footprintsOf(this.buffer, 0);
    this.launch.distrust(this.buffer);
  }

  close(touches: Touch[]): void {
    const { extent } = this;
    this.settled = 0;
    this.settle();
    extent.release(this);
    const footprints = this.final ?? this.launch.footprintsOf(this.buffer, 0);
    for (let i = 0; i < footprints.length; i++) {
      const { kind, location } = footprints[i].site;
      const ranges = extent.origin ? shift(footprints[i].ranges, extent.origin) : footprints[i].ranges;
      touches.push({ allocation: extent, kind, ranges, location, group: -1, commutes: 0 });
    }
  }
}
