// What a person who plays the driver may do, and what a run tells of it.
//
// A schedule lists moves by name: `host`, `submit host.ts:12#0`, `group host.ts:12#0 3`.

import { commandKey, type KeySource } from '../query/keys.ts';
import { NONE } from '../table.ts';
import type { Trace } from '../trace.ts';

export type MoveKind =
  /** The host goes on, up to the end of its next call. */
  | 'host'
  | 'host-until-blocked'
  /** Flushes the queue whose newest command this is. */
  | 'submit'
  /** A transfer moves its bytes. A kernel waits for its groups to be chosen. */
  | 'start'
  | 'group'
  /** Runs what is left of the command's own work, and ends it. */
  | 'finish'
  | 'callback'
  /** The lazy driver takes over. */
  | 'rest';

export interface Move {
  kind: MoveKind;
  /** NONE for the host's moves and `rest`. */
  command: number;
  /** The work-group, or which of the command's callbacks in order of registration. Otherwise NONE. */
  number: number;
}

export type HostState =
  | 'free'
  | 'blocked'
  /** It has looped for long with nothing changing, and the driver owes it progress (STATE-4). */
  | 'looping'
  | 'exited';

/** Where the schedule's moves ran out. The run goes on from there as after `rest`. */
export interface Decision {
  /** The run so far. */
  trace: Trace;
  host: HostState;
  /** What a blocked host still waits for. */
  awaited: number[];
  /** The legal moves, but for `group` and `rest`. */
  moves: Move[];
  /** The kernels whose groups may be chosen, with those that have been. */
  kernels: { command: number; groups: number; chosen: number[] }[];
  /** The commands of callbacks that are registered, but whose status has not been reached. */
  callbacksNotDue: number[];
}

export interface Drive {
  /** The schedule's moves, up to the first that was not legal. */
  made: Move[];
  /** Absent after `rest`, and where the run ended with no choice left. */
  decision?: Decision;
}

export function move(kind: MoveKind, command = NONE, number = NONE): Move {
  return { kind, command, number };
}

export function moveName(trace: KeySource, { kind, command, number }: Move): string {
  return (
    kind + (command === NONE ? '' : ` ${commandKey(trace, command)}`) + (number === NONE ? '' : ` ${number}`)
  );
}
