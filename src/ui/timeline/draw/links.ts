// What is drawn across lanes: wait lists, and the outlines of what is selected.

import type { Subject } from '../../../trace/query/keys.ts';
import { prerequisitesOf } from '../../../trace/query/relatives.ts';
import { NEVER } from '../../../trace/table.ts';
import { middleOf, spanOf } from '../model/layout.ts';
import { barHeight } from './lives.ts';
import { arrow, outline, type Point } from './marks.ts';
import { commandBand, isSelected, type Frame } from './scene.ts';

/** More arrows than this hide the commands, so only the selected command keeps its own. */
const MOST_ARROWS = 80;

export function drawWaitLists(frame: Frame, commands: number[]): void {
  const { trace, selected } = frame;
  const edges: [prerequisite: number, command: number][] = [];
  for (const command of commands) {
    for (const { command: prerequisite, kind } of prerequisitesOf(trace, command, MOST_ARROWS + 1)) {
      if (kind === 'wait-list') edges.push([prerequisite, command]);
    }
  }
  const isOwn = (edge: number[]): boolean => edge.some((row) => isSelected(frame, 'commands', row));
  const shown =
    edges.length <= MOST_ARROWS ? edges : selected ? edges.filter(isOwn).slice(0, MOST_ARROWS) : [];
  for (const edge of shown)
    drawWaitArrow(frame, ...edge, isOwn(edge) ? frame.palette.accent : frame.palette.muted);
}

/** From the moment the event completes to the waiting command, or to its enqueue if that came later. */
function drawWaitArrow(frame: Frame, prerequisite: number, command: number, colour: string): void {
  const { trace, viewport } = frame;
  const { completed, queued } = trace.commands;
  const [from, to] = [commandBand(frame, prerequisite), commandBand(frame, command)];
  const side = Math.sign(to.top - from.top);
  const never = completed[prerequisite] === NEVER;
  // In the tail, step back from the edge, where the events' own marks are.
  const inset = never ? 14 : 0;
  const x0 = viewport.x(completed[prerequisite]) - inset;
  const x1 = viewport.x(Math.max(completed[prerequisite], queued[command])) - inset;
  if (side === 0 && x1 - x0 < 10) return;
  const start: Point = [x0, middleOf(from) + (side * barHeight(from)) / 2];
  const end: Point = [x1, middleOf(to) - (side * barHeight(to)) / 2];
  arrow(frame, start, end, colour, never ? [3, 3] : undefined);
}

export function drawOutline(frame: Frame, subject: Subject, colour: string, thickness: number): void {
  const { trace, viewport, layout } = frame;
  const [x0, x1] = spanOf(trace, subject).map((time) => viewport.x(time));
  const band = layout.bandOf(subject);
  outline(
    frame,
    { x0: x0 - 3, x1: x1 + 3, y: middleOf(band), height: Math.max(band.height, 9) },
    colour,
    thickness,
  );
}
