// A kernel as the back end hands it to the machine: WebAssembly, and tables that give its numbers a meaning.

import type { Location } from '../trace/location.ts';
import type { KernelPatterns } from './patterns.ts';
import type { EntryPoint } from './program.ts';
import type { BinaryOperator, CompareOperator, FunctionDefinition, Variable } from './tree.ts';
import type { AddressSpace, ScalarType, Type } from './types.ts';

export type AccessKind = 'read' | 'write' | 'atomic-read' | 'atomic-write';
export type UndefinedUse = 'branch' | 'address' | 'printf' | 'atomic' | 'result' | 'argument';

/** What a launch tells the back end. Each distinct variant is compiled apart. */
export interface Variant {
  /** A buffer that is written arrives by more than one way. */
  aliased: boolean;
  stepAtomics: boolean;
  /** No two work-items have the same `get_global_id(0)`. */
  oneDimensional: boolean;
  /** By parameter: a sampler's bits, or an image's channel order, channel type and element size. */
  formats: readonly (readonly number[] | null)[];
}

/** A variable in memory, or whatever a pointer or image parameter leads to. */
export interface MemoryObject {
  /** Of its VIEW among those of a launch. */
  index: number;
  name: string;
  space: Exclude<AddressSpace, 'generic'>;
  /** Null for a parameter's target. */
  size: number | null;
  /** The bytes from one element to the next, in each dimension from the outermost. Empty if it has no elements. */
  strides: number[];
  /** Set for a `global` or `constant` variable. */
  variable: Variable | null;
  /** The fields of its VIEW that are the same in every launch. */
  known: Map<number, number>;
  region: Region;
}

/** Objects that one access may reach, and so must be shadowed alike. */
export interface Region {
  /** `table` is constant data of the program. The machine checks every access to a `mixed` region itself. */
  kind: 'private' | 'local' | 'global' | 'table' | 'mixed';
  /** A granule, the unit of shadow, has 2^shift bytes: as many as the smallest access. */
  shift: number;
  written: boolean;
  /** What each granule needs so that races are found: nothing, an OWNER or a CELL. */
  cells: 'none' | 'owners' | 'stamps';
  /** Every read and atomic must be remembered, because each may come to be ordered on its own. */
  exact: boolean;
  atomics: boolean;
  /** A loop may wait for an atomic here to change. */
  awaited: boolean;
  /** A pointer that is read from memory, or cast from a number, may lead here. */
  findable: boolean;
  accesses: AccessSite[];
}

export interface AccessSite {
  location: Location;
  /** Its line, numbered within the kernel, and as a MARK within the region. */
  line: number;
  mark: number;
  kind: AccessKind;
  tag: number;
  size: number;
  laneSize: number;
  align: number;
  /** An atomic whose outcome depends on what memory held. */
  usesOld: boolean;
  /** Set for an atomic whose scope leaves other launches out, or may. */
  scope?: 'narrow' | 'unknown';
  volatile: boolean;
  region: Region;
}

/** A point at which a work-item hands control back. Stop 0 is both the kernel's start and its end. */
export type Stop = { location: Location } & (
  | { kind: 'end' }
  | { kind: 'yield' }
  /** A loop has come back to the same state. `meets`: it holds a barrier, so others may be making progress. */
  | { kind: 'spin'; meets: boolean; name: string | null; local: boolean }
  /** Before an atomic, or with none, before a fence that may be seq_cst. */
  | { kind: 'park'; atomic: SteppedAtomic | null }
  | Meeting
);

export interface SteppedAtomic {
  access: AccessSite;
  operation: string;
  /** The kernel looks at what it read. */
  seen: boolean;
  /** It is a load, or becomes one by failing, so it need not see the latest value. */
  mayBeStale: boolean;
  weak: boolean;
  /** It is part of a loop that amounts to this one operation, such as `f32.add`: see lower/retry-loops.ts. */
  retries?: string;
}

