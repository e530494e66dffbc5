import type { FindingKind } from '../../trace/finding.ts';
import type { Location } from '../../trace/location.ts';
import type { Verdict } from '../verify/verification.ts';

/** Part of the output of `syncpoint grade`: add freely, never rename. */
export type Reason =
  | 'passed'
  | FindingKind
  | 'unreadable'
  | 'changed-file'
  | 'endless'
  | 'unproven'
  | 'wrong-output'
  | 'missing-work'
  | 'missing-call'
  | 'banned-call'
  | 'too-slow'
  | 'not-broken';

export interface Judgement {
  reason: Reason;
  /** A sentence or two for the student. */
  message: string;
  /** Of the finding that failed it. */
  rule?: string;
  location?: Location;
  verdict?: Verdict;
  /** Simulated nanoseconds: what the answer took, and the most that the goal allows. */
  time?: number;
  allowedTime?: number;
}

/** Ends a judging early. */
export class Refusal extends Error {
  constructor(
    readonly reason: Reason,
    message: string,
    readonly details: Pick<Judgement, 'rule' | 'location'> = {},
  ) {
    super(message);
  }
}
