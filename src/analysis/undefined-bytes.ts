// The host's use of bytes that a read or a map brought back undefined (OPEN-10, MAP-3). Copying them is no use.

import type { DeviceMemory } from '../machine/machine.ts';
import type { Access } from '../runtime/command.ts';
import type { HostAccessKind, HostMemory } from '../runtime/host.ts';
import { commandLocation } from '../trace/query/commands.ts';
import { byteCount, intersect, landing, normalize, type Ranges } from '../trace/ranges.ts';
import type { Judgement } from './judgement.ts';
import { commandAt } from './wording.ts';

/** Watching slows the host, so only this many bytes of a transfer are followed, and only the latest transfers. */
const MAX_BYTES = 2 ** 18;
const MAX_DELIVERIES = 16;

/** Host memory from the first undefined byte that one transfer left there to the last. */
interface Delivery {
  command: number;
  /** The map discarded the contents (MAP-3). */
  invalidated: boolean;
  start: number;
  /** For each byte, 1 while it is undefined; and how many are. */
  isUndefined: Uint8Array;
  count: number;
  /** The bytes as they arrived. The C library's stores are not all reported, but show as changes. */
  arrived: Uint8Array;
}

interface UndefinedUse extends Pick<Delivery, 'command' | 'invalidated'> {
  name: string | undefined;
  time: number;
}

export class UndefinedBytes {
  private readonly deliveries = new Set<Delivery>();
  /** The first at each site. */
  private readonly uses = new Map<number, UndefinedUse>();

  constructor(
    private readonly host: HostMemory,
    private readonly device: Pick<DeviceMemory, 'undefinedRanges'>,
  ) {}

  transferRan(command: number, accesses: readonly Access[]): void {
    const target = accesses.find(({ allocation, writes }) => !allocation && writes);
    if (!target) return;
    this.forget(target.ranges);
    const source = accesses.find(({ writes }) => !writes);
    const addresses = source ? this.undefinedAddresses(source, target.ranges) : target.ranges;
    if (addresses.length === 0) return;

    const [start] = addresses;
    const ranges = intersect(addresses, [start, start + MAX_BYTES]);
    const isUndefined = new Uint8Array(ranges.at(-1)! - start);
    for (let i = 0; i < ranges.length; i += 2) isUndefined.fill(1, ranges[i] - start, ranges[i + 1] - start);
    const arrived = this.host.read(start, isUndefined.length).slice();
    this.deliveries.add({
      command,
      invalidated: !source,
      start,
      isUndefined,
      count: byteCount(ranges),
      arrived,
    });
    this.host.watch(start, arrived.length, 'all', 1);
    const [oldest] = this.deliveries;
    if (this.deliveries.size > MAX_DELIVERIES) this.drop(oldest);
  }

  hostTouched(kind: HostAccessKind, ranges: Ranges, site: number, time: number): void {
    if (kind === 'write' || kind === 'free') return this.forget(ranges);
    if (kind === 'copy' || this.uses.has(site)) return;
    for (const { command, invalidated, start, isUndefined, arrived } of this.deliveries) {
      const from = Math.max(ranges[0] - start, 0);
      const offset = ranges[1] > start ? isUndefined.subarray(from, ranges[1] - start).indexOf(1) : -1;
      if (offset < 0) continue;
      const first = from + offset;
      const now = this.host.read(start + first, Math.min(4, arrived.length - first));
      if (now.some((byte, i) => byte !== arrived[first + i])) continue;
      this.uses.set(site, { command, invalidated, name: this.host.nameOf(start + first), time });
    }
  }

  /** The bytes from `from` to `to` that are still undefined. A store that shows in one byte counts for its word. */
  within(from: number, to: number): Ranges {
    const ranges: number[] = [];
    for (const { start, isUndefined, arrived } of this.deliveries) {
      const [first, end] = [Math.max(from, start), Math.min(to, start + arrived.length)];
      if (first >= end) continue;
      const now = this.host.read(first, end - first);
      for (let word = first - (first % 4); word < end; word += 4) {
        const [low, high] = [Math.max(word, first) - start, Math.min(word + 4, end) - start];
        let changed = false;
        for (let i = low; i < high; i++)
          changed ||= isUndefined[i] === 1 && now[start + i - first] !== arrived[i];
        for (let i = low; i < high && !changed; i++) {
          if (!isUndefined[i]) continue;
          if (ranges.at(-1) === start + i) ranges[ranges.length - 1]++;
          else ranges.push(start + i, start + i + 1);
        }
      }
    }
    return ranges.length > 2 ? normalize(ranges) : ranges;
  }

  /** These bytes have new contents, or are no longer the program's. */
  forget(ranges: Ranges): void {
    for (const delivery of this.deliveries) {
      const { start, isUndefined } = delivery;
      const shared = intersect(ranges, [start, start + isUndefined.length]);
      for (let i = 0; i < shared.length; i += 2) {
        const part = isUndefined.subarray(shared[i] - start, shared[i + 1] - start);
        for (const flag of part) delivery.count -= flag;
        part.fill(0);
      }
      if (delivery.count === 0) this.drop(delivery);
    }
  }

  judge({ trace, findings }: Judgement): void {
    for (const [site, { command, invalidated, name, time }] of this.uses) {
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

  private undefinedAddresses({ allocation, ranges }: Access, target: Ranges): Ranges {
    // The counts differ where part of a read mapping is on show already.
    if (!allocation || byteCount(ranges) !== byteCount(target)) return [];
    return landing(ranges, target, (offset, size) =>
      this.device.undefinedRanges(allocation.storage, offset, size),
    );
  }

  private drop(delivery: Delivery): void {
    this.deliveries.delete(delivery);
    this.host.watch(delivery.start, delivery.arrived.length, 'all', -1);
  }
}
