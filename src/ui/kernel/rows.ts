// What the kernel view's figures share: titles in a gutter, and a stretch of simulated time of their own.

import { formatTime } from '../../trace/query/units.ts';
import type { Trace } from '../../trace/trace.ts';
import { elide, type Figure } from '../timeline/draw/figure.ts';
import type { Pen } from '../timeline/draw/marks.ts';
import { FONTS } from '../timeline/draw/palette.ts';
import type { Font } from '../timeline/draw/surface.ts';
import { axisOf } from '../timeline/model/axis.ts';
import { fitWindow, Viewport } from '../timeline/model/viewport.ts';
import type { Hotspot } from '../views/figure-view.tsx';

export interface Drawing {
  figure: Figure;
  hotspots: Hotspot[];
  /** Of a figure against time, which then shows the playhead. */
  viewport?: Viewport;
}

export const MARGIN = 12;
export const RULER = 20;

export function viewportOver(
  trace: Trace,
  start: number,
  end: number,
  left: number,
  width: number,
): Viewport {
  const axis = axisOf(trace, 'time');
  const window = fitWindow(axis.position(start), axis.position(Math.min(end, trace.end)));
  return new Viewport(axis, window, left, width - left - MARGIN);
}

/** What never ends stops at the right edge. */
export function xWithin(viewport: Viewport, time: number): number {
  return Math.max(viewport.left, Math.min(viewport.right, viewport.x(time)));
}

export function drawRuler({ surface, palette }: Pen, viewport: Viewport, height: number): void {
  const { axis, window, width, right } = viewport;
  for (const { time, label } of axis.ticks(...window, Math.max(2, width / 130))) {
    const x = viewport.x(time);
    surface.rect(x, 4, 1, height - 4, palette.border);
    if (x + 4 + surface.measure(label, FONTS.small) < right + MARGIN)
      surface.text(label, x + 4, RULER / 2, FONTS.small, palette.muted);
  }
}

export function drawTitle(
  { surface }: Pen,
  text: string,
  [x0, x1]: [number, number],
  y: number,
  font: Font,
  colour: string,
): void {
  surface.text(elide(text, x1 - x0 - 6, font, surface.measure), x0, y, font, colour);
}

export function describeSpan(start: number, end: number): string {
  return `from ${formatTime(start)} ${end === Infinity ? 'on' : `to ${formatTime(end)}`}`;
}
