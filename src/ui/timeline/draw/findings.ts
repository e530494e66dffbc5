// A race is a zigzag between its two sides. Any other finding is a badge on each of its commands.

import { errorsFirst, isRace, type Finding } from '../../../trace/finding.ts';
import { stateTimes } from '../../../trace/query/life.ts';
import { NEVER } from '../../../trace/table.ts';
import { middleOf, type Band } from '../model/layout.ts';
import type { Spot } from './labels.ts';
import { badge, BADGE_RADIUS, cross, zigzag, type Point } from './marks.ts';
import { commandBand, isInView, type Frame } from './scene.ts';

/** Where an access happens: a command's running bar, or an instant on the host. */
interface Side {
  x0: number;
  x1: number;
  y: number;
}

const MOST_FINDINGS = 24;
const MOST_BADGES = 4;
const INSET = 5;

export function drawFindings(frame: Frame): void {
  const { findings, selectedFinding } = frame;
  // Drawn last to first, so that errors end up on top.
  for (const finding of selectedFinding
    ? [selectedFinding]
    : errorsFirst(findings).slice(0, MOST_FINDINGS).reverse()) {
    const sides = sidesOf(frame, finding);
    if (isRace(finding)) drawRace(frame, finding, nearestPoints(sides[0], sides[1]));
    else for (const { x0, y } of sides) drawBadge(frame, x0, y, finding);
  }
}

/** A command that never ran stands at the start of the state in which it is stuck. */
function sidesOf(frame: Frame, { commands, hostTime }: Finding): Side[] {
  const { trace, viewport, layout } = frame;
  const sides = commands.slice(0, MOST_BADGES).map((command): Side => {
    const times = stateTimes(trace, command);
    const [x0, x1] = [4, 5].map((states) =>
      viewport.x(times.slice(0, states).findLast((time) => time !== NEVER)!),
    );
    return { x0, x1, y: middleOf(commandBand(frame, command)) };
  });
  if (hostTime === undefined) return sides;
  const x = viewport.x(hostTime);
  return sides.toSpliced(1, 0, { x0: x, x1: x, y: middleOf(layout.lanes[0]) });
}

/** The shortest line hides least: upright where the two overlap in time, else across the gap between them. */
function nearestPoints(a: Side, b: Side): [Point, Point] {
  const x = Math.max(a.x0, b.x0, Math.min(a.x1, b.x1) - INSET);
  const on = ({ x0, x1, y }: Side): Point => {
    const inset = Math.min(INSET, (x1 - x0) / 2);
    return [Math.max(x0 + inset, Math.min(x1 - inset, x)), y];
  };
  return [on(a), on(b)];
}

function drawRace(frame: Frame, finding: Finding, [a, b]: [Point, Point]): void {
  const { labels, palette } = frame;
  zigzag(frame, a, b);
  const along = (share: number): Point => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
  const pieces = Math.ceil(Math.abs(b[1] - a[1]) / 6) + 1;
  const width = Math.abs(b[0] - a[0]) / pieces + 8;
  for (let piece = 0; piece < pieces; piece++) {
    const [x, y] = along((piece + 0.5) / pieces);
    labels.reserve({ x: x - width / 2, y: y - 4, width, height: 8 });
  }
  const style = { colour: palette.error, backdrop: true };
  const spots = [0.5, 0, 1, 0.25, 0.75]
    .map(along)
    .filter(([x]) => isInView(frame, x, x))
    .flatMap(([x, y]): Spot[] => [
      { ...style, x0: x + 5, x1: Infinity, y, align: 'start' },
      { ...style, x0: -Infinity, x1: x - 5, y, align: 'end' },
    ]);
  const texts = finding.label ? [`race: ${finding.label}`, `race: ${finding.label.split(',')[0]}`] : [];
  labels.add({ texts: [...texts, 'race'], spots, urgent: true });
}

function drawBadge(frame: Frame, x: number, y: number, { severity }: Finding): void {
  badge(frame, x, y, severity === 'error');
  frame.labels.reserve({
    x: x - BADGE_RADIUS,
    y: y - BADGE_RADIUS,
    width: 2 * BADGE_RADIUS,
    height: 2 * BADGE_RADIUS,
  });
}

/** Enqueues that a device queue refused left no command to mark, so they have a track of their own. */
export function drawRefusals(frame: Frame, caption: string, band: Band): void {
  const [x, y] = [frame.gutter + 14, middleOf(band)];
  cross(frame, x, y);
  frame.labels.add({
    texts: [caption, caption.split(',')[0]],
    spots: [{ x0: x + 6, x1: Infinity, y, align: 'start', colour: frame.palette.error, backdrop: true }],
    urgent: true,
  });
}
