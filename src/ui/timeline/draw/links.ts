// What is drawn across lanes: wait lists, findings, and the outlines of what is selected.

import type { Finding } from '../../../trace/finding.ts';
import type { Subject } from '../../../trace/query/keys.ts';
import { STATES, stateTimes, type State } from '../../../trace/query/life.ts';
import { prerequisitesOf } from '../../../trace/query/relatives.ts';
import { NEVER } from '../../../trace/table.ts';
import { middleOf, spanOf, type Band } from '../model/layout.ts';
import { barHeight } from './commands.ts';
import type { Spot } from './labels.ts';
import { arrow, badge, BADGE_RADIUS, outline, zigzag } from './marks.ts';
import { isSelected, type Frame } from './scene.ts';

type Point = [x: number, y: number];

/** More arrows than this hide the commands, so only the selected command keeps its own. */
const MOST_ARROWS = 80;
const MOST_FINDINGS = 24;
const RACE_LABEL_REACH = 230;
const RACES: ReadonlySet<Finding['kind']> = new Set([
  'command-race',
  'shared-buffer',
  'host-race',
  'mapped-access',
  'child-race',
]);

export function drawWaitLists(frame: Frame, commands: number[]): void {
  const { trace, selected } = frame;
  const edges: [prerequisite: number, command: number][] = [];
  for (const command of commands) {
    for (const { command: prerequisite, kind } of prerequisitesOf(trace, command)) {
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

export function drawFindings(frame: Frame): void {
  const { findings, selectedFinding } = frame;
  const shown = selectedFinding ? [selectedFinding] : findings.slice(0, MOST_FINDINGS);
  // Errors go on top of notes.
  const ordered = shown.toSorted((a, b) => Number(a.severity === 'error') - Number(b.severity === 'error'));
  const marked = ordered.map((finding) => ({ finding, points: pointsOf(frame, finding) }));
  for (const { finding, points } of marked) {
    if (isRace(finding)) drawRace(frame, finding, points);
  }
  for (const { finding, points } of marked) {
    for (const [x, y] of points) {
      badge(frame, x, y, finding.severity === 'error');
      const size = 2 * BADGE_RADIUS;
      frame.labels.reserve({ x: x - BADGE_RADIUS, y: y - BADGE_RADIUS, width: size, height: size });
    }
  }
}

export function isRace({ severity, kind, commands, hostTime }: Finding): boolean {
  return severity === 'error' && RACES.has(kind) && commands.length >= (hostTime === undefined ? 2 : 1);
}

function drawRace(frame: Frame, finding: Finding, [a, b]: Point[]): void {
  const { labels, palette } = frame;
  zigzag(frame, a, b);
  const along = (share: number): Point => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
  const pieces = Math.ceil(Math.abs(b[1] - a[1]) / 6) + 1;
  const width = Math.abs(b[0] - a[0]) / pieces + 8;
  for (let piece = 0; piece < pieces; piece++) {
    const [x, y] = along((piece + 0.5) / pieces);
    labels.shelter({ x: x - width / 2, y: y - 4, width, height: 8 });
  }
  const spots = [0.5, 0.25, 0.75, 0, 1].map(along).flatMap(([x, y]): Spot[] => {
    if (x < frame.gutter || x > frame.width) return [];
    return [
      {
        x0: x - RACE_LABEL_REACH,
        x1: x + RACE_LABEL_REACH,
        y,
        align: 'middle',
        colour: palette.error,
        backdrop: true,
      },
    ];
  });
  labels.add({ texts: finding.label ? [`race: ${finding.label}`, 'race'] : ['race'], spots, urgent: true });
}

/**
 * A race runs where the missing wait-list arrow would: from the end of the command enqueued first to the start of the
 * other, or to the host. Any other finding sits where its commands start, or on the state in which they are stuck.
 */
function pointsOf(frame: Frame, finding: Finding): Point[] {
  const { trace, viewport, layout } = frame;
  const { commands, hostTime } = finding;
  const pointAt = (command: number, state: State): Point => {
    const reached = stateTimes(trace, command).slice(0, STATES.indexOf(state) + 1);
    return [viewport.x(reached.findLast((time) => time !== NEVER)!), middleOf(commandBand(frame, command))];
  };
  const onHost: Point[] = hostTime === undefined ? [] : [[viewport.x(hostTime), middleOf(layout.lanes[0])]];
  if (!isRace(finding))
    return [...commands.slice(0, 4).map((command) => pointAt(command, 'running')), ...onHost];
  if (onHost.length > 0) return [pointAt(commands[0], 'ended'), ...onHost];
  const [first, second] = commands.slice(0, 2).sort((a, b) => a - b);
  return [pointAt(first, 'ended'), pointAt(second, 'running')];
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

function commandBand({ layout }: Frame, row: number): Band {
  return layout.bandOf({ table: 'commands', row });
}
