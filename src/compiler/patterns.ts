// What the back end knows of a kernel's accesses before it runs. A launch that can prove something from it gets
// code that does not check the same again.

import type { AccessSite, MemoryObject, Region } from './kernel.ts';
import type { Expr, Statement } from './lower/ir.ts';

/** The terms of a Sum: a constant, three group ids, three local ids, and how often each loop has come round. */
export const TERM = { constant: 0, groupId: 1, localId: 4, counter: 7 } as const;

/** A factor for each TERM, which reads only the LAUNCH and its views. Those past its end are 0. */
export type Sum = readonly Expr[];

export type Test =
  | { relation: 'eq' | 'lt_s' | 'lt_u'; left: Sum; right: Sum }
  /** It depends on data, or is too intricate. */
  | { relation: 'unknown' };

export interface Outcome {
  test: Test;
  holds: boolean;
}

/** All of them at once. */
export type Clause = readonly Outcome[];

export interface Case {
  when: Clause;
  sum: Sum;
}

/** The access is made at the offset `sum` by those work-items, in those rounds, for which `when` holds. */
export interface Pattern extends Case {
  site: AccessSite;
}

/** A buffer or image that has a region to itself. */
export interface BufferPatterns {
  object: MemoryObject;
  /** Some access looks at what it holds. */
  reads: boolean;
  /** Null unless they cover all of its accesses. */
  patterns: Pattern[] | null;
}

export interface KernelPatterns {
  buffers: BufferPatterns[];
  /** By loop, outer ones first: what holds while it goes on. Null if one test does not decide that. */
  counters: (Outcome | null)[];
  /**
   * Local memory that all groups use alike, provided that each of `unless` has one outcome in the whole launch. Then
   * each of `guards` also passes in all groups if it does in one.
   */
  alike: { region: Region; unless: Test[]; guards: Set<Statement> }[];
}

export const NO_PATTERNS: KernelPatterns = { buffers: [], counters: [], alike: [] };

/** What is known of a region for one launch, as flags. */
export const TRUST = {
  /** All that is read is defined. */
  defined: 1,
  /** No work-item touches what another writes. */
  apart: 2,
  /** Every access is allowed and in bounds, and the machine knows what they touch. */
  placed: 4,
  whole: 7,
  /** It is defined and only read, and its marks lie in one plane, to which VIEW.shadow leads. */
  flat: 8,
} as const;
