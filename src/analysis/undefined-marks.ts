// Which bytes of the host's memory are undefined, where each came from, and what it held then.
//
// Not every store is reported: the C library's are not. So a word in which a marked byte has changed is defined.

import { REGISTER_ADDRESS, type HostMemory } from '../runtime/host.ts';
import { LIMITS } from '../spec/limits.ts';

const PAGE_BYTES = 1024;
const WORD_BYTES = 4;

interface Page {
  /** 0 for a defined byte. Else its origin, from 1 to MAX_ORIGIN, times 256, plus its value. */
  cells: Uint16Array;
  count: number;
  /** The cells are a pattern that other pages have too. */
  isShared: boolean;
}

export const MAX_ORIGIN = 255;
const ALL_DEFINED = new Uint16Array(PAGE_BYTES);
const UNTOUCHED: Page = { cells: ALL_DEFINED, count: 0, isShared: true };

export class UndefinedMarks {
  /** Some bytes went unmarked, for want of room. */
  overflowed = false;
  /** An emptied page stays: a Map grows slow where one key comes and goes. */
  private readonly pages = new Map<number, Page>();
  private latestKey = -1;
  private latest = UNTOUCHED;
  private marked = 0;
  private ownPages = 0;
  private spare: Uint16Array | undefined;
  /** A new buffer repeats one word, and may be huge. */
  private pattern: Uint16Array = new Uint16Array();

  constructor(private readonly host: HostMemory) {}

  get isEmpty(): boolean {
    return this.marked === 0;
  }

  /** False only if all these bytes are defined. */
  isNear(address: number, size: number): boolean {
    for (let at = address; at < address + size; at += pieceAt(at, Infinity))
      if (this.pageAt(at).count > 0) return true;
    return false;
  }

  /** Marks the bytes with what they hold now. */
  mark(address: number, size: number, origin: number): void {
    const bytes = this.host.read(address, size);
    let added = 0;
    for (let at = address, length; at < address + size; at += length) {
      length = pieceAt(at, address + size);
      const from = at - address;
      if (length === PAGE_BYTES && this.sharePattern(at, bytes.subarray(from, from + length), origin)) {
        added += length;
        continue;
      }
      const page = this.ownPage(at);
      if (!page) continue;
      const before = page.count;
      for (let i = 0, cell = at % PAGE_BYTES; i < length; i++, cell++) {
        if (page.cells[cell] === 0) page.count++;
        page.cells[cell] = (origin << 8) | bytes[from + i];
      }
      added += page.count - before;
    }
    this.tell(address, size, added);
  }

  clear(address: number, size: number): void {
    for (let at = address, length; at < address + size; at += length) {
      length = pieceAt(at, address + size);
      if (this.hasMark(at, length)) this.put(at, length, undefined);
    }
  }

  /** As memmove, which may be yet to come. Returns whether any of the bytes is undefined. */
  copy(to: number, from: number, size: number): boolean {
    const pieces: [number, Uint16Array][] = [];
    this.forEachPiece(from, size, (at, cells) => pieces.push([at - from + to, cells.slice()]));
    this.clear(to, size);
    for (const [start, cells] of pieces) {
      const first = pieceAt(start, start + cells.length);
      this.put(start, first, cells);
      if (first < cells.length) this.put(start + first, cells.length - first, cells.subarray(first));
    }
    return pieces.length > 0;
  }

  /** The first undefined byte among these. */
  find(address: number, size: number): { address: number; origin: number } | undefined {
    if (!this.isNear(address, size)) return undefined;
    let found: ReturnType<UndefinedMarks['find']>;
    this.forEachPiece(address, size, (at, cells) => {
      const offset = cells.findIndex(Boolean);
      found ??= { address: at + offset, origin: cells[offset] >> 8 };
    });
    return found;
  }

  within(address: number, size: number): number[] {
    const ranges: number[] = [];
    this.forEachPiece(address, size, (at, cells) => {
      for (let i = 0; i < cells.length; i++) {
        if (cells[i] === 0) continue;
        if (ranges[ranges.length - 1] === at + i) ranges[ranges.length - 1]++;
        else ranges.push(at + i, at + i + 1);
      }
    });
    return ranges;
  }

