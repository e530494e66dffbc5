// Places a frame's labels once everything else is drawn. A label is shown whole and clear of every other, or not at all.

import type { Subject } from '../../../trace/query/keys.ts';
import type { Target } from '../model/pick.ts';
import type { Pen } from './marks.ts';
import { FONTS } from './palette.ts';
import type { Box, Font } from './surface.ts';

/** A stretch of one row in which a label may stand. */
export interface Spot {
  x0: number;
  x1: number;
  y: number;
  align: 'start' | 'middle' | 'end';
  colour: string;
  /** Blanks out what lies behind the text. */
  backdrop?: boolean;
  /** May stand on a sheltered bar. */
  onBar?: boolean;
}

export interface Label {
  /** The longest first. */
  texts: string[];
  /** The best first. */
  spots: Spot[];
  font?: Font;
  /** Placed before the others. */
  urgent?: boolean;
  /** What a click on it selects. */
  subject?: Subject;
}

/** No label is narrower, so a painter need not word one for less room. */
export const LEAST_ROOM = 22;
const MARGIN = 2.5;

export class Labels {
  private readonly wanted: Label[] = [];
  private readonly taken: Box[] = [];
  private readonly sheltered: Box[] = [];

  constructor(
    private readonly pen: Pen,
    private readonly left: number,
    private readonly right: number,
  ) {}

  add(label: Label): void {
    this.wanted.push(label);
  }

  /** Keeps labels off a mark. */
  reserve(box: Box): void {
    this.taken.push(box);
  }

  /** Keeps all labels but its own off a bar. */
  shelter(box: Box): void {
    this.sheltered.push(box);
  }

  draw(): Target[] {
    const targets: Target[] = [];
    for (const label of this.wanted.sort((a, b) => Number(b.urgent ?? false) - Number(a.urgent ?? false))) {
      const { texts, spots, font = FONTS.label, subject } = label;
      const isDrawn = texts.some((text) => spots.some((spot) => this.tryToDraw(text, spot, font)));
      if (isDrawn && subject) targets.push({ ...this.taken[this.taken.length - 1], subject });
    }
    return targets;
  }

  private tryToDraw(text: string, spot: Spot, font: Font): boolean {
    const { surface, palette } = this.pen;
    const width = surface.measure(text, font) + 2 * MARGIN;
    const height = font.size + 1;
    const y = spot.y - height / 2;
    const x = this.findRoom(spot, width, y, height);
    if (x === undefined) return false;
    this.taken.push({ x, y, width, height });
    if (spot.backdrop) surface.rect(x + 1, y, width - 2, height, palette.surface, 0.92);
    surface.text(text, x + MARGIN, spot.y, font, spot.colour);
    return true;
  }

  /** The free x nearest to where the spot would have the label. */
  private findRoom(spot: Spot, width: number, y: number, height: number): number | undefined {
    const [first, last] = [Math.max(spot.x0, this.left), Math.min(spot.x1, this.right) - width];
    if (last < first) return undefined;
    const ideal = { start: first, middle: (first + last) / 2, end: last }[spot.align];
    const obstacles = (spot.onBar ? [this.taken] : [this.taken, this.sheltered]).flatMap((boxes) =>
      boxes.filter(
        (box) =>
          box.y < y + height && y < box.y + box.height && box.x < last + width && first < box.x + box.width,
      ),
    );
    // A label that strayed far would seem to name something else.
    const strays = (x: number): boolean => spot.align !== 'middle' && Math.abs(x - ideal) > LEAST_ROOM;
    return [ideal, ...obstacles.flatMap((box) => [box.x - width - 0.01, box.x + box.width + 0.01])]
      .filter((x) => x >= first && x <= last && !strays(x))
      .sort((a, b) => Math.abs(a - ideal) - Math.abs(b - ideal))
      .find((x) => obstacles.every((box) => x + width <= box.x || box.x + box.width <= x));
  }
}
