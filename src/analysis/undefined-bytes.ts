// The host's use of bytes that a read or a map brought back undefined (OPEN-10, MAP-3). Copying them is no use.

import type { DeviceMemory } from '../machine/machine.ts';
import type { Access } from '../runtime/command.ts';
import { REGISTER_ADDRESS, type HostDefinedness, type HostMemory } from '../runtime/host.ts';
import { LIMITS } from '../spec/limits.ts';
import { place } from '../trace/location.ts';
import { commandLocation } from '../trace/query/commands.ts';
import { byteCount, landing, type Ranges } from '../trace/ranges.ts';
import type { Judgement } from './judgement.ts';
import { MAX_ORIGIN, UndefinedMarks } from './undefined-marks.ts';
import { commandAt } from './wording.ts';

/** The transfers of one line. */
interface Origin {
  /** The latest. */
  command: number;
  /** The map discarded the contents (MAP-3). */
  invalidated: boolean;
  /** The bytes lie in partly defined numbers. Which bits the host takes from one is not followed. */
  partial: boolean;
}

interface UndefinedUse extends Origin {
  site: number;
  name: string | undefined;
  time: number;
}

const keyOf = (site: number, partial: boolean): number => 2 * site + Number(partial);

export class UndefinedBytes implements HostDefinedness {
  private readonly marks: UndefinedMarks;
  /** From 1 on. Past MAX_ORIGIN, lines share the last. */
  private readonly origins: Origin[] = [];
  /** These two are by `keyOf`. */
  private readonly originsBySite = new Map<number, number>();
  /** The first at each site. */
  private readonly uses = new Map<number, UndefinedUse>();

  constructor(
    private readonly host: HostMemory,
    private readonly device: Pick<DeviceMemory, 'undefinedRanges' | 'partialRanges'>,
    private readonly now: () => number,
  ) {
    this.marks = new UndefinedMarks(host);
  }

  isNear(address: number, size: number): boolean {
    return !this.marks.isEmpty && this.marks.isNear(address, size);
  }

  use(address: number, size: number, site: number): void {
    const found = this.marks.find(address, size);
    if (!found) return;
    const origin = this.origins[found.origin];
    const key = keyOf(site, origin.partial);
    if (this.uses.has(key)) return;
    const name = found.address < REGISTER_ADDRESS ? this.host.nameOf(found.address) : undefined;
    this.uses.set(key, { ...origin, site, name, time: this.now() });
  }

  pass(address: number, size: number, site: number): void {
    if (this.isNear(address, size) && byteCount(this.within(address, size)) === size)
      this.use(address, size, site);
  }

  define(address: number, size: number): void {
    if (!this.marks.isEmpty) this.marks.clear(address, size);
  }

  copy(to: number, from: number, size: number): boolean {
    return this.marks.copy(to, from, size);
  }

  within(address: number, size: number): Ranges {
    return this.marks.within(address, size);
  }

  transferRan(command: number, site: number, accesses: readonly Access[]): void {
    const target = accesses[accesses.length - 1];
    if (!target || target.allocation || !target.writes) return;
    const source = accesses.length > 1 ? accesses[0] : undefined;
    const { ranges } = target;
    if (source && !source.allocation) return void this.copy(ranges[0], source.ranges[0], byteCount(ranges));
    for (let i = 0; i < ranges.length; i += 2) this.define(ranges[i], ranges[i + 1] - ranges[i]);
    const gaps = source ? this.addressesOf('undefinedRanges', source, ranges) : ranges;
    this.mark(gaps, site, { command, invalidated: !source, partial: false });
    if (source && gaps.length)
      this.mark(this.addressesOf('partialRanges', source, ranges), site, {
        command,
        invalidated: false,
        partial: true,
      });
  }

  private mark(gaps: Ranges, site: number, details: Origin): void {
    if (gaps.length === 0) return;
    const key = keyOf(site, details.partial);
    const origin = this.originsBySite.get(key) ?? Math.min(this.originsBySite.size + 1, MAX_ORIGIN);
    this.originsBySite.set(key, origin);
    this.origins[origin] = details;
    for (let i = 0; i < gaps.length; i += 2) this.marks.mark(gaps[i], gaps[i + 1] - gaps[i], origin);
  }

  judge({ trace, findings, leaveUncovered }: Judgement): void {
    if (this.marks.overflowed)
      leaveUncovered(
        `undefined bytes in more than ${LIMITS.undefinedHostBytes / 2 ** 20} MB of the host's memory`,
      );
    for (const { site, command, invalidated, partial, name, time } of this.uses.values()) {
      if (partial) {
        leaveUncovered(
          `which bits the host uses at ${place(trace.sites[site])} of a number that is only partly defined (OPEN-10)`,
        );
        continue;
      }
      const cause = invalidated
        ? 'left undefined: CL_MAP_WRITE_INVALIDATE_REGION discards the contents'
        : 'brought back undefined: nothing had given them a defined value on the device';
      findings.add({
        kind: 'uninitialized-read',
        rule: invalidated ? 'MAP-3' : 'OPEN-10',
        message: `the host uses bytes${name ? ` of '${name}'` : ''} that ${commandAt(trace, command)} ${cause}`,
        fix: invalidated
          ? 'map with CL_MAP_WRITE to keep the contents'
          : 'fill the buffer first, or have the kernel write every element that the host uses',
        locations: [trace.sites[site], commandLocation(trace, command)],
        commands: [command],
        hostTime: time,
      });
    }
  }

  private addressesOf(
    kind: keyof UndefinedBytes['device'],
    { allocation, ranges }: Access,
    target: Ranges,
  ): Ranges {
    // The counts differ where part of a read mapping is on show already.
    if (byteCount(ranges) !== byteCount(target)) return [];
    return landing(ranges, target, (offset, size) => this.device[kind](allocation!.storage, offset, size));
  }
}
