// What lies under the pointer.

import { least } from 'd3-array';
import type { Subject } from '../../../trace/query/keys.ts';
import { formatCount } from '../../../trace/query/units.ts';
import { NONE } from '../../../trace/table.ts';
import { FLUSH_CAUSES, type FlushCause, type Trace } from '../../../trace/trace.ts';
import type { SliceTrackKind, Track } from './lane.ts';
import type { Layout } from './layout.ts';
import { firstEndingFrom, slicesOf, type Slices } from './slices.ts';
import type { Viewport } from './viewport.ts';

export interface Hit {
  /** What a click selects. */
  subject?: Subject;
  /** What the mark itself is, where that is more than its subject. */
  note?: string;
}

/** A label that stands for its subject under the pointer too, since it may lie beside the mark. */
export interface Target {
  x: number;
  y: number;
  width: number;
  height: number;
  subject: Subject;
}

/** Pixels by which a pointer may miss. */
const REACH = 6;

const FLUSH_NOTES: Record<FlushCause, string> = {
  explicit: 'Flush',
  implicit: 'Implicit flush',
  driver: 'Submitted by the driver’s own choice',
};

export function pick(
  trace: Trace,
  layout: Layout,
  viewport: Viewport,
  targets: readonly Target[],
  [x, y]: [number, number],
): Hit | null {
  const target = targets.find(
    (box) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height,
  );
  if (target) return { subject: target.subject };
  const lane = layout.lanes.find(({ top, height }) => y >= top && y < top + height);
  const placed = least(lane?.tracks ?? [], ({ top, height }) => Math.max(top - y, y - top - height));
  if (!lane || !placed) return null;
  const wall = lane.lane.walls ? nearest(lane.lane.walls, viewport, x, REACH / 2) : NONE;
  if (wall !== NONE && placed.track.kind !== 'flushes') return { subject: { table: 'commands', row: wall } };
  return pickOnTrack(trace, placed.track, viewport, x);
}

function pickOnTrack(trace: Trace, track: Track, viewport: Viewport, x: number): Hit | null {
  const { queued, completed } = trace.commands;
  const time = viewport.time(x);
  if (track.kind === 'refused') return null;
  if (track.kind === 'level') {
    const capacity = track.capacity === undefined ? ' pending' : ` of ${track.format(track.capacity)}`;
    return { note: `${track.format(track.level.at(time))}${capacity}` };
  }
  if (track.kind === 'density') {
    let next = NONE;
    for (let index = 0; index < track.rows.length && queued[track.rows[index]] <= time; index++) {
      const row = track.rows[index];
      if (completed[row] <= time) continue;
      if (next === NONE || completed[row] < completed[next]) next = row;
    }
    if (next === NONE) return null;
    const note = `${formatCount(track.level.at(time))} pending; the next to complete is`;
    return { note, subject: { table: 'commands', row: next } };
  }
  const pinned = track.kind === 'pinned';
  const row = nearest(
    pinned ? slicesOf([track.command], queued, completed) : track.slices,
    viewport,
    x,
    REACH,
  );
  return row === NONE ? null : hitOnRow(trace, pinned ? 'lives' : track.kind, row);
}

function hitOnRow({ flushes, groups }: Trace, kind: SliceTrackKind, row: number): Hit {
  if (kind === 'calls' || kind === 'callbacks') return { subject: { table: kind, row } };
  if (kind === 'flushes') {
    const note = FLUSH_NOTES[FLUSH_CAUSES[flushes.cause[row]]];
    return flushes.call[row] === NONE
      ? { note }
      : { note: `${note} in`, subject: { table: 'calls', row: flushes.call[row] } };
  }
  if (kind === 'groups') {
    const which =
      groups.count[row] > 1
        ? `${formatCount(groups.count[row])} work-groups`
        : `Work-group ${groups.group[row]}`;
    return {
      note: `${which} on compute unit ${groups.unit[row]}, of`,
      subject: { table: 'commands', row: groups.command[row] },
    };
  }
  return { subject: { table: 'commands', row }, note: kind === 'events' ? 'The event of' : undefined };
}

function nearest(slices: Slices, viewport: Viewport, x: number, reach: number): number {
  const { rows, start, end } = slices;
  const distance = (row: number): number => Math.max(viewport.x(start[row]) - x, x - viewport.x(end[row]), 0);
  const inTail = viewport.position(x) > viewport.axis.end;
  const index = firstEndingFrom(slices, inTail ? Number.MAX_VALUE : viewport.time(x));
  const row = least(rows.subarray(Math.max(0, index - 1), index + 1), distance);
  return row !== undefined && distance(row) <= reach ? row : NONE;
}
