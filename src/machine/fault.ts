// What the machine notices inside a launch, as data. analysis/kernel-findings.ts puts it into words.

import type { AccessKind, ImageProblem, Misuse, Scope, UndefinedUse } from '../compiler/kernel.ts';
import type { Location } from '../trace/location.ts';
import type { ImageLayout } from './machine.ts';

export type Space = 'global' | 'constant' | 'local' | 'private';
export type { AccessKind, UndefinedUse };

/** Ids have one entry per dimension of the launch. */
export interface WorkItemId {
  global: number[];
  group: number[];
  /** The group's number, and the linear local id. */
  linear: { group: number; item: number };
}

/** A place in a variable or memory object. */
export interface Element {
  /** The kernel's name for it: a variable, or the parameter that it arrived through. */
  name: string;
  /** The host's name for a buffer, image or SVM allocation. */
  object: string | null;
  space: Space;
  /** In bytes. */
  offset: number;
  accessSize: number;
  objectSize: number;
  /** From one element to the next, in each dimension from the outermost. Empty if no array is known. */
  strides: number[];
}

export interface RacingAccess {
  kind: AccessKind;
  location: Location;
  /** Where an object is accessed on more lines than there are marks, it may have been one of these instead. */
  alternatives: Location[];
  /** Null for an async copy, and where only the fact that another work-item took part was kept. */
  item: WorkItemId | null;
  copy: boolean;
}

/** What lies, or fails to lie, between two racing accesses. */
export type RaceCause =
  | 'no-barrier'
  /** A barrier lies between them, but does not fence this address space. */
  | 'fence-flags'
  | 'other-group'
  /** They are in different sub-groups, in a kernel that has sub-group barriers. */
  | 'other-sub-group'
  /** Atomics, fences or a sub-group barrier order them in the other address space alone. */
  | 'other-space'
  /** Both are atomic, and a scope leaves the other work-item out. */
  | 'atomic-scope'
  | 'async-copy';

/** Where an undefined value was read from memory, or its variable declared. */
export interface UndefinedOrigin {
  location: Location;
  element: Element | null;
  name: string;
}

export type FaultDetail =
  /** `element` is null when the pointer leads to no object at all. */
  | { kind: 'out-of-bounds'; access: AccessKind; element: Element | null; address: number }
  /** An index leaves an array that is a member of a struct. */
  | ({ kind: 'member-overrun' } & Pick<Element, 'name' | 'offset' | 'objectSize' | 'strides'>)
  /** An inner index leaves its row of an array of arrays. */
  | { kind: 'row-overrun'; length: number; index: number }
  | { kind: 'misaligned'; align: number; excess: number }
  /** The pointer is aligned within its variable, which is declared with less. */
  | { kind: 'loosely-aligned'; align: number; name: string | null }
  /** A private variable is used after its scope has ended. */
  | { kind: 'dangling'; name: string; scope: Scope; access: AccessKind }
  | { kind: 'forbidden-access'; access: AccessKind; element: Element }
  | {
      kind: 'image-fault';
      problem: ImageProblem;
      access: AccessKind;
      element: Element;
      layout: ImageLayout;
      at: number[];
    }
  | { kind: 'freed'; access: AccessKind; element: Element }
  | {
      kind: 'race';
      element: Element;
      earlier: RacingAccess;
      access: AccessKind;
      /** The access is an async copy's. */
      copy: boolean;
      isImage: boolean;
      cause: RaceCause;
      subGroupSize: number;
      /** For `fence-flags`: the barrier in question. */
      barrier: Location | null;
    }
  | {
      kind: 'divergence';
      /** The built-in at which `item` waits. */
      name: string;
      subGroup: boolean;
      other: WorkItemId;
      /** What `other` did instead. `arguments` also covers another iteration of a loop. */
      instead: 'returned' | 'elsewhere' | 'arguments';
      otherLocation: Location | null;
    }
  | {
      kind: 'undefined';
      use: UndefinedUse;
      origin: UndefinedOrigin | null;
    }
  /** A loop that only another work-item can end. */
  | { kind: 'spin'; name: string | null; sameGroup: boolean }
  | { kind: 'atomic-order'; name: string; order: number; failure: boolean }
  /** One launch wrote through one of two overlapping memory objects, and used the same bytes through the other. */
  | { kind: 'overlap'; names: string[]; otherLocation: Location }
  /** A work-item reads a pixel that it has written, with no image fence between. */
  | { kind: 'unfenced-image' }
  | { kind: 'unawaited-copy' }
  | { kind: 'misuse'; misuse: Misuse }
  /** A launch reads where `capture_event_profiling_info` will store the times of a child of its own. */
  | { kind: 'early-profile'; otherLocation: Location }
  /** A broadcast names a work-item that its group or sub-group of `size` lacks. */
  | { kind: 'absent-source'; name: string; source: number; size: number }
  /** An enqueued block captured a pointer to private or local memory. */
  | { kind: 'captured-pointer'; name: string; space: Space };

/** Reported once for each kind and pair of lines. The machine goes on raising `count` afterwards. */
export type KernelFault = FaultDetail & {
  kernel: string;
  /** The trace's row of the first launch that showed it. */
  command: number;
  location: Location;
  item: WorkItemId;
  count: number;
};
