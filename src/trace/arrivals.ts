// How the work-items of one group came to its barriers. Only a replay records this.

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

export interface Arrivals {
  group: number;
  size: number;
  /** The first few, and the first few of those that lack somebody. */
  rounds: Round[];
  total: number;
}

export interface ArrivalsRequest {
  command: number;
  /** Null for the first group that diverges, or else the first to start. */
  group: number | null;
}
