// Decides which of the host's accesses the runtime hears of, and keeps the shadow bytes that let the rest run unhindered.
//
// A loop over a watched array arrives here one element at a time. Neighbouring accesses of one line are merged, and
// `flush` sends them on. It must come before anything else that the platform is told.

import { LIMITS } from '../../../spec/limits.ts';
import {
  ACCESS_KINDS,
  FIRST_ADDRESS,
  MAY_READ,
  MAY_WRITE,
  PAGE_BITS,
  SHADOW_ADDRESS,
  WIDEST_ACCESS,
} from '../abi.ts';
import type { Follower } from './follower.ts';
import type { Process } from './process.ts';

const WRITE = ACCESS_KINDS.indexOf('write');
const FREE = ACCESS_KINDS.indexOf('free');
/** How many lines' accesses are being merged at a time. A power of two. */
const RUNS = 32;
/** With more watches than this, a search costs more than telling the runtime of their neighbours too. */
const FEW_WATCHES = 16;
/** Freed blocks that are kept from reuse, lest their next owner be blamed for a race. */
const KEPT_BYTES = LIMITS.nativeMemoryBytes / 8;

/** A watch's key is a number where that can hold its address too: a loop of maps makes ten keys a turn. */
const KEY_VARIETIES = 2 ** 22;

/** What the allocator spends on a block, roughly. */
const OVERHEAD_BYTES = 64;

interface Run {
  mark: number;
  kind: number;
  start: number;
  end: number;
}

interface Watch {
  start: number;
  end: number;
  what: 'writes' | 'all';
  count: number;
  /** Its stack variable has ended, as was reported. Whatever lives there next has nothing to do with it. */
  isRetired: boolean;
}

export class Watcher {
  /** Whether every access that a callback could share is wanted. */
  sharing = false;
  /** While a callback runs, the stack below this address is its own. */
  callbackStack = 0;
  private readonly stackLow: number;
  /** By page: how many watches want its writes, and how many its reads too. */
  private writeWatches = new Int32Array();
  private readWatches = new Int32Array();
  private readonly watches = new Map<number | string, Watch>();
  private readonly runs: (Run | undefined)[] = Array.from({ length: RUNS });
  private openSlots: number[] = [];
  private readonly kept = new Map<number, number>();
  private keptBytes = 0;

  constructor(
    private readonly process: Process,
    readonly follower: Follower,
  ) {
    this.stackLow = process.addressOf('__stack_low');
  }

  watch(start: number, size: number, what: 'writes' | 'all', change: 1 | -1): void {
    const end = Math.min(start + size, this.process.bytes.length);
    if (start < FIRST_ADDRESS || end <= start) return;
    const first = (start - WIDEST_ACCESS) >>> PAGE_BITS;
    const last = (end - 1) >>> PAGE_BITS;
    if (last >= this.writeWatches.length) this.grow(2 * last);
    for (let page = first; page <= last; page++) {
      this.writeWatches[page] += change;
      if (what === 'all') this.readWatches[page] += change;
    }
    if (change > 0) this.process.bytes.fill(0, SHADOW_ADDRESS + first, SHADOW_ADDRESS + last + 1);

    const variety = 2 * (end - start) + Number(what === 'all');
    const key = variety < KEY_VARIETIES ? start * KEY_VARIETIES + variety : `${start} ${variety}`;
    const watch = this.watches.get(key) ?? { start, end, what, count: 0, isRetired: false };
    if (change > 0) watch.isRetired = false;
    if ((watch.count += change) > 0) this.watches.set(key, watch);
    else this.watches.delete(key);
  }

  /** Undefined bytes have come here. */
  follow(start: number, size: number): void {
    if (!this.follower.isOn) this.follower.turnOn();
    const last = (start + size - 1) >>> PAGE_BITS;
    for (let page = (start - WIDEST_ACCESS) >>> PAGE_BITS; page <= last; page++)
      this.process.bytes[SHADOW_ADDRESS + page] = 0;
  }

  watchShared(on: boolean): void {
    const { bytes } = this.process;
    if (on && !this.sharing) bytes.fill(0, SHADOW_ADDRESS, SHADOW_ADDRESS + (bytes.length >>> PAGE_BITS));
    this.sharing = on;
  }

