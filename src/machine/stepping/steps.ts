// What is known of a launch that ran a step at a time.

import type { AccessSite, SteppedAtomic } from '../../compiler/kernel.ts';
import type { Heads } from '../ordering.ts';

/** A work-item. */
export interface Actor {
  group: number;
  item: number;
  /** Its group's earliest time. */
  start: number;
  /** How many barriers and collectives it has come to. */
  meetings: number;
}

/** Local memory is numbered past global memory, this far apart for each group. */
export const LOCAL_SPAN = 2 ** 32;

/** An access to memory that the launch writes. */
export interface Touch {
  actor: Actor;
  site: AccessSite;
  address: number;
  time: number;
  /** When a barrier last ordered this address space for the group. */
  epoch: number;
  /** What the work-item knew of others in global memory, as a node of the launch's Ordering. */
  known: number;
}

/** An atomic at which a work-item was parked. */
export interface Step extends Touch {
  atomic: SteppedAtomic;
  /** Among the launch's turns. */
  turn: number;
  /** Equal for two work-items that would do the same from here on, given the same answers. */
  state: string;
  /** Likewise for whole groups, local memory aside. Null unless it is the only one of its group that is parked. */
  groupState: string | null;
  /** A barrier or collective may follow. */
  meets: boolean;
  /** Equal for atomics that commute. Null if the kernel looks at the result. */
  effect: string | null;
  /** In a retry loop on floats: what the object held, and then the operands that it met. */
  floats: number[];
  meetings: number;
  localEpoch: number;
  order: number;
  wrote: boolean;
  /** The releases that the object carried afterwards. */
  released: Heads | undefined;
  /** How many answers it could have been given, and whether the last of them is a spurious failure. */
  answers: number;
  maySpuriouslyFail: boolean;
}

/** A work-item's being released: for an atomic, or for a seq_cst fence. */
export interface Turn {
  actor: Actor;
  step: Step | null;
}

export const isStep = (touch: Touch): touch is Step => 'atomic' in touch;
export const isLocal = ({ address }: Touch): boolean => address >= LOCAL_SPAN;
/** A retry loop is one step with the read that begins it. */
export const mayWrite = (touch: Touch): boolean =>
  touch.site.kind.endsWith('write') || (isStep(touch) && touch.atomic.retries !== undefined);

/** A barrier with the right flag lies between them. */
export const areFenced = (a: Touch, b: Touch): boolean =>
  a.actor.group === b.actor.group && a.epoch !== b.epoch;
