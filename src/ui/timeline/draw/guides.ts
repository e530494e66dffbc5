// Lines laid over the lanes: the critical path, the moment at which two runs part, and the playhead of a figure.

import { bisector } from 'd3-array';
import type { Leg } from '../../../trace/query/critical-path.ts';
import { NONE } from '../../../trace/table.ts';
import { RULER_HEIGHT } from '../model/layout.ts';
import type { Viewport } from '../model/viewport.ts';
import { criticalLine, type Pen } from './marks.ts';
import { commandBand, isInView, type Frame } from './scene.ts';

const byEnd = bisector((leg: Leg) => leg.end);
/** Where more legs than this lie within so many pixels, the first stands for all, and none is joined to the next. */
const MOST_IN_A_GRAIN = 4;
const GRAIN = 6;

export function drawCriticalPath(frame: Frame, legs: Leg[]): void {
  const { viewport, layout, gutter, width } = frame;
  let [data, joins] = ['', ''];
  let lastY: number | undefined;
  for (let index = byEnd.left(legs, viewport.time(gutter)); index < legs.length;) {
    const { command, start, end } = legs[index];
    const band = command === NONE ? layout.bandOf({ table: 'calls', row: 0 }) : commandBand(frame, command);
    const [x0, x1, y] = [viewport.x(start), viewport.x(end), band.top + band.height - 1];
    const skipped = byEnd.left(legs, viewport.time(x0 + GRAIN)) - index;
    const isCrowded = skipped > MOST_IN_A_GRAIN;
    data += `M${x0} ${y}H${isCrowded ? x0 + GRAIN : x1}`;
    if (!isCrowded && lastY !== undefined) joins += `M${x0} ${lastY}V${y}`;
    if (x1 >= width) break;
    lastY = y;
    index += isCrowded ? skipped : 1;
  }
  criticalLine(frame, data);
  frame.surface.path(joins, { stroke: frame.palette.note });
}

export function drawDifference(frame: Frame, time: number): void {
  const { surface, palette, viewport, scrollTop, height } = frame;
  const x = viewport.x(time);
  if (!isInView(frame, x, x)) return;
  const top = scrollTop + RULER_HEIGHT;
  surface.path(`M${x} ${top}v${height}`, { stroke: palette.note, thickness: 2, dash: [6, 3] });
  surface.path(`M${x - 6} ${top}h12l-6 8Z`, { fill: palette.note });
}

/** Veils what has yet to happen. At the end of the run there is no time, and nothing to draw. */
export function drawPlayhead(
  { surface, palette }: Pen,
  viewport: Viewport,
  [top, bottom]: [number, number],
  time: number | undefined,
): void {
  if (time === undefined || viewport.x(time) >= viewport.right) return;
  const x = Math.max(viewport.left, viewport.x(time));
  surface.rect(x, top, viewport.right - x, bottom - top, palette.surface, 0.55);
  if (viewport.x(time) >= viewport.left) surface.rect(x - 1, top - 4, 2, bottom - top + 4, palette.text);
}
