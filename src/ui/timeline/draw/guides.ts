// Lines laid over the lanes on request: the critical path, and the moment at which two runs part.

import { bisector } from 'd3-array';
import type { Leg } from '../../../trace/query/critical-path.ts';
import { NONE } from '../../../trace/table.ts';
import { RULER_HEIGHT } from '../model/layout.ts';
import { criticalLine } from './marks.ts';
import { commandBand, isInView, type Frame } from './scene.ts';

const byEnd = bisector((leg: Leg) => leg.end);
/** Legs closer together than this many pixels are not told apart. */
const GRAIN = 3;

export function drawCriticalPath(frame: Frame, legs: Leg[]): void {
  const { viewport, layout, gutter, width } = frame;
  let data = '';
  for (let index = byEnd.left(legs, viewport.time(gutter)); index < legs.length;) {
    const { command, start, end } = legs[index];
    const band = command === NONE ? layout.bandOf({ table: 'calls', row: 0 }) : commandBand(frame, command);
    const [x0, x1, y] = [viewport.x(start), viewport.x(end), band.top + band.height - 1];
    data += data ? `V${y}H${x1}` : `M${x0} ${y}H${x1}`;
    if (x1 >= width) break;
    const ahead = x1 - x0 < GRAIN ? byEnd.left(legs, viewport.time(x1 + GRAIN)) : 0;
    index = Math.max(index + 1, ahead);
  }
  criticalLine(frame, data);
}

export function drawDifference(frame: Frame, time: number): void {
  const { surface, palette, viewport, scrollTop, height } = frame;
  const x = viewport.x(time);
  if (!isInView(frame, x, x)) return;
  const top = scrollTop + RULER_HEIGHT;
  surface.path(`M${x} ${top}v${height}`, { stroke: palette.note, thickness: 2, dash: [6, 3] });
  surface.path(`M${x - 6} ${top}h12l-6 8Z`, { fill: palette.note });
}
