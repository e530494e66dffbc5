// Counters and density strips: a level, reduced to the greatest value in each pixel.

import { bisectRight, greatest } from 'd3-array';
import type { Level } from '../../../trace/query/levels.ts';
import { formatCount } from '../../../trace/query/units.ts';
import type { Track } from '../model/lane.ts';
import { middleOf, type Band } from '../model/layout.ts';
import type { Viewport } from '../model/viewport.ts';
import type { Spot } from './labels.ts';
import { FONTS } from './palette.ts';
import { colourOf, isInView, type Frame } from './scene.ts';

const DENSITY_SHADES = 12;
const NEARLY_FULL = 0.98;
const LEAST_NUMBERED_WIDTH = 16;

type LevelTrack = Extract<Track, { kind: 'level' }>;

interface Run {
  x0: number;
  x1: number;
  /** As `quantize` gave it. */
  grade: number;
  /** The greatest value in the run, and whether there is no other. */
  value: number;
  steady: boolean;
}

export function drawLevel(frame: Frame, track: LevelTrack, band: Band): void {
  const { surface, palette, viewport, labels } = frame;
  const { level, capacity, format } = track;
  const [top, bottom] = [band.top + 1, band.top + band.height];
  // Up to a few commands, one of them should not look like a full queue.
  const full = capacity ?? Math.max(level.peak, 2);
  const runs = runsOf(level, viewport, (value) => Math.ceil((value / full) * (bottom - top)));
  const numberAt = (x0: number, x1: number, grade: number): Spot => {
    const y = grade >= 14 ? bottom - grade + 8 : bottom - grade - 7;
    return { x0, x1, y, align: 'middle', colour: palette.text };
  };
  for (const { x0, x1, grade, value, steady } of runs) {
    const colour = capacity !== undefined && value > capacity * NEARLY_FULL ? palette.fault : palette.host;
    surface.rect(x0, bottom - grade, x1 - x0, grade, colour, 0.25);
    surface.rect(x0, bottom - grade, x1 - x0, 1.5, colour);
    if (steady && x1 - x0 >= LEAST_NUMBERED_WIDTH && capacity === undefined) {
      labels.add({ texts: [format(value)], font: FONTS.small, spots: [numberAt(x0, x1, grade)] });
    }
  }
  if (capacity !== undefined) {
    surface.path(`M${frame.gutter} ${top}H${frame.width}`, { stroke: palette.muted, dash: [4, 4] });
  }

  labelPeak(frame, track, band, runs);
}

/** The greatest value in view, unless the step that holds it has room for its own number. */
function labelPeak(frame: Frame, { level, capacity, format }: LevelTrack, band: Band, runs: Run[]): void {
  const { palette, labels } = frame;
  const peak = greatest(
    runs.filter(({ x0, x1 }) => isInView(frame, x0, x1)),
    ({ value }) => value,
  );
  if (!peak || (capacity === undefined && peak.steady && peak.x1 - peak.x0 >= LEAST_NUMBERED_WIDTH)) return;
  const amount = `${format(peak.value)}${capacity === undefined ? '' : ` of ${format(capacity)}`}`;
  const text = `${peak.value === level.peak ? 'peak' : 'up to'} ${amount}`;
  const beside = { y: middleOf(band) + 2, colour: palette.text, backdrop: true };
  labels.add({
    texts: [text],
    font: FONTS.small,
    urgent: true,
    spots: [
      { ...beside, x0: -Infinity, x1: peak.x0 - 2, align: 'end' },
      { ...beside, x0: peak.x0, x1: Infinity, align: 'start' },
    ],
  });
}

export function drawDensity(frame: Frame, track: Extract<Track, { kind: 'density' }>, band: Band): void {
  const { surface, palette, viewport, labels } = frame;
  const { level, rows, caption } = track;
  const colour = colourOf(frame, rows[rows.length >> 1]);
  const runs = runsOf(level, viewport, (value) => Math.ceil((value / level.peak) * DENSITY_SHADES));
  for (const { x0, x1, grade } of runs) {
    surface.rect(x0, band.top + 2, x1 - x0, band.height - 4, colour, 0.12 + (0.88 * grade) / DENSITY_SHADES);
  }
  if (runs.length === 0) return;
  const [x0, x1] = [runs[0].x0, runs[runs.length - 1].x1];
  const beside = { y: middleOf(band), colour: palette.text, backdrop: true };
  labels.add({
    texts: [`${caption}, up to ${formatCount(level.peak)} at once`, caption],
    spots: [
      { ...beside, x0, x1, align: 'middle' },
      { ...beside, x0: x1 + 2, x1: Infinity, align: 'start' },
      { ...beside, x0: -Infinity, x1: x0 - 2, align: 'end' },
    ],
  });
}

/** Neighbouring pixels of one grade are one run. Where the level is 0 there is none. */
function runsOf(level: Level, viewport: Viewport, quantize: (value: number) => number): Run[] {
  const { columnTimes, firstColumn } = viewport;
  const runs: Run[] = [];
  let step = bisectRight(level.times, columnTimes[0]) - 1;
  for (
    let column = 0;
    column + 1 < columnTimes.length && firstColumn + column < viewport.x(Infinity);
    column++
  ) {
    const first = step;
    if (level.times[step + 1] <= columnTimes[column + 1])
      step = bisectRight(level.times, columnTimes[column + 1], step + 1) - 1;
    const value = level.peakOfSteps(first, step);
    if (value === 0) continue;
    const [x, grade, last] = [firstColumn + column, quantize(value), runs.at(-1)];
    if (last?.x1 === x && last.grade === grade) {
      last.steady &&= value === last.value;
      last.value = Math.max(last.value, value);
      last.x1++;
    } else {
      runs.push({ x0: x, x1: x + 1, grade, value, steady: true });
    }
  }
  return runs;
}
