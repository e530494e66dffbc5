// What passes between the engine and the code of this folder, which runs inside QuickJS ahead of the user's script.
//
// Each `install…` function crosses as its own source text, so it may use nothing from outside its body but types.
// Text crosses as JSON, which survives NUL and lone surrogates. A `site` indexes the compiled script's sites.

import type { HandleType } from '../../../spec/api/types.ts';

/** The arguments of an API call cross in a shared Float64Array, each as a tag and what the comment says. */
export const TAGS = {
  undefined: 0,
  null: 1,
  /** The number. */
  number: 2,
  /** 0 or 1. */
  boolean: 3,
  /** The handle. */
  handle: 4,
  /** Address, size. */
  memory: 5,
  /** A count, then that many values. */
  list: 6,
  /** A count, then that many keys and values. */
  record: 7,
  /** An index into the call's JSON list of strings. */
  string: 8,
  bigint: 9,
  /** An index into the guest's callbacks. */
  function: 10,
} as const;

/** Which accesses to a block the guest reports. */
export const WATCH = { none: 0, writes: 1, reads: 2 } as const;

/**
 * The even ones read. A `copy` and a `paste` are the two halves of a copy, which neither uses undefined bytes nor
 * defines them.
 */
export const ACCESS = { read: 0, write: 1, copy: 2, paste: 3 } as const;

/** What JSON cannot say of a result. */
export type Special =
  | { $: 'handle'; type: HandleType; handle: number }
  | { $: 'pointer'; address: number; size: number; block: number; whole: boolean; properties?: object }
  | { $: 'bytes'; bytes: number[] }
  | { $: 'cl-error'; name: string; code: number; message: string; reported: boolean }
  | { $: 'type-error'; message: string };

/** A number, JSON, or nothing. */
export type Reply = number | string | undefined;

export interface Setup {
  tags: typeof TAGS;
  watch: typeof WATCH;
  access: typeof ACCESS;
  constants: Record<string, number>;
  /** In the order of their numbers. `handle` is the type of object that a numeric reply stands for. */
  functions: { name: string; handle?: HandleType }[];
  stepsPerTick: number;
}

/** The engine's side. */
export interface HostCalls {
  call(index: number, site: number, strings: string): Reply;
  setWire(wire: Float64Array): void;
  /** Two for each expression: how many evaluations are under way, and how many have ended since the engine looked. */
  setEvaluations(evaluations: Int32Array): void;
  /** `name` indexes the compiled script's names. `element` is an array index, or -1. */
  label(handle: number, name: number, element: number): void;
  /** Tells where a block's bytes are, and returns its address. The guest keeps the bytes until it hears `unpin`. */
  pin(block: number, bytes: Uint8Array, size: number, name: number): number;
  nameBlock(block: number, name: number): void;
  alias(address: number, size: number): ArrayBuffer;
  access(kind: number, address: number, size: number, site: number): void;
  copied(to: number, from: number, size: number): void;
  /** Takes the steps used, and returns how many may pass before the next tick. */
  tick(steps: number, site: number): number;
  spin(site: number): void;
  sleep(milliseconds: number, site: number): void;
  now(): number;
  print(isError: number, json: string): void;
  programArguments(): string;
  /** The size of a file, or -1. With `into`, copies it there. */
  readFile(json: string, copies: number, into?: Uint8Array): number;
  /** JSON of a file's text, or of standard input for a null path. */
  readText(json: string): string;
  exit(code: number): never;
  crash(json: string, site: number): never;
}

export interface Crash {
  message: string;
  stack: string;
  /** A finding has been made of it already. */
  reported: boolean;
}

/** The guest's side. */
export interface GuestCalls {
  /** Takes the modules' functions in order. */
  define(module: ModuleFunction): void;
  /** Takes how many expressions tell when they run. */
  main(expressions: number): void;
  runCallback(callback: number, json: string): void;
  allocate(size: number): void;
  /** `isFollowed` says that the block holds undefined bytes. */
  setWatch(block: number, level: number, isFollowed: number): void;
  watchShared(on: number): void;
  unpin(block: number): void;
}

export type ModuleFunction = (hooks: Hooks, exports: object, require: (module: number) => object) => void;

/** What an instrumented script calls: see build/instrument.ts. */
export interface Hooks {
  /** The line that is making a call. */
  site: number;
  /** How many OpenCL objects the script has been handed. */
  made: number;
  /** The listener hears whether any array is watched. */
  onWatching(listener: (watching: boolean) => void): boolean;
  guard(object: unknown, site: number, always?: 1): unknown;
  /** Guards for the two arrays of `a[i] = b[j]`. */
  target(object: unknown, site: number): unknown;
  source(object: unknown, site: number): unknown;
  /** These three report an access that is about to be made, and return the key. */
  read(object: unknown, key: unknown, site: number): unknown;
  write(object: unknown, key: unknown, site: number): unknown;
  update(object: unknown, key: unknown, site: number): unknown;
  store(made: number, object: unknown, key: unknown, value: unknown, site: number, name: number): unknown;
  label(made: number, value: unknown, name: number, element?: unknown): unknown;
  /** For `const [a, b] = …`. */
  labelEach(made: number, values: unknown, names: number[]): unknown;
  /** For `{ ...array }` and `const { 0: first } = array`, which count as reading all of it. */
  readAll(value: unknown, site: number): unknown;
  /** Around an expression that may share something with a callback. */
  enter(expression: number): number;
  leave(expression: number, value: unknown): unknown;
  tick(stepsLeft: number, site: number): number;
  spin(site: number, stepsLeft: number, steps: number): void;
  /** Set after each `spin`, in which a callback may burn some. */
  stepsAfterSpin: number;
}

export type View = ArrayBufferView | ArrayBuffer;

/** What the parts of the guest share. Each adds its own members as it is installed. */
export interface Guest {
  setup: Setup;
  host: HostCalls;
  hooks: Hooks;
  calls: GuestCalls;
  /** Whether any array is watched. */
  watching: boolean;
  /** Gives the array an address if it has none, and keeps it alive for the runtime. */
  addressOf(view: View): number;
  pointerTo(pointer: Extract<Special, { $: 'pointer' }>): ArrayBuffer;
  nameArray(view: View, name: number): void;
  /** Reports an access if the array is watched. `kind` is one of ACCESS. */
  touch(view: View, byteOffset: number, size: number, kind: number, site: number): void;
  isWatched(view: ArrayBufferView): boolean;
  /** Has undefined bytes follow a copy. */
  carry(to: View, toOffset: number, from: View, fromOffset: number, size: number): void;
  /** Burns fuel for work that a built-in does. */
  burn(steps: number): void;
  inspect(value: unknown): string;
  /** Runs `work` as a logical thread: with its own random numbers, and ending the run if it throws. */
  runThread(id: number, work: () => void): void;
}
