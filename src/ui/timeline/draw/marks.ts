// The timeline's visual language, one function a mark. The legend draws with the same ones.

import type { State } from '../../../trace/query/life.ts';
import type { FlushCause } from '../../../trace/trace.ts';
import type { Palette } from './palette.ts';
import type { Surface } from './surface.ts';

export interface Pen {
  surface: Surface;
  palette: Palette;
}

/** A horizontal extent, centred on `y`. */
export interface Bar {
  x0: number;
  x1: number;
  y: number;
  height: number;
}

export type Point = [x: number, y: number];

export const PALE = 0.3;
const HATCH_SPACING = 6;

export function solid({ surface }: Pen, { x0, x1, y, height }: Bar, colour: string, opacity = 1): void {
  surface.rect(x0, y - height / 2, x1 - x0, height, colour, opacity);
}

export function outline({ surface }: Pen, { x0, x1, y, height }: Bar, colour: string, thickness = 1): void {
  const top = y - height / 2;
  surface.rect(x0, top, x1 - x0, thickness, colour);
  surface.rect(x0, top + height - thickness, x1 - x0, thickness, colour);
  surface.rect(x0, top, thickness, height, colour);
  surface.rect(Math.max(x0, x1 - thickness), top, thickness, height, colour);
}

export const STATE_MARKS: Record<State, (pen: Pen, bar: Bar, colour: string) => void> = {
  queued({ surface }, { x0, x1, y, height }, colour) {
    surface.rect(x0, y - height / 4, 1.5, height / 2, colour);
    surface.path(`M${x0} ${y}H${x1}`, { stroke: colour, thickness: 1.75, dash: [2, 3] });
  },
  submitted: (pen, bar, colour) => outline(pen, bar, colour),
  ready: (pen, bar, colour) => solid(pen, bar, colour, PALE),
  running: (pen, bar, colour) => solid(pen, bar, colour),
  ended({ surface }, { x0, x1, y, height }, colour) {
    surface.rect(x0, y - height / 2, x1 - x0, 1.5, colour);
    surface.rect(Math.max(x0, x1 - 1.5), y - height / 2, 1.5, height, colour);
  },
};

export function hatched(pen: Pen, bar: Bar): void {
  const { surface, palette } = pen;
  const { x0, x1, y, height } = bar;
  const top = y - height / 2;
  solid(pen, bar, palette.host, 0.12);
  if (x1 - x0 >= HATCH_SPACING) {
    let data = '';
    for (let x = Math.floor(x0) - height; x < x1; x += HATCH_SPACING)
      data += `M${x} ${top + height}l${height} ${-height}`;
    surface.clip({ x: x0, y: top, width: x1 - x0, height }, () =>
      surface.path(data, { stroke: palette.host }),
    );
  }
  outline(pen, bar, palette.host);
}

/** Points down at what it released. The driver's own choice is faint, since it promises nothing. */
export function flushTriangle({ surface, palette }: Pen, x: number, y: number, cause: FlushCause): void {
  const size = cause === 'driver' ? 3.5 : 5;
  surface.path(`M${x - size} ${y - size * 0.8}H${x + size}L${x} ${y + size * 0.9}Z`, {
    fill: { explicit: palette.text, implicit: palette.surface, driver: palette.host }[cause],
    stroke: cause === 'driver' ? undefined : palette.text,
    thickness: 1.25,
    opacity: cause === 'driver' ? 0.75 : 1,
  });
}

export function wall({ surface, palette }: Pen, x: number, top: number, height: number): void {
  surface.rect(x - 2, top, 4, height, palette.text);
}

export function flag({ surface, palette }: Pen, x: number, y: number, height: number): void {
  const top = y - height / 2;
  surface.rect(x - 0.75, top, 1.5, height, palette.text);
  surface.path(`M${x} ${top}l${height * 0.6} ${height * 0.28}L${x} ${top + height * 0.56}Z`, {
    fill: palette.text,
  });
}

