// How the work-items of one group came to its barriers, and which of them race. Only a replay records this.

import type { Location } from './location.ts';

/** Work-items, by linear local id, that should have come and did not. */
export interface Absence {
  items: number[];
  /** `arguments`: at the same call, with other arguments. `running`: the run ended before they came. */
  reason: 'returned' | 'elsewhere' | 'arguments' | 'running';
  location?: Location;
}

/** One meeting, at a barrier or another built-in that a whole work-group or sub-group must reach. */
export interface Round {
  /** Counts the group's meetings from 1. */
  number: number;
  name: string;
  location: Location;
  /** In order of arrival. */
  arrived: number[];
  absent: Absence[];
}

export interface ItemAccess {
  kind: 'read' | 'write' | 'atomic-read' | 'atomic-write';
  location: Location;
  /** Linear ids. Absent for an async copy, and where the checks kept only that somebody else took part. */
  by?: { group: number; item: number };
}

/** The first race of one pair of lines. */
export interface ItemRace {
  /** The kernel's name for the memory. */
  name: string;
  sides: [ItemAccess, ItemAccess];
}

export interface Arrivals {
  group: number;
  size: number;
  /** The first few, and the first few of those that lack somebody. */
  rounds: Round[];
  total: number;
  /** Those with a side in this group. */
  races: ItemRace[];
}

export interface ArrivalsRequest {
  command: number;
  /** Null for the first group that diverges or races, or else the first to start. */
  group: number | null;
}
