// Where each element lies in a heat map or a picture. A volume is laid out as its slices, with gaps between them.

import type { Format } from '../../trace/playback/memory-log.ts';
import { NONE } from '../../trace/table.ts';

/** A longer row or column is wrapped: a canvas has a limit too. */
const LONGEST = 4096;

export class Grid {
  /** In cells, with the gaps. */
  readonly columns: number;
  readonly rows: number;
  /** Of one slice. */
  readonly width: number;
  readonly height: number;
  private readonly across: number;
  private readonly gap: number;

  /** `aspect` is the width over the height of the room that there is. */
  constructor(
    readonly count: number,
    { width, height }: Pick<Format, 'width' | 'height'>,
    aspect: number,
  ) {
    this.width = Math.max(
      1,
      Math.min(count, LONGEST, width ?? 2 ** Math.round(Math.log2(count * aspect) / 2)),
    );
    this.height = Math.min(LONGEST, height ?? Infinity, Math.ceil(count / this.width));
    const slices = Math.ceil(count / (this.width * this.height));
    const down = Math.max(
      1,
      Math.min(slices, Math.round(Math.sqrt((slices * this.width) / (aspect * this.height)))),
    );
    this.across = Math.ceil(slices / down);
    this.gap = Math.ceil(this.width / 16);
    this.columns = this.across * (this.width + this.gap) - this.gap;
    this.rows = Math.ceil(slices / this.across) * (this.height + this.gap) - this.gap;
  }

  /** Its place among `columns` by `rows` cells, row by row. */
  cellOf(element: number): number {
    const { width, height, across, gap } = this;
    const line = Math.floor(element / width);
    const slice = Math.floor(line / height);
    const row = Math.floor(slice / across) * (height + gap) + (line % height);
    return row * this.columns + (slice % across) * (width + gap) + (element % width);
  }

  /** NONE in a gap or past the end. */
  elementAt(column: number, row: number): number {
    const { width, height, across, gap } = this;
    const [x, y] = [column % (width + gap), row % (height + gap)];
    const slice = Math.floor(row / (height + gap)) * across + Math.floor(column / (width + gap));
    const element = (slice * height + y) * width + x;
    return x >= 0 && y >= 0 && x < width && y < height && column < this.columns && element < this.count
      ? element
      : NONE;
  }
}
