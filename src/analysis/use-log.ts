// Keeps the uses of a run until it is over. A command's are rows of numbers, which cost the collector nothing, and
// most never become objects: what one chain of commands has to itself needs no judging.

import type { Allocation, LaunchReport } from '../machine/machine.ts';
import type { Access } from '../runtime/command.ts';
import type { HostPosition } from '../runtime/listener.ts';
import type { Location } from '../trace/location.ts';
import { normalize, type Ranges } from '../trace/ranges.ts';
import { NONE, TableBuilder } from '../trace/table.ts';
import type { Trace } from '../trace/trace.ts';
import { PlainOrder } from './plain-order.ts';
import { KERNEL_OBJECTS, type HostUse, type Use } from './uses.ts';

/** Scattered host accesses are sorted into a set when this many have gathered, and again at each doubling. */
const FIRST_COMPACTION = 1024;

const WRITES = 1;
const ATOMIC = 2;
const NARROW = 4;
const FLAGS = { read: 0, write: WRITES, 'atomic-read': ATOMIC, 'atomic-write': ATOMIC | WRITES };

const SCHEMA = {
  /** NONE for the host, whose use is then `hostUses[start]`. */
  command: Int32Array,
  allocation: Int32Array,
  flags: Uint8Array,
  /** If `end` is NONE, the bytes are `scattered[start]`. */
  start: Int32Array,
  end: Int32Array,
  location: Int32Array,
  group: Int32Array,
  commutes: Int32Array,
};

const HOST_KINDS: readonly HostUse['kind'][] = ['read', 'write', 'free'];
/** More than a scenario has lines. */
const MOST_SITES = 2 ** 27;

/** The accesses that make up one use by the host. */
interface Gathering {
  use: HostUse;
  ranges: number[];
  compactAt: number;
  isOpen: boolean;
}

class Numbering<T> {
  readonly values: T[] = [];
  private readonly numbers = new Map<T, number>();

  of(value: T): number {
    let number = this.numbers.get(value);
    if (number === undefined) this.numbers.set(value, (number = this.values.push(value) - 1));
    return number;
  }
}

export class UseLog {
  private readonly rows = new TableBuilder(SCHEMA);
  private readonly allocations = new Numbering<Allocation | null>();
  private readonly locations = new Numbering<Location>();
  private readonly scattered: Ranges[] = [];
  private readonly hostUses: HostUse[] = [];
  /** By allocation, site and kind. */
  private readonly latest = new Map<number, Gathering>();
  /** Those of the stretch of host code that is running now. */
  private readonly open: Gathering[] = [];
  private position: HostPosition | undefined;

  addTransfer(command: number, accesses: readonly Access[]): void {
    for (const { allocation, ranges, writes } of accesses)
      if (ranges.length > 0) this.addRow(command, allocation, ranges, writes ? WRITES : 0);
  }

  addKernel(command: number, { touches }: LaunchReport): void {
    for (const { allocation, kind, ranges, location, group, commutes, narrowScope } of touches) {
      if (ranges.length === 0) continue;
      const row = this.addRow(command, allocation, ranges, FLAGS[kind] | (narrowScope ? NARROW : 0));
      const { columns } = this.rows;
      columns.location[row] = this.locations.of(location);
      columns.group[row] = group;
      columns.commutes[row] = commutes;
    }
  }

  addHost(
    { kind, allocation, ranges, site, position, time }: Omit<HostUse, 'by' | 'mode'>,
    isAtomic: boolean = false,
  ): void {
    if (position.call !== this.position?.call || position.callback !== this.position.callback) this.close();
    this.position = position;
    const number = this.allocations.of(allocation);
    const key =
      (number * MOST_SITES + site) * 16 +
      HOST_KINDS.indexOf(kind) * 4 +
      Number(isAtomic) * 2 +
      Number(ranges[0] >= KERNEL_OBJECTS);
    const entry = this.latest.get(key);
    if (entry?.isOpen) {
      append(entry.ranges, ranges);
      if (entry.ranges.length < entry.compactAt) return;
      entry.ranges = normalize(entry.ranges);
      entry.compactAt = Math.max(FIRST_COMPACTION, 2 * entry.ranges.length);
      return;
    }
    const mode = isAtomic ? 'atomic' : kind === 'read' ? 'read' : 'write';
    const use: HostUse = { by: 'host', mode, kind, allocation, ranges, site, position, time };
    const opened = { use, ranges: ranges.slice(), compactAt: FIRST_COMPACTION, isOpen: true };
    this.latest.set(key, opened);
    this.open.push(opened);
    const row = this.rows.add();
    this.rows.columns.allocation[row] = number;
    this.rows.columns.start[row] = this.hostUses.push(use) - 1;
  }

