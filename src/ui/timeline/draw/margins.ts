// What frames the lanes: the ruler above them, and their titles in the gutter.

import { NEVER } from '../../../trace/table.ts';
import { RULER_HEIGHT, TITLE_HEIGHT, type PlacedLane } from '../model/layout.ts';
import { elide } from './figure.ts';
import { Labels } from './labels.ts';
import { FONTS } from './palette.ts';
import type { Frame } from './scene.ts';
import type { Font } from './surface.ts';

const TICK_SPACING = 110;
const TITLE_INDENT = 19;

const AXIS_NAMES = { time: ['simulated time', 'sim. time'], steps: ['simulated, by step', 'sim. steps'] };

export function drawAxisName(frame: Frame): void {
  drawFitted(
    frame,
    AXIS_NAMES[frame.viewport.axis.kind],
    8,
    RULER_HEIGHT / 2,
    FONTS.small,
    frame.palette.muted,
  );
}

export function drawRuler(frame: Frame): void {
  const { surface, palette, viewport, gutter, width, height } = frame;
  const { axis, window } = viewport;
  const labels = new Labels(frame, gutter, width);
  const y = RULER_HEIGHT / 2;
  const tail = axis.end < 1 ? viewport.x(Number.MAX_VALUE) : Infinity;
  if (tail < width) {
    surface.rect(tail, 0, width - tail, height, palette.host, 0.1);
    surface.path(`M${tail} 0V${height}`, { stroke: palette.muted, dash: [4, 3] });
    labels.add({
      texts: [frame.tailLabel],
      spots: [{ x0: tail, x1: viewport.x(NEVER) + 10, y, align: 'middle', colour: palette.text }],
    });
  }
  for (const { time, label } of axis.ticks(...window, Math.max(2, viewport.width / TICK_SPACING))) {
    const x = viewport.x(time);
    surface.rect(x, RULER_HEIGHT / 4, 1, height, palette.border, 0.7);
    labels.add({
      texts: [label],
      font: FONTS.small,
      spots: [{ x0: x + 1, x1: Math.min(tail, x + TICK_SPACING), y, align: 'start', colour: palette.muted }],
    });
  }
  labels.draw();
}

export function drawTitle(frame: Frame, { lane, top, height, collapsed }: PlacedLane): void {
  const { surface, palette } = frame;
  const subtitle = collapsed ? undefined : lane.subtitle;
  const y = top + (subtitle ? 12 : Math.min(height, TITLE_HEIGHT + 10) / 2);
  surface.rect(0, top + height - 1, frame.width, 1, palette.border);
  surface.path(collapsed ? `M8 ${y - 3.5}l3.5 3.5l-3.5 3.5` : `M6 ${y - 1.5}l3.5 3.5l3.5 -3.5`, {
    stroke: palette.muted,
    thickness: 1.25,
  });
  drawFitted(
    frame,
    [lane.title, ...(lane.shortTitle ? [lane.shortTitle] : [])],
    TITLE_INDENT,
    y,
    FONTS.title,
    palette.text,
  );
  if (subtitle)
    drawFitted(
      frame,
      [subtitle, subtitle.replace(/ (queue|used)$/, '')],
      TITLE_INDENT,
      y + 14,
      FONTS.small,
      palette.muted,
    );
}

/** The first text that fits the gutter. Only a name of the user's own can be too long for all, and is then elided. */
function drawFitted(
  { surface, gutter }: Frame,
  texts: string[],
  x: number,
  y: number,
  font: Font,
  colour: string,
): void {
  const fits = (text: string): boolean => x + surface.measure(text, font) <= gutter - 3;
  const text =
    texts.find(fits) ??
    elide(texts[texts.length - 1], gutter - 3 - x, font, (each) => surface.measure(each, font));
  surface.text(text, x, y, font, colour);
}
