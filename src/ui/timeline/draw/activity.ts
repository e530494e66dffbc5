// A lane in one thin strip, for a collapsed lane and for the minimap.

import { kindOf } from '../../../trace/query/names.ts';
import type { Trace } from '../../../trace/trace.ts';
import type { Lane } from '../model/lane.ts';
import type { Band } from '../model/layout.ts';
import { reduceToPixels } from '../model/slices.ts';
import type { Viewport } from '../model/viewport.ts';
import type { Pen } from './marks.ts';
import { KIND_COLOURS } from './palette.ts';

export function drawActivity(
  { surface, palette }: Pen,
  trace: Trace,
  viewport: Viewport,
  lane: Lane,
  band: Band,
): void {
  const fill = (x0: number, x1: number, colour: string, opacity: number): void =>
    surface.rect(x0, band.top, x1 - x0, band.height, colour, opacity);
  for (const track of lane.tracks) {
    if (track.kind === 'density' || track.kind === 'level') {
      const { times, values } = track.level;
      fill(
        viewport.x(times[0]),
        viewport.x(values.at(-1) === 0 ? times.at(-1)! : Infinity),
        palette.host,
        0.3,
      );
    }
    if (!('slices' in track) || track.kind === 'flushes') continue;
    const { kind, slices } = track;
    const draw = (row: number, x0: number, x1: number): void => {
      if (kind === 'calls' || kind === 'callbacks') return fill(x0, x1, palette.host, 0.7);
      const command = kind === 'groups' ? trace.groups.command[row] : row;
      fill(x0, x1, palette[KIND_COLOURS[kindOf(trace, command)]], kind === 'lives' ? 0.3 : 1);
    };
    reduceToPixels(slices, viewport, 4, {
      crowd: (rows, x0, x1) => draw(rows[rows.length >> 1], x0, x1),
      single: (row) => draw(row, viewport.x(slices.start[row]), viewport.x(slices.end[row])),
    });
  }
}
