// The host's calls and callbacks.

import { subjectName } from '../../../trace/query/names.ts';
import { counted } from '../../../trace/query/units.ts';
import { NEVER } from '../../../trace/table.ts';
import { middleOf, type Band } from '../model/layout.ts';
import { reduceToPixels, type Slices } from '../model/slices.ts';
import { callLabels, choreOf, isSetUp } from '../model/wording.ts';
import { LEAST_ROOM } from './labels.ts';
import { hatched, PALE, solid, type Bar } from './marks.ts';
import { FONTS } from './palette.ts';
import type { Frame } from './scene.ts';
import { shadeBehind } from './shades.ts';

const GRAIN = 2;
const LEAST_CALL_ROOM = 29;
const LEAST_SET_UP_ROOM = 80;
/** So many calls of a crowd decide whether it is all set-up. */
const CROWD_SAMPLE = 64;

/** Neighbouring calls that are too narrow for a label each, and so share one. */
interface Group {
  x0: number;
  x1: number;
  count: number;
  isSetUp: boolean;
  /** The first call of each of its ticks and bars. */
  sample: number[];
}

export function drawCalls(frame: Frame, slices: Slices, band: Band): void {
  const { trace, viewport, palette } = frame;
  const { start, end, status } = trace.calls;
  const [y, height] = [middleOf(band), band.height - 4];
  const groups: Group[] = [];
  const join = (next: Group): void => {
    const last = groups.at(-1);
    if (last?.isSetUp !== next.isSetUp || next.x0 - last.x1 >= LEAST_ROOM) groups.push(next);
    else {
      Object.assign(last, { x1: next.x1, count: last.count + next.count });
      last.sample.push(...next.sample);
    }
  };
  // Set-up calls are low ticks, which leaves the eye to the calls that order something.
  const tick = (x0: number, x1: number): void =>
    solid(frame, { x0, x1, y: y + height / 2 - 3, height: 6 }, palette.host, 0.8);

  reduceToPixels(slices, viewport, GRAIN, {
    crowd(rows, x0, x1) {
      const onlySetUp = rows.subarray(0, CROWD_SAMPLE).every((call) => isSetUp(trace, call));
      if (onlySetUp) tick(x0, x1);
      else solid(frame, { x0, x1, y, height }, palette.host, 0.55);
      join({ x0, x1, count: rows.length, isSetUp: onlySetUp, sample: [rows[0]] });
    },
    single(row, index) {
      const bar = { x0: viewport.x(start[row]), x1: viewport.x(end[row]), y, height };
      const shade = frame.shading?.(row, 'calls');
      if (shade)
        shadeBehind(frame, shade, {
          ...bar,
          x1: viewport.x(start[slices.rows[index + 1]] ?? end[row]),
          height: band.height + 6,
        });
      const failed = status[row] < 0 && end[row] !== NEVER;
      const isNarrow = bar.x1 - bar.x0 < LEAST_CALL_ROOM;
      const isTick = bar.x1 - bar.x0 < LEAST_SET_UP_ROOM && !failed && isSetUp(trace, row);
      if (isTick) tick(bar.x0, bar.x1 - 1);
      else drawCall(frame, row, bar, failed);
      if (isTick || isNarrow) join({ ...bar, count: 1, isSetUp: isTick, sample: [row] });
    },
  });
  for (const group of groups) labelGroup(frame, group, y);
}

function drawCall(frame: Frame, row: number, bar: Bar, failed: boolean): void {
  const { trace, viewport, palette, labels } = frame;
  const isBlocked = trace.calls.blocked[row] !== NEVER;
  const colour = failed ? palette.fault : palette.host;
  const waitsFrom = isBlocked ? viewport.x(trace.calls.blocked[row]) : bar.x1;
  solid(frame, { ...bar, x1: waitsFrom }, colour, PALE);
  solid(frame, { ...bar, x1: bar.x0 + 1.5 }, colour);
  if (isBlocked) hatched(frame, { ...bar, x0: waitsFrom });
  if (bar.x1 - bar.x0 < LEAST_CALL_ROOM) return;
  labels.shelter({ x: bar.x0, y: bar.y - bar.height / 2, width: bar.x1 - bar.x0, height: bar.height });
  const spot = {
    ...bar,
    align: 'middle',
    colour: failed ? palette.error : palette.text,
    backdrop: isBlocked,
    onBar: true,
  } as const;
  // A label leaves some hatching in sight at each end.
  const spots = isBlocked
    ? [
        { ...spot, x0: waitsFrom + 3, x1: bar.x1 - 3 },
        { ...spot, x1: bar.x1 - 6 },
      ]
    : [spot];
  labels.add({ texts: callLabels(trace, row), spots, font: isBlocked ? FONTS.label : FONTS.small });
}

function labelGroup({ trace, labels, palette }: Frame, group: Group, y: number): void {
  const { x0, x1, count, sample } = group;
  if (x1 - x0 < LEAST_ROOM) return;
  const spot = { x0, x1, y, align: 'middle', colour: palette.text, backdrop: true } as const;
  if (group.isSetUp)
    labels.add({
      texts: [...(count === 1 ? callLabels(trace, sample[0]) : []), choreOf(trace, sample)],
      font: FONTS.small,
      spots: [{ ...spot, x0: x0 - 4, y: y - 4, colour: palette.muted, backdrop: false }],
    });
  else if (count > 1) labels.add({ texts: [counted(count, 'call')], font: FONTS.small, spots: [spot] });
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
