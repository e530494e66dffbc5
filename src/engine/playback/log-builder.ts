// Appends writes to a memory log, and keeps it within its budget around the time that was asked for.

import type { Location } from '../../trace/location.ts';
import {
  isOnHost,
  MEMORY_SCHEMAS,
  WRITE_SOURCES,
  type Block,
  type MemoryLog,
  type WriteSource,
} from '../../trace/playback/memory-log.ts';
import { subtract, type Ranges } from '../../trace/ranges.ts';
import { NEVER, NONE, TableBuilder } from '../../trace/table.ts';

/** On each side. */
const MAX_BLOCKS = 1000;
/** What a row of either table counts against the budget. */
const ROW_BYTES = 32;
const WORD = 4;

export interface Writer {
  source: WriteSource;
  time: number;
  command?: number;
  groupRow?: number;
  group?: number;
  call?: number;
}

/** A block while the run goes on. */
export interface Tracked {
  index: number;
  block: Block;
  /** Its bytes as the log has them. */
  mirror: Uint8Array;
  /** Its bytes as they are. */
  read(): Uint8Array;
  undefinedIn(start: number, end: number): Ranges;
}

type Recorded = Pick<
  MemoryLog,
  'blocks' | 'writes' | 'pieces' | 'data' | 'locations' | 'from' | 'until' | 'omitsBlocks'
>;

export class LogBuilder {
  private readonly blocks: Block[] = [];
  private readonly live = new Set<Tracked>();
  private readonly counts = { host: 0, device: 0 };
  private readonly locations = new Map<Location, number>();
  private writes = new TableBuilder(MEMORY_SCHEMAS.writes);
  private pieces = new TableBuilder(MEMORY_SCHEMAS.pieces);
  private data = new Uint8Array(2 ** 16);
  private dataLength = 0;
  private spent = 0;
  private writer: Writer | undefined;
  private latest = 0;
  private from = 0;
  private until = NEVER;
  private omitsBlocks = false;

  /** The log is to hold the time `around`, and as much else as `budget` bytes allow. */
  constructor(
    private readonly around: number,
    private readonly budget: number,
  ) {}

  get isOpen(): boolean {
    return this.until === NEVER;
  }

  /** Undefined if there are too many. */
  track(
    about: Pick<Block, 'kind' | 'name' | 'size' | 'format'>,
    access: Pick<Tracked, 'read' | 'undefinedIn'>,
  ): Tracked | undefined {
    const block = { ...about, deleted: NEVER, racing: [] };
    if (++this.counts[isOnHost(block) ? 'host' : 'device'] > MAX_BLOCKS) {
      this.omitsBlocks = true;
      return undefined;
    }
    const tracked = {
      index: this.blocks.push(block) - 1,
      block,
      mirror: new Uint8Array(block.size),
      ...access,
    };
    this.live.add(tracked);
    return tracked;
  }

  retire(tracked: Tracked, time: number): void {
    if (!this.live.delete(tracked)) return;
    tracked.block.deleted = time;
    tracked.mirror = new Uint8Array();
  }

  /** Logs what the ranges now hold. Calls with the same `writer` object make one write. */
  log(writer: Writer, tracked: Tracked, ranges: Ranges, location?: Location, gaps?: Ranges): void {
    if (ranges.length === 0 || !this.live.has(tracked) || !this.begin(writer)) return;
    const bytes = tracked.read();
    for (let i = 0; i < ranges.length; i += 2) {
      tracked.mirror.set(bytes.subarray(ranges[i], ranges[i + 1]), ranges[i]);
    }
    const missing =
      gaps ?? ranges.flatMap((start, i) => (i % 2 ? [] : tracked.undefinedIn(start, ranges[i + 1])));
    this.append(tracked, ranges, missing, location);
  }

  /** The parts of the ranges, in whole words, that no longer hold what the log says. */
  changed({ mirror, read }: Tracked, ranges: Ranges): number[] {
    const changed: number[] = [];
    const bytes = read();
    for (let i = 0; i < ranges.length; i += 2) {
      const end = Math.min(ranges[i + 1], mirror.length);
      for (let at = ranges[i]; at < end; at++) {
        if (bytes[at] === mirror[at]) continue;
        const word = at - (at % WORD);
        const [from, to] = [Math.max(ranges[i], word), Math.min(end, word + WORD)];
        if (changed.at(-1) === from) changed[changed.length - 1] = to;
        else changed.push(from, to);
        at = to - 1;
      }
    }
    return changed;
  }

  finish(): Recorded {
    const { blocks, from, until, omitsBlocks } = this;
    const tables = { writes: this.writes.snapshot(), pieces: this.pieces.snapshot() };
    const data = this.data.slice(0, this.dataLength);
    return { blocks, ...tables, data, locations: [...this.locations.keys()], from, until, omitsBlocks };
  }

  private begin(writer: Writer): boolean {
    if (writer === this.writer || !this.isOpen) return this.isOpen;
    const time = Math.max(writer.time, this.latest);
    if (this.spent > this.budget && time > this.latest) {
      if (time > this.around) this.until = time;
      else this.startAfresh();
    }
    if (this.isOpen) this.addWrite((this.writer = writer), (this.latest = time));
    return this.isOpen;
  }

  /** Forgets the writes so far, but for what they have left. */
  private startAfresh(): void {
    this.writes = new TableBuilder(MEMORY_SCHEMAS.writes);
    this.pieces = new TableBuilder(MEMORY_SCHEMAS.pieces);
    this.dataLength = 0;
    this.from = this.latest;
    this.addWrite({ source: 'earlier', time: this.from }, this.from);
    for (const tracked of this.live) {
      const { size } = tracked.block;
      this.append(tracked, [0, size], tracked.undefinedIn(0, size));
    }
    this.spent = 0;
  }

  private addWrite({ source, command, groupRow, group, call }: Writer, time: number): void {
    const row = this.writes.add();
    const { columns } = this.writes;
    columns.time[row] = time;
    columns.source[row] = WRITE_SOURCES.indexOf(source);
    columns.command[row] = command ?? NONE;
    columns.groupRow[row] = groupRow ?? NONE;
    columns.group[row] = group ?? NONE;
    columns.call[row] = call ?? NONE;
    this.spent += ROW_BYTES;
  }

  private append({ index, mirror }: Tracked, ranges: Ranges, gaps: Ranges, location?: Location): void {
    if (location && !this.locations.has(location)) this.locations.set(location, this.locations.size);
    const add = (set: Ranges, isDefined: boolean): void => {
      for (let i = 0; i < set.length; i += 2) {
        const row = this.pieces.add();
        const { columns } = this.pieces;
        columns.write[row] = this.writes.length - 1;
        columns.block[row] = index;
        columns.offset[row] = set[i];
        columns.size[row] = set[i + 1] - set[i];
        if (location) columns.location[row] = this.locations.get(location)!;
        if (isDefined) columns.data[row] = this.store(mirror.subarray(set[i], set[i + 1]));
        this.spent += ROW_BYTES;
      }
    };
    add(gaps.length > 0 ? subtract(ranges, gaps) : ranges, true);
    add(gaps, false);
  }

  private store(bytes: Uint8Array): number {
    const start = this.dataLength;
    this.dataLength += bytes.length;
    this.spent += bytes.length;
    if (this.dataLength > this.data.length) {
      const larger = new Uint8Array(Math.max(this.dataLength, 2 * this.data.length));
      larger.set(this.data.subarray(0, start));
      this.data = larger;
    }
    this.data.set(bytes, start);
    return start;
  }
}
