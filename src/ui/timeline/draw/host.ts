// The host's calls and callbacks.

import { subjectName } from '../../../trace/query/names.ts';
import { NEVER } from '../../../trace/table.ts';
import { middleOf, type Band } from '../model/layout.ts';
import { reduceToPixels, type Slices } from '../model/slices.ts';
import { callLabels, isSetUp } from '../model/wording.ts';
import { shadeBehind } from './commands.ts';
import { LEAST_ROOM } from './labels.ts';
import { hatched, PALE, solid, type Bar } from './marks.ts';
import { FONTS } from './palette.ts';
import type { Frame } from './scene.ts';

const GRAIN = 2;

export function drawCalls(frame: Frame, slices: Slices, band: Band): void {
  const { trace, viewport, palette, labels } = frame;
  const { start, blocked, end, status } = trace.calls;
  const [y, height] = [middleOf(band), band.height - 4];
  // Set-up calls are low ticks, and each unbroken run of them shares one label.
  let setUp: Bar | null = null;
  const labelSetUp = (): void => {
    if (setUp && setUp.x1 - setUp.x0 >= LEAST_ROOM) {
      labels.add({
        texts: ['set-up'],
        font: FONTS.small,
        spots: [{ ...setUp, y: y - 4, align: 'middle', colour: palette.muted }],
      });
    }
    setUp = null;
  };

  reduceToPixels(slices, viewport, GRAIN, {
    crowd(_, x0, x1) {
      labelSetUp();
      solid(frame, { x0, x1, y, height }, palette.host, 0.55);
    },
    single(row) {
      const bar = { x0: viewport.x(start[row]), x1: viewport.x(end[row]), y, height };
      shadeBehind(frame, frame.shading?.(row, 'calls'), { ...bar, height: band.height + 6 });
      const failed = status[row] < 0 && end[row] !== NEVER;
      if (bar.x1 - bar.x0 < LEAST_ROOM && !failed && isSetUp(trace, row)) {
        solid(frame, { x0: bar.x0, x1: bar.x1 - 1, y: y + height / 2 - 3, height: 6 }, palette.host, 0.8);
        setUp = { ...bar, x0: setUp?.x0 ?? bar.x0 };
        return;
      }
      labelSetUp();
      const colour = failed ? palette.fault : palette.host;
      const waitsFrom = blocked[row] === NEVER ? bar.x1 : viewport.x(blocked[row]);
      solid(frame, { ...bar, x1: waitsFrom }, colour, PALE);
      solid(frame, { ...bar, x1: bar.x0 + 1.5 }, colour);
      if (blocked[row] !== NEVER) hatched(frame, { ...bar, x0: waitsFrom });
      if (bar.x1 - bar.x0 < LEAST_ROOM) return;
      const backdrop = blocked[row] !== NEVER;
      labels.add({
        texts: callLabels(trace, row),
        spots: [
          {
            ...bar,
            x0: bar.x0 + 1,
            align: 'middle',
            colour: failed ? palette.error : palette.text,
            backdrop,
          },
        ],
      });
    },
  });
  labelSetUp();
}

export function drawCallbacks(frame: Frame, slices: Slices, band: Band): void {
  const { trace, viewport, palette, labels } = frame;
  const [y, height] = [middleOf(band), band.height - 4];
  reduceToPixels(slices, viewport, GRAIN, {
    crowd: (_, x0, x1) => solid(frame, { x0, x1, y, height }, palette.sync),
    single(row) {
      const x0 = viewport.x(slices.start[row]);
      const bar = { x0, x1: Math.max(viewport.x(slices.end[row]), x0 + 2), y, height };
      solid(frame, bar, palette.sync);
      if (bar.x1 - bar.x0 < LEAST_ROOM) return;
      labels.add({
        texts: [subjectName(trace, { table: 'callbacks', row }), 'callback'],
        spots: [{ ...bar, align: 'middle', colour: palette.onCommand }],
      });
    },
  });
}
