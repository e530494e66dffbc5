// A command's range or bytes in words, for the timeline. A line mostly repeats its last sizes, and wording them again
// would cost as much as the rest of the enqueue.

import type { NDRange } from '../machine/machine.ts';
import type { Recorder } from '../trace/recorder.ts';
import { describeRange, hasSameSizes } from './device/ndrange.ts';

export interface ByteSpan {
  size: number;
  rows: number;
  offset: number;
}

export class Details {
  /** By site. */
  private readonly ranges = new Map<number, { range: NDRange; text: number }>();
  private readonly spans = new Map<number, { span: ByteSpan; text: number }>();

  constructor(private readonly trace: Recorder) {}

  /** Like the next, gives an index into the trace's strings. */
  ofRange(site: number, range: NDRange): number {
    let last = this.ranges.get(site);
    if (!last || !hasSameSizes(last.range, range))
      this.ranges.set(site, (last = { range, text: this.trace.string(describeRange(range)) }));
    return last.text;
  }

  ofBytes(site: number, span: ByteSpan): number {
    let last = this.spans.get(site);
    if (!last || !isSameSpan(last.span, span))
      this.spans.set(site, (last = { span, text: this.trace.string(describeSpan(span)) }));
    return last.text;
  }
}

function isSameSpan(a: ByteSpan, b: ByteSpan): boolean {
  return a.size === b.size && a.rows === b.rows && a.offset === b.offset;
}

function describeSpan({ size, rows, offset }: ByteSpan): string {
  return `${size} ${size === 1 ? 'byte' : 'bytes'}${rows > 1 ? ` in ${rows} rows` : ''}${offset === 0 ? '' : ` from offset ${offset}`}`;
}
