// A command's life in its queue, as one bar of five states.

import { copiedEarly, STATES, stateTimes } from '../../../trace/query/life.ts';
import { commandName, kindOf } from '../../../trace/query/names.ts';
import { counted } from '../../../trace/query/units.ts';
import { NEVER, NONE } from '../../../trace/table.ts';
import { HEIGHTS } from '../model/lane.ts';
import { middleOf, type Band } from '../model/layout.ts';
import { reduceToPixels, roomAround, type Slices } from '../model/slices.ts';
import { commandLabels } from '../model/wording.ts';
import { crowdColour, crowdShade, drawCrowd } from './crowd.ts';
import { LEAST_ROOM, type Spot } from './labels.ts';
import { copyDot, cross, diamond, flag, STATE_MARKS } from './marks.ts';
import { FONTS } from './palette.ts';
import { colourOf, commandBand, isInView, type Frame } from './scene.ts';
import { shadeBehind } from './shades.ts';

/** Narrower than this, a life's five states cannot be told apart. */
const LIFE_GRAIN = 8;
const ABOVE_REACH = 70;
/** Thin tracks come by the dozen, so a coarser grain bounds a frame's cost. */
const THIN_GRAIN = 40;

/** Returns the commands that had room to be drawn in full. */
export function drawLives(frame: Frame, slices: Slices, band: Band): number[] {
  const { viewport } = frame;
  const { rows } = slices;
  const drawn: number[] = [];
  const [y, height] = [middleOf(band), barHeight(band)];
  reduceToPixels(slices, viewport, band.height < HEIGHTS.row && rows.length > 16 ? THIN_GRAIN : LIFE_GRAIN, {
    crowd(crowd, x0, x1) {
      shadeBehind(frame, crowdShade(frame, crowd), { x0, x1, y, height: band.height });
      drawCrowd(
        frame,
        { x0, x1, y, height },
        crowdColour(frame, crowd, (row) => row),
        counted(crowd.length, 'command'),
      );
    },
    single(row, index) {
      drawLife(frame, row, band, roomAround(viewport, slices, index));
      drawn.push(row);
    },
  });
  return drawn;
}

export function drawLife(frame: Frame, row: number, band: Band, room: [number, number], remark = ''): void {
  const { trace, viewport, palette, labels } = frame;
  const { status, completed } = trace.commands;
  const [y, height, colour, kind] = [
    middleOf(band),
    barHeight(band),
    colourOf(frame, row),
    kindOf(trace, row),
  ];
  const times = stateTimes(trace, row);
  const xs = times.map((time) => viewport.x(time));
  const [first, last] = [xs[0], xs[5]];

  const shade = frame.shading?.(row);
  shadeBehind(frame, shade, { x0: first - 3, x1: last + 3, y, height: band.height });
  STATES.forEach((state, index) => {
    if (times[index] === times[index + 1] || (state === 'ended' && xs[5] - xs[4] < 3)) return;
    const x1 = state === 'running' ? Math.max(xs[index + 1], xs[index] + 2) : xs[index + 1];
    STATE_MARKS[kind === 'user-event' ? 'submitted' : state](frame, { x0: xs[index], x1, y, height }, colour);
  });

  if (copiedEarly(trace, row)) {
    const x = viewport.x(trace.commands.copied[row]);
    copyDot(frame, x, y, colour);
    const spot = { x0: x + 4, x1: xs[3], y, align: 'start', colour: palette.text, onBar: true } as const;
    if (band.height >= HEIGHTS.row)
      labels.add({ texts: ['bytes copied', 'copied'], font: FONTS.small, spots: [spot] });
  }

  let markWidth = kind === 'barrier' ? 3 : 0;
  if (completed[row] !== NEVER && status[row] < 0) {
    cross(frame, last, y);
    markWidth = 6;
  } else if (kind === 'marker' && completed[row] !== NEVER) {
    flag(frame, last, y, height);
    markWidth = height * 0.6;
  } else if (kind === 'user-event') {
    diamond(frame, last, y, colour, completed[row] !== NEVER);
    markWidth = 6;
  }

  if (band.height < HEIGHTS.row || room[1] - room[0] < LEAST_ROOM || !isInView(frame, first, last)) return;
  labels.shelter({ x: first, y: y - height / 2, width: last - first, height });
  const name = commandName(trace, row);
  const beside = { y, colour: palette.text, backdrop: true };
  const spots: Spot[] = [
    { x0: xs[3], x1: xs[4], y, align: 'middle', colour: palette.onCommand, onBar: true },
    { ...beside, x0: room[0], x1: first - 3, align: 'end' },
    { ...beside, x0: last + markWidth + 3, x1: room[1], align: 'start' },
    { ...beside, x0: first + 2, x1: Math.min(xs[3], last - markWidth) - 2, align: 'middle', onBar: true },
  ];
  if (isUnderFlushes(frame, row, band)) {
    const middle = (xs[3] + xs[4]) / 2;
    spots.push({
      ...beside,
      y: y - height / 2 - 8,
      x0: middle - ABOVE_REACH,
      x1: middle + ABOVE_REACH,
      align: 'middle',
    });
  }
  const remarks = [remark, shade].filter(Boolean).join(', ');
  labels.add({
    texts: [...(remarks ? [`${name} (${remarks})`] : []), ...commandLabels(trace, row)],
    spots,
    subject: { table: 'commands', row },
  });

  if (frame.layout.firstChildOf(row) !== NONE) {
    const under = {
      x0: xs[4] + 2,
      x1: xs[5] - 2,
      y: y + 2,
      align: 'middle',
      colour: palette.muted,
      onBar: true,
    } as const;
    labels.add({
      texts: ['ended; complete when its children are', 'children pending'],
      font: FONTS.small,
      spots: [under],
    });
  }
}

/** The track of flushes is mostly empty, so the one under it may put a label there. */
function isUnderFlushes({ layout }: Frame, row: number, band: Band): boolean {
  const [first, second] = layout.laneOf(row).tracks;
  return first.track.kind === 'flushes' && second.top === band.top;
}

/** The legs of a parent's bracket, down to the lane of its children. */
export function drawBracketLegs(frame: Frame, row: number): void {
  const { trace, viewport, layout, surface } = frame;
  const child = layout.firstChildOf(row);
  const [ended, completed] = [trace.commands.ended[row], trace.commands.completed[row]].map((time) =>
    viewport.x(time),
  );
  if (child === NONE || completed - ended < LEAST_ROOM) return;
  const [from, lane] = [middleOf(commandBand(frame, row)), layout.laneOf(child)];
  const to = lane.top + lane.height - 1;
  surface.path(`M${ended} ${from}V${to}M${completed - 0.75} ${from}V${to}`, {
    stroke: colourOf(frame, row),
    dash: [1, 3],
  });
}

export function barHeight({ height }: Band): number {
  return height < HEIGHTS.row ? Math.max(2, height - 2) : HEIGHTS.row - 6;
}