  /** `kind` indexes ACCESS_KINDS, and is a plain one. */
  access(address: number, size: number, kind: number, mark: number): void {
    this.process.require(address, size, mark);
    this.follower.access(address, size, kind, mark);
    const isNear = this.isPageWatched(address, size, kind);
    const isMany = this.watches.size > FEW_WATCHES;
    const isWatched = isNear && (isMany || this.overlapsWatch(address, size, kind));
    if (isWatched || (this.sharing && !this.isCallbacksOwn(address))) this.report(address, size, kind, mark);
    if (!isWatched || isMany || kind !== FREE) return;
    for (const watch of this.watches.values()) {
      watch.isRetired ||= watch.start >= address && watch.end <= address + size;
    }
  }

  /** For atomic and volatile accesses, which race with a transfer but are not plain accesses to a callback. */
  accessIfTransferred(address: number, size: number, kind: number, mark: number): void {
    this.process.require(address, size, mark);
    this.follower.access(address, size, kind, mark);
    if (this.isPageWatched(address, size, kind) && this.overlapsWatch(address, size, kind)) {
      this.report(address, size, kind, mark);
    }
  }

  /** Whether the runtime would hear of a write to any of these bytes. */
  isWanted(address: number, size: number): boolean {
    if (this.sharing && !this.isCallbacksOwn(address)) return true;
    return this.watches.size > FEW_WATCHES
      ? this.isPageWatched(address, size, WRITE)
      : this.overlapsWatch(address, size, WRITE);
  }

  isCallbacksOwn(address: number): boolean {
    return address < this.callbackStack && address >= this.stackLow;
  }

  /** A heap block is freed. True if it is kept from reuse. */
  release(address: number, size: number): boolean {
    this.follower.access(address, size, FREE, 0);
    if (!this.isPageWatched(address, size, FREE) && !this.sharing) return false;
    this.report(address, size, FREE, this.process.currentMark);
    for (const [oldest, bytes] of this.kept) {
      if (this.keptBytes + size <= KEPT_BYTES) break;
      this.kept.delete(oldest);
      this.keptBytes -= bytes + OVERHEAD_BYTES;
      this.process.exports.reuse(oldest);
    }
    this.kept.set(address, size);
    this.keptBytes += size + OVERHEAD_BYTES;
    return true;
  }

  flush(): void {
    if (this.openSlots.length === 0) return;
    const slots = this.openSlots;
    this.openSlots = [];
    for (const slot of slots) {
      const run = this.runs[slot]!;
      this.runs[slot] = undefined;
      this.send(run);
    }
  }

  /** Also raises the shadow of these pages as far as the watches allow. */
  private isPageWatched(address: number, size: number, kind: number): boolean {
    const { bytes } = this.process;
    let isWatched = false;
    for (let page = address >>> PAGE_BITS; page <= (address + size - 1) >>> PAGE_BITS; page++) {
      const isCounted = page < this.writeWatches.length && this.writeWatches[page] > 0;
      const level = !isCounted ? MAY_WRITE : this.readWatches[page] > 0 ? 0 : MAY_READ;
      if (!this.sharing && !this.follower.followsPage(page)) bytes[SHADOW_ADDRESS + page] = level;
      isWatched ||= level < (kind < WRITE ? MAY_READ : MAY_WRITE);
    }
    return isWatched;
  }

  private overlapsWatch(address: number, size: number, kind: number): boolean {
    for (const { start, end, what, isRetired } of this.watches.values()) {
      if (!isRetired && start < address + size && address < end && (what === 'all' || kind >= WRITE))
        return true;
    }
    return false;
  }

  private report(start: number, size: number, kind: number, mark: number): void {
    const end = start + size;
    if (kind === FREE) {
      this.flush();
      return this.send({ mark, kind, start, end });
    }
    // One line may walk several arrays at once, so the region takes part in choosing the slot.
    const slot = (mark * 3 + kind + (start >>> PAGE_BITS) * 7) & (RUNS - 1);
    const run = this.runs[slot];
    if (run && run.mark === mark && run.kind === kind && start <= run.end && end >= run.start) {
      if (start < run.start) run.start = start;
      if (end > run.end) run.end = end;
      return;
    }
    if (run) this.send(run);
    else this.openSlots.push(slot);
    this.runs[slot] = { mark, kind, start, end };
  }

  private send({ mark, kind, start, end }: Run): void {
    const { process } = this;
    const access = kind === FREE ? 'free' : kind < WRITE ? 'read' : 'write';
    process.platform.access(access, start, end - start, process.site(mark));
  }

  private grow(pages: number): void {
    const grown = (counts: Int32Array): Int32Array<ArrayBuffer> => {
      const larger = new Int32Array(pages);
      larger.set(counts);
      return larger;
    };
    this.writeWatches = grown(this.writeWatches);
    this.readWatches = grown(this.readWatches);
  }
}
