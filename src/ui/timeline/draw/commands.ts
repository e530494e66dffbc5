// Commands in their queues: their lives, the flushes that released them, barriers and events.

import { copiedEarly, STATES, stateTimes } from '../../../trace/query/life.ts';
import { commandName, kindOf, stringAt } from '../../../trace/query/names.ts';
import { counted } from '../../../trace/query/units.ts';
import { NEVER, NONE } from '../../../trace/table.ts';
import { FLUSH_CAUSES } from '../../../trace/trace.ts';
import { HEIGHTS } from '../model/lanes.ts';
import { middleOf, type Band } from '../model/layout.ts';
import type { Shade } from '../model/shading.ts';
import { reduceToPixels, type Slices } from '../model/slices.ts';
import type { Viewport } from '../model/viewport.ts';
import { commandLabels } from '../model/wording.ts';
import { crowdColour, crowdShade, drawCrowd } from './crowd.ts';
import { LEAST_ROOM, type Spot } from './labels.ts';
import {
  copyDot,
  cross,
  diamond,
  flag,
  flushTriangle,
  solid,
  STATE_MARKS,
  wall,
  type Bar,
  type Pen,
} from './marks.ts';
import { FONTS, type Palette } from './palette.ts';
import { colourOf, commandBand, isInView, type Frame } from './scene.ts';

/** Narrower than this, a life's five states cannot be told apart. */
const LIFE_GRAIN = 8;
const MARK_GRAIN = 10;
const ABOVE_REACH = 70;
/** Thin tracks come by the dozen, so a coarser grain bounds a frame's cost. */
const THIN_GRAIN = 40;

const SHADES: Record<Shade, { colour: keyof Palette; opacity: number }> = {
  before: { colour: 'host', opacity: 0.2 },
  after: { colour: 'mapping', opacity: 0.22 },
  unordered: { colour: 'fault', opacity: 0.22 },
};

export function shadeBehind(pen: Pen, shade: Shade | undefined, bar: Bar): void {
  if (shade) solid(pen, bar, pen.palette[SHADES[shade].colour], SHADES[shade].opacity);
}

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

/** From the triangle down to a command that it released. */
export function drawFlushTie(frame: Frame, row: number): void {
  const { trace, viewport, layout, surface, palette } = frame;
  const flush = trace.commands.flush[row];
  const [flushes] = layout.laneOf(row).tracks;
  if (flush === NONE || flushes?.track.kind !== 'flushes') return;
  const [x, top, band] = [
    viewport.x(trace.flushes.time[flush]),
    flushes.top + flushes.height - 2,
    commandBand(frame, row),
  ];
  const byDriver = FLUSH_CAUSES[trace.flushes.cause[flush]] === 'driver';
  // An eager driver's triangle stands right over its one command, and a tie for each would be noise.
  if (byDriver && trace.flushes.time[flush] === trace.commands.queued[row]) return;
  surface.rect(
    x - 0.5,
    top,
    1,
    middleOf(band) + barHeight(band) / 2 - top,
    byDriver ? palette.host : palette.text,
  );
}

export function drawFlushes(frame: Frame, slices: Slices, band: Band): void {
  drawInstants(frame, slices, (row, x) => {
    flushTriangle(frame, x, middleOf(band) - 1, FLUSH_CAUSES[frame.trace.flushes.cause[row]]);
    frame.labels.reserve({ x: x - 5, y: band.top, width: 10, height: band.height });
  });
}

export function drawWalls(frame: Frame, slices: Slices, lane: Band): void {
  const [top, height] = [lane.top + 3, lane.height - 6];
  drawInstants(frame, slices, (_, x) => {
    wall(frame, x, top, height);
    frame.labels.reserve({ x: x - 2, y: top, width: 4, height });
  });
}

export function drawEvents(frame: Frame, slices: Slices, band: Band): void {
  const { trace, viewport, palette, labels } = frame;
  const { start } = slices;
  const y = middleOf(band);
  drawInstants(frame, slices, (row, x, index) => {
    diamond(
      frame,
      x,
      y,
      trace.commands.status[row] < 0 && start[row] !== NEVER ? palette.fault : colourOf(frame, row),
      start[row] !== NEVER,
    );
    if (index === undefined || !isInView(frame, x, x)) return;
    const [before, after] = roomAround(viewport, slices, index);
    if (after - before < 2 * LEAST_ROOM) return;
    const beside = { y, colour: palette.text, backdrop: true };
    labels.add({
      texts: [stringAt(trace, trace.commands.name[row]) || commandName(trace, row)],
      subject: { table: 'commands', row },
      font: FONTS.small,
      spots: [
        { ...beside, x0: x + 6, x1: after, align: 'start' },
        { ...beside, x0: before, x1: x - 6, align: 'end' },
      ],
    });
  });
}

/** Most of the way to each neighbour: a label that came any closer could be taken for the neighbour's. */
function roomAround(viewport: Viewport, { rows, start, end }: Slices, index: number): [number, number] {
  const towards = (from: number, to: number): number => viewport.x(from) * 0.35 + viewport.x(to) * 0.65;
  return [
    index > 0 ? towards(start[rows[index]], end[rows[index - 1]]) : -Infinity,
    index + 1 < rows.length ? towards(end[rows[index]], start[rows[index + 1]]) : Infinity,
  ];
}

/** A crowd of instants is drawn as a row of marks that do not touch, and those have no index. */
function drawInstants(
  frame: Frame,
  slices: Slices,
  draw: (row: number, x: number, index?: number) => void,
): void {
  const { viewport } = frame;
  reduceToPixels(slices, viewport, MARK_GRAIN, {
    single: (row, index) => draw(row, viewport.x(slices.start[row]), index),
    crowd([row], x0, x1) {
      const first = Math.max(x0, viewport.x(slices.start[row]));
      for (let x = first; x <= Math.max(first, x1); x += MARK_GRAIN + 2) draw(row, x);
    },
  });
}

export function barHeight({ height }: Band): number {
  return height < HEIGHTS.row ? Math.max(2, height - 2) : HEIGHTS.row - 6;
}
