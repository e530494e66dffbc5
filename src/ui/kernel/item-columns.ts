// A group's work-items side by side, as the columns of rows that each have a caption.

import type { Pen } from '../timeline/draw/marks.ts';
import { FONTS } from '../timeline/draw/palette.ts';
import type { Box } from '../timeline/draw/surface.ts';
import { MARGIN, RULER } from './rows.ts';

/** The heights of a row's caption, of its columns and of all of it. */
export const CAPTION = 18;
export const COLUMNS = 22;
export const PITCH = CAPTION + COLUMNS + 12;

export class ItemColumns {
  /** The width of one. */
  readonly across: number;
  private readonly pitch: number;

  constructor(
    private readonly size: number,
    private readonly width: number,
  ) {
    this.pitch = (width - 2 * MARGIN) / size;
    this.across = this.pitch > 3 ? this.pitch - 1 : this.pitch;
  }

  leftOf(item: number): number {
    return MARGIN + item * this.pitch;
  }

  middleOf(item: number): number {
    return this.leftOf(item) + this.across / 2;
  }

  /** SVG path data for columns that hang from `y`. */
  path(items: number[], y: number, heightOf: (index: number) => number = () => COLUMNS): string {
    const across = this.across.toFixed(2);
    return items
      .map(
        (item, index) =>
          `M${this.leftOf(item).toFixed(2)} ${y}h${across}v${heightOf(index).toFixed(1)}h-${across}Z`,
      )
      .join('');
  }

  boxAt(top: number): Box {
    return { x: MARGIN - 4, y: top, width: this.width - 2 * MARGIN + 8, height: PITCH - 5 };
  }

  drawRuler({ surface, palette }: Pen): void {
    const stride = 2 ** Math.ceil(Math.log2(Math.max(1, 76 / this.pitch)));
    for (let item = 0; this.leftOf(item) < this.width - 50 && item < this.size; item += stride) {
      const [x, label] = [this.leftOf(item), item === 0 ? 'local id 0' : String(item)];
      surface.rect(x, 4, 1, RULER - 8, palette.border);
      surface.text(label, x + 4, RULER / 2, FONTS.small, palette.muted);
    }
  }
}
