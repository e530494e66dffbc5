// The vocabulary of the API table.
//
// A parameter is a logical one: it is one argument to the runtime, however many C parameters it stands for
// (c-signature.ts spells those out). Handles are positive integers that are never reused; 0 is NULL.

import type { Info } from './info.ts';
import type { HandleType, NumberType, Struct, StructType } from './types.ts';

export type Parameter = { readonly name: string } & (
  | { kind: 'handle'; type: HandleType }
  | { kind: 'number'; type: NumberType }
  | { kind: 'flag' }
  /** An address in host memory. `cType` replaces `void*` in the header of a refused function. */
  | { kind: 'pointer'; isConst: boolean; cType?: string }
  | { kind: 'string' }
  /** C: a count, then an array. */
  | { kind: 'list'; type: HandleType | 'void*' | 'const void*' }
  /** `work_dim`. A script leaves it out: it is the length of the global size, or 1. */
  | { kind: 'dimensions' }
  /** An array of size_t: three, `work_dim` (read three at most), or as many as the list before it. */
  | { kind: 'sizes'; length: 3 | 'dimensions' | 'list' }
  /** An array of strings, as many as the list before it. */
  | { kind: 'strings' }
  /** C: count, strings, lengths. */
  | { kind: 'sources' }
  /** C: lengths, binaries, and an array that receives the call's status. As many as the list before it. */
  | { kind: 'binaries' }
  /** C: pairs up to a zero name, which the argument leaves out. */
  | { kind: 'properties'; type: NumberType }
  /** C: a pointer to the struct. */
  | { kind: 'struct'; type: StructType }
  /** C: a pointer, then a size. */
  | { kind: 'pattern' }
  /** C: a pointer to four floats or integers. */
  | { kind: 'color' }
  /** C: a size in bytes, then a pointer to that many bytes of 32-bit words. */
  | { kind: 'words'; type: 'size_t' | 'void*' }
  /** C: a size, then a pointer. */
  | { kind: 'argument' }
  /** C: a function that takes `parameters` and the user's data, then that data. */
  | { kind: 'callback'; parameters: readonly Parameter[] }
  /** C: a `cl_event*`. The argument says whether the event is wanted. */
  | { kind: 'event-out' }
  /** C: a pointer that receives the result's field of the same name. The argument says whether it is wanted. */
  | { kind: 'number-out'; type: NumberType }
  /** C: capacity, array, and a pointer that receives the whole count. */
  | { kind: 'list-out'; type: HandleType | 'cl_image_format' }
  /** C: capacity in bytes, value, and a pointer that receives the size. The argument is null if the value is NULL. */
  | { kind: 'info-out' }
);

export type ParameterOf<Kind extends Parameter['kind']> = Extract<Parameter, { kind: Kind }>;

/** In C, `handle` and `mapping` are returned with a trailing `errcode_ret`, `pointer` is NULL on failure, and `void` says nothing. The rest return a status. */
export type Result =
  | { kind: 'status' | 'void' | 'event' | 'info' | 'numbers' | 'pointer' | 'mapping' }
  | { kind: 'handle'; type: HandleType }
  | { kind: 'list'; type: HandleType | 'cl_image_format' };

export interface ApiFunction {
  parameters: readonly Parameter[];
  result: Result;
  /** Programs call it to learn what there is, so a failure is a note and not an error. */
  probe?: true;
  /** The unsupported feature that it belongs to. It exists so that programs compile, and always fails. */
  refused?: string;
}

/** A C list whose count and pointer disagree (LIST-3). NULL with a count of 0 is the empty list. */
export type Mismatch = 'count-without-pointer' | 'pointer-without-count';
export type List = readonly number[] | Mismatch;
/** Whether a call is to return its event. C can also ask for it in an element of the wait list (LIST-3). */
export type EventRequest = boolean | 'in-wait-list';

/** A list of sizes or properties, or NULL. */
export type Numbers = readonly number[] | null;

export type ArgumentValue =
  /** As C passes it. Null bytes ask for local memory, or stand for a NULL buffer. */
  | { kind: 'bytes'; size: number; bytes: Uint8Array | null }
  | { kind: 'handle'; handle: number }
  /** Converted to the parameter's type. For a `local` pointer, one number is its size in bytes. */
  | { kind: 'numbers'; values: readonly (number | bigint)[] };

export interface ListRequest {
  /** Null if the array is NULL. The result holds every item, whatever the capacity. */
  capacity: number | null;
  wantsCount: boolean;
}

/** What a script passes for a `list-out`. For an `info-out` it passes Infinity. */
export const WHOLE_LIST: ListRequest = { capacity: Infinity, wantsCount: true };

export interface Mapping {
  address: number;
  size: number;
  /** 0 unless wanted. */
  event: number;
  image_row_pitch: number;
  image_slice_pitch: number;
}

interface PlainArguments {
  handle: number;
  number: number;
  flag: boolean;
  pointer: number;
  string: string | null;
  list: List;
  dimensions: number;
  sizes: readonly number[] | null;
  strings: readonly string[] | null;
  /** Empty if the array or one of its strings is NULL. */
  sources: readonly string[];
  binaries: readonly Uint8Array[] | null;
  properties: readonly number[] | null;
  pattern: Uint8Array | null;
  /** Plain numbers are converted to the image's type. */
  color: Uint8Array | readonly number[] | null;
  words: readonly number[] | null;
  argument: ArgumentValue;
  'event-out': EventRequest;
  'number-out': boolean;
  'list-out': ListRequest;
  'info-out': number | null;
}

export type Callback<Arguments extends readonly unknown[]> =
  ((...args: Arguments) => void) | null | 'data-without-function';

/** Views of host memory need only last for the call: the runtime copies what it keeps. */
type ArgumentOf<P> = P extends { kind: 'struct'; type: infer Type extends StructType }
  ? Struct<Type> | null
  : P extends { kind: 'callback'; parameters: infer Inner extends readonly Parameter[] }
    ? Callback<{ -readonly [Index in keyof Inner]: PlainArgumentOf<Inner[Index]> }>
    : PlainArgumentOf<P>;

type PlainArgumentOf<P> = P extends { kind: infer Kind extends keyof PlainArguments }
  ? PlainArguments[Kind]
  : never;

export type ArgumentsOf<Parameters extends readonly Parameter[]> = {
  -readonly [Index in keyof Parameters]: ArgumentOf<Parameters[Index]>;
};

interface Results {
  status: void;
  void: void;
  /** 0 unless wanted. */
  event: number;
  info: Info;
  /** Keyed by the names of the `number-out` parameters. */
  numbers: Record<string, number>;
  /** An address, with the size in bytes of what it points to. */
  pointer: { address: number; size: number };
  mapping: Mapping;
  handle: number;
  list: number[];
}

export type ResultOf<R extends Result> = R extends { type: 'cl_image_format' }
  ? Struct<'cl_image_format'>[]
  : Results[R['kind']];