/** What only the stepped variant tells the machine: see lower/stepping.ts. The comments list the i32 arguments. */
export type StepReport = { kind: 'step' } & (
  | /** two words of a hash of the work-item's state, and two of an atomic's operands */ {
      stage: 'stop';
      stop: Stop;
      /** The hash holds all of the state, and every shared access is reported. */
      transparent: boolean;
      /** A barrier or collective may follow. */
      meets: boolean;
    }
  | /** real address */ { stage: 'access'; access: AccessSite }
  | /** real address, order, the two words expected. Yields the address to read. */ { stage: 'read' }
  | /** the two words of a float that a retry loop combines with its object */ { stage: 'operand' }
  | /** those of the `atomic` or `fence` before it */ { stage: 'done' }
);

/** A built-in that a whole work-group or sub-group must reach, with equal keys. */
export type Meeting = { name: string; subGroup: boolean } & (
  | { kind: 'barrier' }
  | { kind: 'collective'; operation: string; type: ScalarType }
  | { kind: 'async-copy'; read: AccessSite; write: AccessSite }
  | { kind: 'async-wait'; read: AccessSite }
);

/** A barrier's key holds its fence flags in these bits. */
export const FENCE_FLAG_BITS = 7;

/** A coordinate outside the image, or a function that is not for its channel type. */
/** The last four name the sampler's mode, or the coordinate, that the read is undefined with. */
export type ImageProblem = 'outside' | 'mismatch' | 'linear' | 'normalized' | 'repeat' | 'infinite';

export interface DeviceEnqueueSite {
  resultUsed: boolean;
  waitList: AccessSite;
}

/** What a work-item does with a `read_write` image. */
export type PixelEvent = 'read' | 'write' | 'fence';

/** A call of a built-in, or a cast, that OpenCL C leaves undefined. */
export type Misuse =
  'private-atomic' | 'no-fence-flags' | 'zero-stride' | 'work-item-scope' | 'absent-id' | 'wrong-space';

/** What a private variable lives as long as. */
export type Scope = 'function' | 'block';

/** Of a stored pointer: the member that bounds it and where that starts, and which life of its variable it is from. */
export type PointerTag = 'member' | 'start' | 'life';

/** An array that is a member of a struct. */
export interface MemberArray {
  name: string;
  size: number;
  strides: number[];
}

/** An integer expression whose undefined bits the machine works out. */
export type BitTerm = { type: ScalarType } & (
  | { operator: 'constant'; value: bigint }
  /** Under a `^`, two that were read from one place have the same `source`. */
  | { operator: 'operand'; index: number; source?: string }
  | { operator: BinaryOperator | 'convert'; operands: BitTerm[] }
  | { operator: 'compare'; relation: CompareOperator; operands: BitTerm[] }
);

