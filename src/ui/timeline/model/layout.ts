// Stacks the lanes from the top, and says where on them a command or a call is.

import type { Subject } from '../../../trace/query/keys.ts';
import { stateTimes } from '../../../trace/query/life.ts';
import { NONE } from '../../../trace/table.ts';
import type { Trace } from '../../../trace/trace.ts';
import type { Lane, Lanes, Track } from './lane.ts';

export interface Band {
  top: number;
  height: number;
}

export interface PlacedTrack extends Band {
  track: Track;
}

export interface PlacedLane extends Band {
  lane: Lane;
  collapsed: boolean;
  /** Empty while the lane is collapsed. */
  tracks: PlacedTrack[];
}

export const RULER_HEIGHT = 24;
export const TITLE_HEIGHT = 22;
const SUBTITLED_HEIGHT = 38;
const LANE_PADDING = 4;

export class Layout {
  readonly lanes: PlacedLane[];
  readonly height: number;

  constructor(
    private readonly trace: Trace,
    private readonly model: Lanes,
    collapsedIds: readonly string[],
    private readonly selected: Subject | null,
  ) {
    let top = RULER_HEIGHT;
    this.lanes = model.lanes.map((lane, index) => {
      const placed = collapsedIds.includes(lane.id)
        ? { lane, top, height: TITLE_HEIGHT, collapsed: true, tracks: [] }
        : this.place(lane, index, top);
      top += placed.height;
      return placed;
    });
    this.height = top;
  }

  bandOf({ table, row }: Subject): Band {
    if (table === 'commands') {
      const lane = this.lanes[this.model.laneOf[row]];
      const pinned = lane.tracks.find(({ track }) => track.kind === 'pinned' && track.command === row);
      return pinned ?? lane.tracks[this.model.trackOf[row]] ?? lane;
    }
    const onMainThread = table === 'calls' && this.trace.calls.callback[row] === NONE;
    const lane = this.lanes[onMainThread ? 0 : 1];
    const holds = ({ track }: PlacedTrack): boolean =>
      onMainThread || (track.kind === table && track.slices.rows.includes(row));
    return lane.tracks.find(holds) ?? lane;
  }

  laneOf(command: number): PlacedLane {
    return this.lanes[this.model.laneOf[command]];
  }

  firstChildOf(command: number): number {
    return this.model.firstChild[command];
  }

  private place(lane: Lane, index: number, top: number): PlacedLane {
    const content = lane.tracks.reduce((total, track) => total + track.height, 0);
    const height = Math.max(content + 2 * LANE_PADDING, lane.subtitle ? SUBTITLED_HEIGHT : 0);
    const command = this.selected?.table === 'commands' ? this.selected.row : NONE;
    const pins = command !== NONE && this.model.laneOf[command] === index;
    let next = top + Math.floor((height - content) / 2);
    const tracks = lane.tracks.map((track) => ({
      track:
        track.kind === 'pinned' && pins && track.command !== command
          ? { ...track, command, remark: undefined }
          : track,
      top: (next += track.height) - track.height,
      height: track.height,
    }));
    return { lane, top, height, collapsed: false, tracks };
  }
}

export function middleOf({ top, height }: Band): number {
  return top + height / 2;
}

export function spanOf(trace: Trace, { table, row }: Subject): [start: number, end: number] {
  if (table !== 'commands') return [trace[table].start[row], trace[table].end[row]];
  const times = stateTimes(trace, row);
  return [times[0], times[times.length - 1]];
}
