// Draws a whole scene, from the back to the front: ruler, lanes, what crosses them, and last the labels.

import { unreachable } from '../../../spec/unreachable.ts';
import { NEVER, NONE } from '../../../trace/table.ts';
import { middleOf, RULER_HEIGHT, TITLE_HEIGHT, type PlacedLane, type PlacedTrack } from '../model/layout.ts';
import type { Target } from '../model/pick.ts';
import { drawActivity } from './activity.ts';
import {
  drawBracketLegs,
  drawEvents,
  drawFlushes,
  drawFlushTie,
  drawLife,
  drawLives,
  drawWalls,
} from './commands.ts';
import { drawGroups, drawTransfers } from './device.ts';
import { elide } from './figure.ts';
import { drawFindings } from './findings.ts';
import { drawCriticalPath, drawDifference } from './guides.ts';
import { drawCallbacks, drawCalls } from './host.ts';
import { Labels } from './labels.ts';
import { drawDensity, drawLevel } from './levels.ts';
import { drawOutline, drawWaitLists } from './links.ts';
import { cross, type Pen } from './marks.ts';
import { FONTS } from './palette.ts';
import { isSelected, type Frame, type Scene } from './scene.ts';
import type { Font } from './surface.ts';

const TICK_SPACING = 110;
const TITLE_INDENT = 19;

/** Returns the labels that can be clicked. */
export function drawTimeline(pen: Pen, scene: Scene): Target[] {
  const { surface, palette } = pen;
  const { layout, gutter, width, height, scrollTop } = scene;
  const frame: Frame = { ...scene, ...pen, labels: new Labels(pen, gutter + 1, width - 1) };
  const lanes = layout.lanes.filter(
    (lane) => lane.top + lane.height > scrollTop + RULER_HEIGHT && lane.top < scrollTop + height,
  );
  surface.rect(0, 0, width, height, palette.surface);
  surface.rect(0, 0, gutter, height, palette.sunken);
  surface.clip({ x: gutter, y: 0, width: width - gutter, height }, () => drawRuler(frame));
  surface.rect(gutter - 1, 0, 1, height, palette.border);
  surface.rect(0, RULER_HEIGHT - 1, width, 1, palette.border);
  drawFitted(
    frame,
    scene.viewport.axis.kind === 'time'
      ? ['simulated time', 'sim. time']
      : ['simulated, by step', 'sim. steps'],
    8,
    RULER_HEIGHT / 2,
    FONTS.small,
    palette.muted,
  );

  const body = { x: 0, y: RULER_HEIGHT, width, height: height - RULER_HEIGHT };
  surface.clip(body, () =>
    surface.move(0, -scrollTop, () => lanes.forEach((lane) => drawTitle(frame, lane))),
  );
  let targets: Target[] = [];
  surface.clip({ ...body, x: gutter }, () =>
    surface.move(0, -scrollTop, () => (targets = drawLanes(frame, lanes))),
  );
  return targets;
}

function drawRuler(frame: Frame): void {
  const { surface, palette, viewport, gutter, width, height } = frame;
  const { axis, window } = viewport;
  const labels = new Labels(frame, gutter, width);
  const y = RULER_HEIGHT / 2;
  const tail = axis.end < 1 ? viewport.x(Number.MAX_VALUE) : Infinity;
  if (tail < width) {
    surface.rect(tail, 0, width - tail, height, palette.host, 0.1);
    surface.path(`M${tail} 0V${height}`, { stroke: palette.muted, dash: [4, 3] });
    labels.add({
      texts: [frame.tailLabel],
      spots: [{ x0: tail, x1: viewport.x(NEVER) + 10, y, align: 'middle', colour: palette.text }],
    });
  }
  for (const { time, label } of axis.ticks(...window, Math.max(2, viewport.width / TICK_SPACING))) {
    const x = viewport.x(time);
    surface.rect(x, RULER_HEIGHT / 4, 1, height, palette.border, 0.7);
    labels.add({
      texts: [label],
      font: FONTS.small,
      spots: [{ x0: x + 1, x1: Math.min(tail, x + TICK_SPACING), y, align: 'start', colour: palette.muted }],
    });
  }
  labels.draw();
}