/** Work that emitted code leaves to the machine. The comments list the i32 arguments. */
export type Service = { location: Location } & (
  | /** taint */ { kind: 'undefined-use'; use: UndefinedUse }
  | /** among CONTROL's operands: the value and the taint of each */ { kind: 'undefined-bits'; term: BitTerm }
  | /** view, offset, where it is stored */ { kind: 'stray-pointer' }
  | /** address, where it was stored */ { kind: 'find-pointer'; space: AddressSpace }
  | /** where a pointer is stored, value */ { kind: 'keep-tag'; tag: PointerTag }
  | /** where a pointer is stored */ { kind: 'recall-tag'; tag: PointerTag }
  | /** view */ { kind: 'space-of' }
  | StepReport
  | /** view, x, y, z; nothing for a fence */ { kind: 'pixel'; event: PixelEvent }
  | { kind: 'dangling'; name: string; scope: Scope; access: AccessKind }
  | /** bytes past an aligned offset, view */ { kind: 'misaligned'; align: number }
  | /** offset in the member */ ({ kind: 'member-overrun' } & MemberArray)
  | /** view, x, y, z */ { kind: 'image-fault'; problem: ImageProblem; access: AccessKind }
  | /** real address, order, scope, whether it wrote */ {
      kind: 'atomic';
      access: AccessSite;
      /** It is a store, which reads nothing. */
      replaces: boolean;
      /** The kernel looks at what it read. */
      seen: boolean;
    }
  | /** real address, the two words that it held */ { kind: 'atomic-change'; access: AccessSite }
  | /** view, offset, whether the latest value will not do */ { kind: 'earlier-value'; access: AccessSite }
  | { kind: 'would-spin'; spin: Stop & { kind: 'spin' } }
  | /** flags, order, scope */ { kind: 'fence' }
  | /** order */ { kind: 'atomic-order'; name: string; failure: boolean }
  | /** index */ { kind: 'row-overrun'; length: number }
  | { kind: 'misuse'; misuse: Misuse }
  | { kind: 'printf'; format: string; args: Type[] }
  | /** queue, flags, real address of the range */ ({
      kind: 'enqueue-kernel';
      block: FunctionDefinition;
      slots: ParameterSlot[];
      localCount: number;
    } & DeviceEnqueueSite)
  | /** queue */ ({ kind: 'enqueue-marker' } & DeviceEnqueueSite)
  | /** the built-in's own */ { kind: 'event'; name: string }
  | /** real address of the range */ { kind: 'kernel-query'; name: string }
);

/** What the `space-of` service answers. */
export const SPACE_CODES = { private: 0, local: 1, global: 2, constant: 2 } as const;

/** Each staged argument of printf has this much room: that of the largest vector. */
export const PRINTF_SLOT = 128;

/** The start of the staging area during a device enqueue, as i32s. The block's arguments follow. */
export const STAGED = {
  eventCount: 0,
  waitView: 4,
  waitOffset: 8,
  wantsEvent: 12,
  event: 16,
  arguments: 24,
} as const;

/** Where a parameter lies among a launch's arguments. A pointer is its offset, and when staged also its view. */
export interface ParameterSlot {
  variable: Variable;
  offset: number;
  size: number;
  /** Where a word follows that is not 0 if a block's captured scalar or pointer is undefined. */
  flag: number | null;
  /** Where, within its `size`, a captured struct or vector has a byte of undefined bits for each of its own. */
  undefinedBits: number | null;
  object: MemoryObject | null;
}

export interface KernelTables {
  entry: EntryPoint;
  parameters: ParameterSlot[];
  /** Where the views start in a LAUNCH. */
  views: number;
  objects: MemoryObject[];
  /** The region of global memory that is reached through stored pointers, if any is. */
  foreign: Region | null;
  accesses: AccessSite[];
  stops: Stop[];
  services: Service[];
  /** Those that may be read before they are set, by their bit in a taint. */
  undefinedVariables: Variable[];
  /** Null unless atomics or sub-group barriers can order plain accesses. `local` tells whether it matters there. */
  ordering: Record<'local' | 'atomics' | 'fences' | 'narrowScopes', boolean> | null;
  /** Whether its atomics can order its plain accesses before another launch's, or after them too. */
  handoff?: 'gives' | 'takes';
  patterns: KernelPatterns;
  /** A weak compare-exchange, which may fail even where nobody contends (OPEN-18). */
  weakExchange: Location | null;
  privateBytes: number;
  recordBytes: number;
  /** 0 if a group's work-items share one record. */
  recordStride: number;
  workspace: { size: number; tables: { offset: number; bytes: Uint8Array }[] };
}

export interface CompiledKernel extends KernelTables {
  /** Takes TRUST flags for each of `patterns.buffers`, then for each of `patterns.alike`. Unless `exactly`, it may take none. */
  codeFor(offered: readonly number[], exactly?: boolean): KernelCode;
}

/** All modules of a kernel have the same stops, records and costs, so a running launch can change to another. */
export interface KernelCode {
  /** As much of what was offered as it relies on. */
  trust: readonly number[];
  /** Imports `memory`, `access` and `service` from `machine`, and exports `run`. */
  module: WebAssembly.Module;
}