/** An event's completion; hollow if it never comes. */
export function diamond(
  { surface, palette }: Pen,
  x: number,
  y: number,
  colour: string,
  reached: boolean,
): void {
  surface.path(`M${x} ${y - 5}l5 5l-5 5l-5 -5Z`, {
    fill: reached ? colour : palette.surface,
    stroke: colour,
  });
}

export function cross({ surface, palette }: Pen, x: number, y: number): void {
  const data = `M${x - 4} ${y - 4}l8 8m0 -8l-8 8`;
  surface.path(data, { stroke: palette.surface, thickness: 5 });
  surface.path(data, { stroke: palette.fault, thickness: 2.25 });
}

/** A cut through a work-group's bar, where all its work-items met. */
export function groupBarrier({ surface, palette }: Pen, x: number, y: number, height: number): void {
  surface.rect(x - 1.5, y - height / 2, 3, height, palette.surface);
  surface.rect(x - 0.5, y - height / 2, 1, height, palette.text);
}

export function arrow(
  { surface }: Pen,
  [x0, y0]: Point,
  [x1, y1]: Point,
  colour: string,
  dash?: number[],
): void {
  const level = Math.abs(y1 - y0) < 1;
  const direction = Math.sign(level ? x1 - x0 : y1 - y0) || 1;
  const bend = (y0 + y1) / 2;
  const shaft = level ? `H${x1 - direction * 5}` : `C${x0} ${bend} ${x1} ${bend} ${x1} ${y1 - direction * 5}`;
  const head = level ? `l${-direction * 7} -3.5v7Z` : `l-3.5 ${-direction * 7}h7Z`;
  surface.path(`M${x0} ${y0}${shaft}`, { stroke: colour, thickness: 1.25, dash });
  surface.path(`M${x1} ${y1}${head}`, { fill: colour });
}

export function zigzag({ surface, palette }: Pen, [x0, y0]: Point, [x1, y1]: Point): void {
  const length = Math.hypot(x1 - x0, y1 - y0) || 1;
  const teeth = Math.max(3, Math.round(length / 6));
  const [sideX, sideY] = [((y0 - y1) / length) * 3.5, ((x1 - x0) / length) * 3.5];
  let data = `M${x0} ${y0}`;
  for (let tooth = 0; tooth < teeth; tooth++) {
    const [along, side] = [(tooth + 0.5) / teeth, tooth % 2 === 0 ? 1 : -1];
    data += `L${x0 + (x1 - x0) * along + sideX * side} ${y0 + (y1 - y0) * along + sideY * side}`;
  }
  data += `L${x1} ${y1}`;
  surface.path(data, { stroke: palette.surface, thickness: 4.5 });
  surface.path(data, { stroke: palette.fault, thickness: 2 });
  surface.path(circle(x0, y0, 3.5) + circle(x1, y1, 3.5), { fill: palette.fault, stroke: palette.surface });
}

/** The moment at which a transfer took its bytes, where that is not while it ran. */
export function copyDot({ surface, palette }: Pen, x: number, y: number, colour: string): void {
  surface.path(circle(x, y, 4), { fill: colour, stroke: palette.surface });
}

export const BADGE_RADIUS = 6.5;

/** An exclamation mark in a disc for an error, and in a ring for a note. */
export function badge({ surface, palette }: Pen, x: number, y: number, isError: boolean): void {
  const [fill, ink] = isError ? [palette.fault, palette.surface] : [palette.surface, palette.note];
  surface.path(circle(x, y, BADGE_RADIUS), { fill, stroke: ink, thickness: 1.25 });
  surface.path(`M${x} ${y - 3.75}v4.5m0 1.25v1.75`, { stroke: ink, thickness: 1.75 });
}

function circle(x: number, y: number, radius: number): string {
  return `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
}

export function criticalLine({ surface, palette }: Pen, data: string): void {
  surface.path(data, { stroke: palette.note, thickness: 3, opacity: 0.85 });
}
