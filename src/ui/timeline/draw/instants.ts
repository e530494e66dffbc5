// What takes no time: flushes, barriers and the completions of events.

import { commandName, stringAt } from '../../../trace/query/names.ts';
import { NEVER, NONE } from '../../../trace/table.ts';
import { FLUSH_CAUSES } from '../../../trace/trace.ts';
import { middleOf, type Band } from '../model/layout.ts';
import { reduceToPixels, roomAround, type Slices } from '../model/slices.ts';
import { LEAST_ROOM } from './labels.ts';
import { barHeight } from './lives.ts';
import { diamond, flushTriangle, wall } from './marks.ts';
import { FONTS } from './palette.ts';
import { colourOf, commandBand, isInView, type Frame } from './scene.ts';

const MARK_GRAIN = 10;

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
