// What the device executes: transfers on its copy engines, and work-groups on its compute units.

import { commandName } from '../../../trace/query/names.ts';
import { middleOf, type Band } from '../model/layout.ts';
import { reduceToPixels, type Slices } from '../model/slices.ts';
import { commandLabels, groupLabel } from '../model/wording.ts';
import { crowdColour, drawCrowd, LEAST_LABELLED_HEIGHT } from './crowd.ts';
import { LEAST_ROOM } from './labels.ts';
import { groupBarrier, solid, type Bar } from './marks.ts';
import { FONTS } from './palette.ts';
import { colourOf, type Frame } from './scene.ts';

const GRAIN = 3;

/** Closer together than this, barriers would blot out the bar that they cut. */
const BARRIER_SPACING = 5;

export function drawTransfers(frame: Frame, slices: Slices, band: Band): void {
  drawExecution(
    frame,
    slices,
    band,
    'many transfers',
    (row) => row,
    (row) => commandLabels(frame.trace, row),
  );
}

export function drawGroups(frame: Frame, slices: Slices, band: Band, barriers: Slices | undefined): void {
  const { trace, viewport } = frame;
  const { command } = trace.groups;
  drawExecution(
    frame,
    slices,
    band,
    'many work-groups',
    (row) => command[row],
    (row) => {
      const which = groupLabel(trace, row);
      const name = commandName(trace, command[row]);
      return [`${name} ${which}`, name, which];
    },
  );
  if (!barriers) return;
  const draw = (x: number): void => groupBarrier(frame, x, middleOf(band), barHeight(band));
  reduceToPixels(barriers, viewport, BARRIER_SPACING, {
    single(row) {
      const x = viewport.x(barriers.start[row]);
      draw(x);
      if (barHeight(band) >= LEAST_LABELLED_HEIGHT)
        frame.labels.reserve({ x: x - 1, y: band.top + 2, width: 2, height: band.height - 4 });
    },
    // Too close to tell apart: a line along the bar says that there are barriers to zoom in on.
    crowd(_, x0, x1) {
      if (x1 - x0 <= BARRIER_SPACING) return draw((x0 + x1) / 2);
      frame.surface.rect(x0, middleOf(band) + barHeight(band) / 2 - 2, x1 - x0, 1, frame.palette.surface);
    },
  });
}

function drawExecution(
  frame: Frame,
  slices: Slices,
  band: Band,
  crowdCaption: string,
  commandOf: (row: number) => number,
  textsOf: (row: number) => string[],
): void {
  const { viewport, palette, labels, shading } = frame;
  const [y, height] = [middleOf(band), barHeight(band)];
  reduceToPixels(slices, viewport, GRAIN, {
    crowd: (rows, x0, x1) =>
      drawCrowd(frame, { x0, x1, y, height }, crowdColour(frame, rows, commandOf), crowdCaption),
    single(row) {
      const [x0, x1] = [viewport.x(slices.start[row]), viewport.x(slices.end[row])];
      const bar: Bar = { x0, x1: Math.max(x0 + 1.5, x1 - 1), y, height };
      // With a command selected, its own work stands out from the rest.
      const faded = Boolean(shading?.(commandOf(row)));
      solid(frame, bar, colourOf(frame, commandOf(row)), faded ? 0.4 : 1);
      if (x1 - x0 < LEAST_ROOM || height < LEAST_LABELLED_HEIGHT) return;
      const colour = faded ? palette.text : palette.onCommand;
      labels.add({
        texts: textsOf(row),
        font: height < 16 ? FONTS.small : FONTS.label,
        spots: [{ ...bar, align: 'middle', colour }],
      });
    },
  });
}

function barHeight({ height }: Band): number {
  return Math.min(16, height - (height > 8 ? 2 : 1));
}
