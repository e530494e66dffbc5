// A parent's tree of children against time, over the fill level of the device queues that held them.

import { bisectRight, group, max } from 'd3-array';
import type { Branch } from '../../trace/query/family.ts';
import { countOpen, deviceQueueFill, type Level } from '../../trace/query/levels.ts';
import { commandName, kindOf, queueName } from '../../trace/query/names.ts';
import { lastToComplete } from '../../trace/query/relatives.ts';
import { rowsWhere } from '../../trace/query/rows.ts';
import { counted, formatBytes, formatCount } from '../../trace/query/units.ts';
import { ENQUEUE_FLAGS, type Trace } from '../../trace/trace.ts';
import { cross, outline, STATE_MARKS, type Pen } from '../timeline/draw/marks.ts';
import { FONTS, KIND_COLOURS } from '../timeline/draw/palette.ts';
import type { Viewport } from '../timeline/model/viewport.ts';
import { pickSubject } from '../timeline/selection.ts';
import { describeSpan, drawRuler, drawTitle, MARGIN, RULER, viewportOver, type Drawing } from './rows.ts';

const PITCH = 34;
const LEVEL = 56;
const INDENT = 12;
const DEEPEST_INDENT = 6;

/** Walks the children once. What it returns is cheap enough to follow the selection. */
export function drawFamily(trace: Trace, branches: Branch[], width: number): (selected: number) => Drawing {
  const { commands } = trace;
  const [root] = branches[0].rows;
  const gutter = Math.min(230, width * 0.45);
  const viewport = viewportOver(trace, commands.started[root], commands.completed[root], gutter, width);
  const queues = group(branches.slice(1), ({ rows }) => commands.queue[rows[0]]).keys();
  const fills = [...queues].map((queue) => ({
    queue,
    level: deviceQueueFill(
      trace,
      rowsWhere(commands.length, (row) => commands.queue[row] === queue),
    ),
  }));
  const shapes = branches.map(({ rows }) => ({
    submitted: spansOf(countOpen(rows, commands.queued, commands.ready), viewport),
    ready: spansOf(countOpen(rows, commands.ready, commands.started), viewport),
    running: spansOf(countOpen(rows, commands.started, commands.ended), viewport),
    ended: spansOf(countOpen(rows, commands.ended, commands.completed), viewport),
  }));
  const topOf = (index: number): number => RULER + index * PITCH;
  const height = topOf(branches.length) + fills.length * LEVEL;

  const drawBranch = (pen: Pen, branch: Branch, index: number): void => {
    const { surface, palette } = pen;
    const { depth, rows, refused } = branch;
    const [left, top] = [MARGIN + Math.min(depth, DEEPEST_INDENT) * INDENT, topOf(index)];
    if (depth > 0) surface.path(`M${left - 9} ${top}v10h6`, { stroke: palette.host });
    drawTitle(pen, titleOf(trace, branch), [left, gutter], top + 10, FONTS.title, palette.text);
    drawTitle(pen, originOf(trace, branch), [left, gutter], top + 24, FONTS.small, palette.muted);
    const colour = palette[KIND_COLOURS[kindOf(trace, rows[0])]];
    for (const state of ['submitted', 'ready', 'ended', 'running'] as const)
      for (const [x0, x1] of shapes[index][state])
        STATE_MARKS[state](pen, { x0, x1, y: top + 11, height: 12 }, colour);
    if (refused > 0) {
      cross(pen, gutter + 5, top + 26);
      drawTitle(
        pen,
        `${counted(refused, 'enqueue')} refused`,
        [gutter + 14, width],
        top + 26,
        FONTS.label,
        palette.error,
      );
    }
  };
  const draw = (pen: Pen, current: number): void => {
    drawRuler(pen, viewport, height);
    branches.forEach((branch, index) => drawBranch(pen, branch, index));
    fills.forEach(({ queue, level }, index) =>
      drawFill(pen, trace, queue, level, viewport, topOf(branches.length) + index * LEVEL),
    );
    if (current >= 0)
      outline(pen, { x0: 6, x1: width - 6, y: topOf(current + 0.5), height: PITCH + 1 }, pen.palette.text);
  };
  const hotspots = branches.map((branch, index) => {
    const { depth, rows, refused } = branch;
    const span = describeSpan(
      commands.queued[rows[0]],
      max(rows, (row) => commands.completed[row])!,
    );
    return {
      x: 6,
      y: topOf(index),
      width: width - 12,
      height: PITCH,
      label: `Generation ${depth}: ${titleOf(trace, branch)}, ${originOf(trace, branch)}, ${span}, ${formatCount(refused)} refused`,
      location: trace.sites[commands.site[rows[0]]],
      choose: (event: { shiftKey: boolean }) =>
        pickSubject(trace, { table: 'commands', row: lastToComplete(trace, rows) }, event),
    };
  });
  return (selected) => {
    const current = branches.findIndex(({ rows }) => rows.includes(selected));
    return {
      figure: { width, height, draw: (pen) => draw(pen, current) },
      viewport,
      hotspots: hotspots.map((hotspot, index) => ({ ...hotspot, isCurrent: index === current })),
    };
  };
}

