import type { Location } from './location.ts';

/** Kinds are part of the command line's contract: add freely, never rename. */
export type FindingKind =
  | 'command-race'
  | 'shared-buffer'
  | 'host-race'
  | 'mapped-access'
  | 'work-item-race'
  | 'child-race'
  | 'barrier-divergence'
  | 'missing-flush'
  | 'deadlock'
  | 'forward-progress'
  | 'device-queue-overflow'
  | 'out-of-bounds'
  | 'uninitialized-read'
  | 'use-after-release'
  | 'api-error'
  | 'build-error'
  | 'build-warning'
  | 'host-crash'
  | 'driver-violation'
  | 'poll-as-sync'
  | 'portability'
  | 'redundant-sync'
  | 'leak';

export interface Finding {
  kind: FindingKind;
  severity: 'error' | 'note';
  blame: 'program' | 'driver';
  /** An id from docs/rules.md, such as QUEUE-2. Absent where the rule is C's or JavaScript's own. */
  rule?: string;
  /** A sentence in the user's own names. */
  message: string;
  /** What to change. */
  fix?: string;
  /** The place to look first, then the other half. */
  locations: Location[];
  /** How often the same lines gave this finding. */
  count: number;
  /** Rows of the trace's commands that show it. */
  commands: number[];
  /** For the timeline: what is fought over, such as `pixels, bytes 0 to 255`, and when the host touched it. */
  label?: string;
  hostTime?: number;
}

const RACES: ReadonlySet<FindingKind> = new Set([
  'command-race',
  'shared-buffer',
  'host-race',
  'mapped-access',
  'child-race',
]);

/** Whether it is an error between two commands, or between one and the host. */
export function isRace({ severity, kind, commands, hostTime }: Finding): boolean {
  return severity === 'error' && RACES.has(kind) && commands.length >= (hostTime === undefined ? 2 : 1);
}

/** An error of the program, as opposed to a note or the driver's error. */
export function isFault({ severity, blame }: Pick<Finding, 'severity' | 'blame'>): boolean {
  return severity === 'error' && blame === 'program';
}

export function errorsFirst<T extends Finding>(findings: readonly T[]): T[] {
  return findings.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
}