function drawTitle(frame: Frame, { lane, top, height, collapsed }: PlacedLane): void {
  const { surface, palette } = frame;
  const subtitle = collapsed ? undefined : lane.subtitle;
  const y = top + (subtitle ? 12 : Math.min(height, TITLE_HEIGHT + 10) / 2);
  surface.rect(0, top + height - 1, frame.width, 1, palette.border);
  surface.path(collapsed ? `M8 ${y - 3.5}l3.5 3.5l-3.5 3.5` : `M6 ${y - 1.5}l3.5 3.5l3.5 -3.5`, {
    stroke: palette.muted,
    thickness: 1.25,
  });
  drawFitted(
    frame,
    [lane.title, ...(lane.shortTitle ? [lane.shortTitle] : [])],
    TITLE_INDENT,
    y,
    FONTS.title,
    palette.text,
  );
  if (subtitle)
    drawFitted(
      frame,
      [subtitle, subtitle.replace(/ (queue|used)$/, '')],
      TITLE_INDENT,
      y + 14,
      FONTS.small,
      palette.muted,
    );
}

/** The first text that fits the gutter. Only a name of the user's own can be too long for all, and is then elided. */
function drawFitted(
  { surface, gutter }: Frame,
  texts: string[],
  x: number,
  y: number,
  font: Font,
  colour: string,
): void {
  const fits = (text: string): boolean => x + surface.measure(text, font) <= gutter - 3;
  const text =
    texts.find(fits) ??
    elide(texts[texts.length - 1], gutter - 3 - x, font, (each) => surface.measure(each, font));
  surface.text(text, x, y, font, colour);
}

function drawLanes(frame: Frame, lanes: PlacedLane[]): Target[] {
  const { trace, viewport, palette, selected, hovered, selectedFinding, pinned = NONE } = frame;
  const commands = lanes.flatMap((placed) => {
    if (placed.collapsed)
      drawActivity(frame, trace, viewport, placed.lane, { top: middleOf(placed) - 4, height: 8 });
    return placed.tracks.flatMap((track) => drawTrack(frame, track));
  });
  for (const command of commands) {
    drawFlushTie(frame, command);
    drawBracketLegs(frame, command);
  }
  for (const placed of lanes) if (placed.lane.walls) drawWalls(frame, placed.lane.walls, placed);
  drawWaitLists(frame, commands);
  if (frame.criticalPath) drawCriticalPath(frame, frame.criticalPath);
  if (frame.difference !== undefined) drawDifference(frame, frame.difference);
  if (selected && pinned !== NONE) drawOutline(frame, { table: 'commands', row: pinned }, palette.accent, 2);
  if (hovered && !isSelected(frame, hovered.table, hovered.row))
    drawOutline(frame, hovered, palette.muted, 1);
  for (const row of selectedFinding?.commands.slice(0, 50) ?? [])
    drawOutline(frame, { table: 'commands', row }, palette.fault, 2);
  if (selected) drawOutline(frame, selected, palette.text, 2);
  drawFindings(frame);
  return frame.labels.draw();
}

/** Returns the commands whose lives were drawn in full. */
function drawTrack(frame: Frame, { track, ...band }: PlacedTrack): number[] {
  switch (track.kind) {
    case 'lives':
      return drawLives(frame, track.slices, band);
    case 'pinned':
      drawLife(frame, track.command, band, [-Infinity, Infinity], track.remark);
      return [track.command];
    case 'calls':
      drawCalls(frame, track.slices, band);
      break;
    case 'callbacks':
      drawCallbacks(frame, track.slices, band);
      break;
    case 'flushes':
      drawFlushes(frame, track.slices, band);
      break;
    case 'events':
      drawEvents(frame, track.slices, band);
      break;
    case 'transfers':
      drawTransfers(frame, track.slices, band);
      break;
    case 'groups':
      drawGroups(frame, track.slices, band, track.barriers);
      break;
    case 'density':
      drawDensity(frame, track, band);
      break;
    case 'level':
      drawLevel(frame, track, band);
      break;
    case 'refused': {
      const [x, y] = [frame.gutter + 14, middleOf(band)];
      cross(frame, x, y);
      const spot = {
        x0: x + 6,
        x1: Infinity,
        y,
        align: 'start',
        colour: frame.palette.error,
        backdrop: true,
      } as const;
      frame.labels.add({ texts: [track.caption, track.caption.split(',')[0]], spots: [spot], urgent: true });
      break;
    }
    default:
      unreachable(track);
  }
  return [];
}
