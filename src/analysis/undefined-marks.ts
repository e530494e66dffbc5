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

export class UndefinedMarks {
  /** Some bytes went unmarked, for want of room. */
  overflowed = false;
  private readonly pages = new Map<number, Page>();
  private ownPages = 0;
  /** A new buffer repeats one word, and may be huge. */
  private pattern: Uint16Array = new Uint16Array();

  constructor(private readonly host: HostMemory) {}

  get isEmpty(): boolean {
    return this.pages.size === 0;
  }

  /** False only if all these bytes are defined. */
  isNear(address: number, size: number): boolean {
    for (let page = pageOf(address); page * PAGE_BYTES < address + size; page++)
      if (this.pages.has(page)) return true;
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
      visit(at, this.pages.get(pageOf(at))!.cells.subarray(offset, offset + length));
    }
  }

  private hasMark(at: number, length: number): boolean {
    const cells = this.pages.get(pageOf(at))?.cells;
    for (let i = at % PAGE_BYTES, end = i + length; cells && i < end; i++) if (cells[i] !== 0) return true;
    return false;
  }

  private clearChanged(at: number, length: number): void {
    const { cells } = this.pages.get(pageOf(at))!;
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
    const key = pageOf(at);
    const whole = !cells && length === PAGE_BYTES;
    const page = whole ? this.pages.get(key) : this.ownPage(at, !cells);
    if (!page) return;
    let change = whole ? -page.count : 0;
    for (let i = 0, cell = at % PAGE_BYTES; !whole && i < length; i++, cell++) {
      const value = cells ? cells[i] : 0;
      change += Number(value !== 0) - Number(page.cells[cell] !== 0);
      page.cells[cell] = value;
    }
    if ((page.count += change) === 0) {
      this.pages.delete(key);
      if (!page.isShared) this.ownPages--;
    }
    this.tell(at, length, change);
  }

  /** The page, ready to be changed; none past the limit, nor if there is nothing to clear. */
  private ownPage(at: number, clears: boolean = false): Page | undefined {
    const key = pageOf(at);
    const known = this.pages.get(key);
    if (known ? !known.isShared : clears) return known;
    if (this.ownPages * PAGE_BYTES >= LIMITS.undefinedHostBytes) {
      this.overflowed = true;
      this.pages.delete(key);
      return undefined;
    }
    const cells = known?.cells.slice() ?? new Uint16Array(PAGE_BYTES);
    const page = { cells, count: known?.count ?? 0, isShared: false };
    this.pages.set(key, page);
    this.ownPages++;
    return page;
  }

  private sharePattern(at: number, bytes: Uint8Array, origin: number): boolean {
    if (this.pages.has(pageOf(at))) return false;
    for (let i = WORD_BYTES; i < PAGE_BYTES; i++) if (bytes[i] !== bytes[i - WORD_BYTES]) return false;
    const cellOf = (byte: number): number => (origin << 8) | byte;
    if (bytes.subarray(0, WORD_BYTES).some((byte, i) => this.pattern[i] !== cellOf(byte)))
      this.pattern = Uint16Array.from(bytes, cellOf);
    this.pages.set(pageOf(at), { cells: this.pattern, count: PAGE_BYTES, isShared: true });
    return true;
  }

  private tell(address: number, size: number, change: number): void {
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
