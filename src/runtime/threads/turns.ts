// A stepped run with callbacks, cut into turns: a whole callback, or the main thread from one moment at which a
// callback was offered to the next.

import type { ChoicePoint } from '../choices.ts';
import type { Command } from '../command.ts';
import type { Footprint } from './footprint.ts';

export interface CallbackThread {
  /** Absent for a destructor's or a build's callback. */
  command: Command | undefined;
  /** Its row in the trace, once it has run. */
  row: number;
  footprint: Footprint;
}

/** Undefined is the main thread. */
export type Thread = CallbackThread | undefined;

/** One call or atomic of a turn, with the code after it. A real driver could run another thread between two parts. */
export interface Part {
  footprint: Footprint;
  site: number;
  /** The thread's last call before it, and by its end. */
  after: number;
  until: number;
  /** The mutexes that were held when it began. */
  held: readonly number[];
  /** One that `hastens` flushes or waits for a queue, and one that `releases` may destroy a queue. */
  manner: 'hastens' | 'releases' | 'locks' | 'signals' | undefined;
}

/** The main thread's turns while nothing else happened. */
export interface Episode {
  /** They ended in a loop that only waits. */
  waited: boolean;
}

export interface Turn {
  thread: Thread;
  /** That of all its parts, once the run is over. */
  footprint: Footprint;
  parts: Part[];
  /** Who could have had the turn. */
  options: readonly Thread[];
  point: ChoicePoint | undefined;
  site: number;
  /** The main thread's last call before it. */
  after: number;
  /** A loop's later turns are `withheld` from the explorer, and `idle` once the loop is known only to wait. */
  repetition: 'offered' | 'withheld' | 'idle';
  episode: Episode;
}