function titleOf(trace: Trace, { rows }: Branch): string {
  return `${rows.length > 1 ? `${formatCount(rows.length)} × ` : ''}${commandName(trace, rows[0])}`;
}

function originOf(trace: Trace, { depth, rows: [row, another] }: Branch): string {
  const { site, enqueueFlag, workItem } = trace.commands;
  const flag = kindOf(trace, row) === 'kernel' && ENQUEUE_FLAGS[enqueueFlag[row]];
  const how = depth === 0 ? ['from the host'] : [flag, another === undefined && `item ${workItem[row]}`];
  return [`line ${trace.sites[site[row]]?.line}`, ...how].filter(Boolean).join(', ');
}

/** The greatest value within each pixel, from the viewport's left. */
function peaksOf(level: Level, viewport: Viewport): number[] {
  const stepAt = (x: number): number => bisectRight(level.times, viewport.time(viewport.left + x)) - 1;
  return Array.from({ length: viewport.width }, (_, x) => level.peakOfSteps(stepAt(x), stepAt(x + 1)));
}

/** The stretches of x in which the level is above 0. */
function spansOf(level: Level, viewport: Viewport): [number, number][] {
  const spans: [number, number][] = [];
  peaksOf(level, viewport).forEach((peak, column) => {
    const [x, last] = [viewport.left + column, spans.at(-1)];
    if (peak > 0 && last?.[1] === x) last[1]++;
    else if (peak > 0) spans.push([x, x + 1]);
  });
  return spans;
}

function drawFill(
  pen: Pen,
  trace: Trace,
  queue: number,
  level: Level,
  viewport: Viewport,
  top: number,
): void {
  const { surface, palette } = pen;
  const { left, right } = viewport;
  const capacity = trace.queues[queue].capacityBytes!;
  const [full, empty] = [top + 8, top + LEVEL - 4];
  const steps = peaksOf(level, viewport).map(
    (bytes) => `V${(empty - ((empty - full) * bytes) / capacity).toFixed(1)}h1`,
  );
  surface.path(`M${left} ${empty}${steps.join('')}V${empty}Z`, {
    fill: level.peak > 0.95 * capacity ? palette.fault : palette.kernel,
    opacity: 0.45,
  });
  surface.rect(left, empty, right - left, 1, palette.host);
  surface.path(`M${left} ${full}H${right}`, { stroke: palette.text, dash: [4, 3] });
  drawTitle(pen, `Fill of ${queueName(trace, queue)}`, [MARGIN, left], top + 14, FONTS.title, palette.text);
  drawTitle(pen, `at most ${formatBytes(level.peak)}`, [MARGIN, left], top + 28, FONTS.small, palette.muted);
  drawTitle(
    pen,
    `dashed: its size, ${formatBytes(capacity)}`,
    [MARGIN, left],
    top + 42,
    FONTS.small,
    palette.muted,
  );
}