  /** Visits the part on each page, if some of it is still undefined. */
  private forEachPiece(address: number, size: number, visit: (at: number, cells: Uint16Array) => void): void {
    for (let at = address, length; at < address + size; at += length) {
      length = pieceAt(at, address + size);
      if (!this.hasMark(at, length)) continue;
      if (at < REGISTER_ADDRESS) this.clearChanged(at, length);
      if (!this.hasMark(at, length)) continue;
      const offset = at % PAGE_BYTES;
      visit(at, this.pageAt(at).cells.subarray(offset, offset + length));
    }
  }

  private hasMark(at: number, length: number): boolean {
    const { cells, count } = this.pageAt(at);
    for (let i = at % PAGE_BYTES, end = i + length; count > 0 && i < end; i++)
      if (cells[i] !== 0) return true;
    return false;
  }

  private clearChanged(at: number, length: number): void {
    const { cells } = this.pageAt(at);
    const base = at - (at % PAGE_BYTES);
    // Whole words count, but a script's array may end within one.
    let [first, end] = [at - base, at - base + length];
    while (first % WORD_BYTES !== 0 && cells[first - 1] !== 0) first--;
    while (end % WORD_BYTES !== 0 && cells[end] !== 0) end++;
    const bytes = this.host.read(base + first, end - first);
    for (let i = first; i < end; i++) {
      if (cells[i] === 0 || (cells[i] & 0xff) === bytes[i - first]) continue;
      const word = i - (i % WORD_BYTES);
      this.put(base + word, WORD_BYTES, undefined);
      i = word + WORD_BYTES - 1;
    }
  }

  /** Within one page. Without `cells` the bytes become defined. */
  private put(at: number, length: number, cells: Uint16Array | undefined): void {
    const before = this.pageAt(at).count;
    const page = cells || (before > 0 && length < PAGE_BYTES) ? this.ownPage(at) : undefined;
    for (let i = 0, cell = at % PAGE_BYTES; page && i < length; i++, cell++) {
      const value = cells ? cells[i] : 0;
      page.count += Number(value !== 0) - Number(page.cells[cell] !== 0);
      page.cells[cell] = value;
    }
    if (!page?.count) this.share(at, ALL_DEFINED, 0);
    this.tell(at, length, (page?.count ?? 0) - before);
  }

  private pageAt(at: number): Page {
    const key = pageOf(at);
    if (key !== this.latestKey) this.latest = this.pages.get((this.latestKey = key)) ?? UNTOUCHED;
    return this.latest;
  }

  /** The page, ready to be changed. Past the limit there is none. */
  private ownPage(at: number): Page | undefined {
    const known = this.pageAt(at);
    if (!known.isShared) return known;
    if (this.ownPages * PAGE_BYTES >= LIMITS.undefinedHostBytes) return void (this.overflowed = true);
    const cells = this.spare ?? new Uint16Array(PAGE_BYTES);
    this.spare = undefined;
    cells.set(known.cells);
    this.ownPages++;
    this.pages.set(pageOf(at), (this.latest = { cells, count: known.count, isShared: false }));
    return this.latest;
  }

  private share(at: number, cells: Uint16Array, count: number): void {
    const known = this.pageAt(at);
    if (!known.isShared) {
      this.ownPages--;
      this.spare = known.cells;
    }
    this.pages.set(pageOf(at), (this.latest = count > 0 ? { cells, count, isShared: true } : UNTOUCHED));
  }

  private sharePattern(at: number, bytes: Uint8Array, origin: number): boolean {
    if (this.pageAt(at).count > 0) return false;
    for (let i = WORD_BYTES; i < PAGE_BYTES; i++) if (bytes[i] !== bytes[i - WORD_BYTES]) return false;
    const cellOf = (byte: number): number => (origin << 8) | byte;
    if (bytes.subarray(0, WORD_BYTES).some((byte, i) => this.pattern[i] !== cellOf(byte)))
      this.pattern = Uint16Array.from(bytes, cellOf);
    this.share(at, this.pattern, PAGE_BYTES);
    return true;
  }

  private tell(address: number, size: number, change: number): void {
    this.marked += change;
    if (change !== 0 && address < REGISTER_ADDRESS) this.host.follow(address, size, change);
  }
}

function pageOf(address: number): number {
  return Math.floor(address / PAGE_BYTES);
}

/** How many bytes from `at` to `end` lie on one page. */
function pieceAt(at: number, end: number): number {
  return Math.min(end - at, PAGE_BYTES - (at % PAGE_BYTES));
}