  /**
   * By the allocation that holds the bytes, and in order of running; the host's memory is under null.
   * What commands alone use, only to read it or each plainly after the last, is left out, unless it `isWanted`.
   */
  byStorage(trace: Trace, isWanted: (storage: Allocation | null) => boolean): Map<Allocation | null, Use[]> {
    this.close();
    const storages = new Numbering<Allocation | null>();
    const storageOf = this.allocations.values.map((allocation) => storages.of(allocation?.storage ?? null));
    const { command, allocation, flags } = this.rows.columns;
    const { length } = this.rows;
    const lists = storages.values.map((storage): Use[] | undefined => (isWanted(storage) ? [] : undefined));
    const order = new PlainOrder(trace);
    const latest = new Int32Array(lists.length).fill(NONE);
    const mayChange = new Uint8Array(lists.length);
    for (let row = 0; row < length; row++)
      if (flags[row] & WRITES || command[row] === NONE) mayChange[storageOf[allocation[row]]] = 1;
    for (let row = 0; row < length; row++) {
      const storage = storageOf[allocation[row]];
      if (lists[storage] || !mayChange[storage]) continue;
      const earlier = latest[storage];
      const own = (latest[storage] = command[row]);
      if (own === NONE || (earlier !== NONE && earlier !== own && !order.precedes(earlier, own)))
        lists[storage] = [];
    }
    if (lists.some(Boolean))
      for (let row = 0; row < length; row++) lists[storageOf[allocation[row]]]?.push(this.useAt(row));
    return new Map(lists.flatMap((uses, storage) => (uses ? [[storages.values[storage], uses]] : [])));
  }

  /** Ends the current stretch of host code. */
  private close(): void {
    for (let entry = this.open.pop(); entry; entry = this.open.pop()) {
      entry.use.ranges = normalize(entry.ranges);
      entry.isOpen = false;
    }
  }

  private addRow(command: number, allocation: Allocation | null, ranges: Ranges, flags: number): number {
    const row = this.rows.add();
    const { columns } = this.rows;
    columns.command[row] = command;
    columns.allocation[row] = this.allocations.of(allocation);
    columns.flags[row] = flags;
    if (ranges.length === 2) {
      columns.start[row] = ranges[0];
      columns.end[row] = ranges[1];
    } else columns.start[row] = this.scattered.push(ranges) - 1;
    return row;
  }

  private useAt(row: number): Use {
    const { command, allocation, flags, start, end, location, group, commutes } = this.rows.columns;
    if (command[row] === NONE) return this.hostUses[start[row]];
    const writes = (flags[row] & WRITES) !== 0;
    const narrowScope = (flags[row] & NARROW) !== 0;
    const isKernel = location[row] !== NONE;
    return {
      by: 'command',
      command: command[row],
      allocation: this.allocations.values[allocation[row]],
      ranges: end[row] === NONE ? this.scattered[start[row]] : [start[row], end[row]],
      mode: flags[row] & ATOMIC && !narrowScope ? 'atomic' : writes ? 'write' : 'read',
      writes,
      location: isKernel ? this.locations.values[location[row]] : undefined,
      group: group[row],
      commutes: isKernel ? commutes[row] : 0,
      narrowScope,
    };
  }
}

function append(ranges: number[], more: Ranges): void {
  for (let i = 0; i < more.length; i += 2) {
    if (ranges[ranges.length - 1] === more[i]) ranges[ranges.length - 1] = more[i + 1];
    else ranges.push(more[i], more[i + 1]);
  }
}
