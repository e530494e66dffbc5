// One launch's work-groups, on the compute units that ran them.

import { groups as groupBy, max, min } from 'd3-array';
import { rowsWhere } from '../../trace/query/rows.ts';
import { formatCount } from '../../trace/query/units.ts';
import type { Trace } from '../../trace/trace.ts';
import { groupBarrier, outline, solid, type Bar, type Pen } from '../timeline/draw/marks.ts';
import { FONTS } from '../timeline/draw/palette.ts';
import { reduceToPixels, slicesOf } from '../timeline/model/slices.ts';
import { groupLabel } from '../timeline/model/wording.ts';
import {
  describeSpan,
  drawRuler,
  drawTitle,
  MARGIN,
  RULER,
  viewportOver,
  xWithin,
  type Drawing,
} from './rows.ts';

interface UnitsOptions {
  width: number;
  /** The group whose work-items are on show. */
  open: number | undefined;

  onOpen: (group: number) => void;
}

const GUTTER = 64;
const PITCH = 17;
const GRAIN = 4;

/** `rows` are the launch's, in the trace's groups. */
export function drawUnits(trace: Trace, rows: number[], { width, open, onOpen }: UnitsOptions): Drawing {
  const { groups, barriers } = trace;
  const span = [min(rows, (row) => groups.start[row])!, max(rows, (row) => groups.end[row])!] as const;
  const viewport = viewportOver(trace, ...span, GUTTER, width);
  const command = groups.command[rows[0]];
  const met = rowsWhere(barriers.length, (row) => groups.command[barriers.group[row]] === command);

  const bars: (Bar & { text: string; row?: number })[] = [];
  const cuts: Bar[] = [];
  const units = groupBy(rows, (row) => groups.unit[row]).sort(([a], [b]) => a - b);
  const middleOf = (index: number): number => RULER + (index + 0.5) * PITCH;
  units.forEach(([unit, own], index) => {
    const line = { y: middleOf(index), height: PITCH - 3 };
    reduceToPixels(slicesOf(own, groups.start, groups.end), viewport, GRAIN, {
      crowd: (crowd, x0, x1) =>
        bars.push({
          ...line,
          x0,
          x1,
          text: `${formatCount(crowd.reduce((sum, row) => sum + groups.count[row], 0))} groups`,
        }),
      single(row) {
        const [x0, x1] = [xWithin(viewport, groups.start[row]), xWithin(viewport, groups.end[row]) - 1];

        bars.push({ ...line, x0, x1, text: groupLabel(trace, row), row });
      },
    });
    const here = met.filter((row) => groups.unit[barriers.group[row]] === unit);
    reduceToPixels(slicesOf(here, barriers.time), viewport, GRAIN, {
      crowd: (_, x0, x1) => cuts.push({ ...line, x0, x1 }),
      single: (row) => cuts.push({ ...line, x0: viewport.x(barriers.time[row]), x1: 0 }),
    });
  });

  const height = RULER + units.length * PITCH + 2;
  const draw = (pen: Pen): void => {
    const { surface, palette } = pen;
    drawRuler(pen, viewport, height);
    units.forEach(([unit], index) =>
      drawTitle(pen, `unit ${unit}`, [MARGIN, GUTTER], middleOf(index), FONTS.small, palette.muted),
    );
    for (const bar of bars) solid(pen, bar, palette.kernel);
    for (const { x0, x1, y, height: tall } of cuts) {
      if (x1 > x0) surface.rect(x0, y + tall / 2 - 2, x1 - x0, 1, palette.surface);
      else groupBarrier(pen, x0, y, tall);
    }
    for (const bar of bars) {
      const { x0, x1, y, text, row } = bar;
      const limit = Math.min(
        x1,
        ...cuts.filter((cut) => cut.y === y && cut.x0 > x0 && cut.x1 === 0).map((cut) => cut.x0),
      );
      const label = [text, text.replace('group ', '')].find(
        (each) => surface.measure(each, FONTS.small) + 7 < limit - x0,
      );
      if (label) surface.text(label, x0 + 4, y - 0.5, FONTS.small, palette.onCommand);
      if (row !== undefined && groups.group[row] === open)
        outline(pen, { x0: x0 - 2, x1: x1 + 2, y, height: PITCH + 1 }, palette.text, 2);
    }
  };
  const hotspots = bars.flatMap(({ x0, x1, y, text, row }) =>
    row === undefined
      ? []
      : {
          x: x0,
          y: y - PITCH / 2,
          width: x1 - x0,
          height: PITCH,
          label: `${text} on unit ${groups.unit[row]}, ${describeSpan(groups.start[row], groups.end[row])}`,
          isShortcut: true,
          choose: () => onOpen(groups.group[row]),
        },
  );
  return { figure: { width, height, draw }, hotspots, viewport };
}
