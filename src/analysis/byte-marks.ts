import type { Ranges } from '../trace/ranges.ts';

/**
 * A set of the addresses from `start` to `end`. Unlike with Ranges, a change costs only as much as it is large,
 * however scattered the set is.
 */
export class ByteMarks {
  /** Most sets stay empty. */
  private marks: Uint8Array | undefined;

  constructor(
    private readonly start: number,
    private readonly end: number,
  ) {}

  add(ranges: Ranges): void {
    this.marks ??= new Uint8Array(this.end - this.start);
    this.fill(ranges, 1);
  }

  remove(ranges: Ranges): void {
    this.fill(ranges, 0);
  }

  /** The parts of `ranges` that are in the set. */
  within(ranges: Ranges): Ranges {
    const found: number[] = [];
    for (let i = 0; this.marks && i < ranges.length; i += 2) {
      const part = this.marks.subarray(ranges[i] - this.start, ranges[i + 1] - this.start);
      for (let from = part.indexOf(1); from >= 0;) {
        const gap = part.indexOf(0, from);
        const to = gap < 0 ? part.length : gap;
        found.push(ranges[i] + from, ranges[i] + to);
        from = part.indexOf(1, to);
      }
    }
    return found;
  }

  private fill(ranges: Ranges, mark: 0 | 1): void {
    for (let i = 0; i < ranges.length; i += 2)
      this.marks?.fill(mark, ranges[i] - this.start, ranges[i + 1] - this.start);
  }
}
