// What a lane is: a title over tracks, each of which holds one kind of mark.

import type { Level } from '../../../trace/query/levels.ts';
import type { Slices } from './slices.ts';

export type SliceTrackKind =
  | 'calls'
  | 'callbacks'
  | 'flushes'
  /** Commands from queued to complete. */
  | 'lives'
  /** Commands at the moment of their completion. */
  | 'events'
  /** Commands while on a copy engine. */
  | 'transfers'
  | 'groups';

export type Track = { height: number } & (
  | { kind: SliceTrackKind; slices: Slices; /** Of the work-groups. */ barriers?: Slices }
  /** More commands at once than tracks could show. */
  | { kind: 'density'; rows: Int32Array; level: Level; caption: string }
  /** The one command of a crowd that is drawn in full, unless another is selected. */
  | { kind: 'pinned'; command: number; remark?: string }
  | { kind: 'level'; level: Level; capacity?: number; format: (value: number) => string }
  | { kind: 'refused'; caption: string }
);

export interface Lane {
  /** Made of names, so that a collapsed lane stays so after an edit. */
  id: string;
  title: string;
  /** For a narrow screen. */
  shortTitle?: string;
  subtitle?: string;
  tracks: Track[];
  /** Barriers, each at its completion. */
  walls?: Slices;
}

export interface Lanes {
  lanes: Lane[];
  /** Where each command's life is drawn: an index into `lanes`, and one into that lane's tracks. */
  laneOf: Int32Array;
  trackOf: Uint8Array;
  /** By command; NONE unless it is a parent. */
  firstChild: Int32Array;
}

export const HEIGHTS = { row: 22, thinRow: 7, event: 18, flushes: 11, level: 32, allUnits: 64, leastUnit: 3 };
