// Draws a whole scene, from the back to the front: ruler, lanes, what crosses them, and last the labels.

import { unreachable } from '../../../spec/unreachable.ts';
import { NONE } from '../../../trace/table.ts';
import { middleOf, RULER_HEIGHT, type PlacedLane, type PlacedTrack } from '../model/layout.ts';
import type { Target } from '../model/pick.ts';
import { drawActivity } from './activity.ts';
import { drawGroups, drawTransfers } from './device.ts';
import { drawFindings, drawRefusals } from './findings.ts';
import { drawCriticalPath, drawDifference } from './guides.ts';
import { drawCallbacks, drawCalls } from './host.ts';
import { drawEvents, drawFlushes, drawFlushTie, drawWalls } from './instants.ts';
import { Labels } from './labels.ts';
import { drawDensity, drawLevel } from './levels.ts';
import { drawOutline, drawWaitLists } from './links.ts';
import { drawBracketLegs, drawLife, drawLives } from './lives.ts';
import { drawAxisName, drawRuler, drawTitle } from './margins.ts';
import type { Pen } from './marks.ts';
import { isSelected, type Frame, type Scene } from './scene.ts';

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

  drawAxisName(frame);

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
    case 'refused':
      drawRefusals(frame, track.caption, band);
      break;
    default:
      unreachable(track);
  }
  return [];
}
