// The boundary between a host program (a script, or C and C++) and the simulated platform.

import type { ProgramSource } from '../compiler/program.ts';
import type { ApiArguments, ApiName, ApiResult } from '../spec/api/index.ts';
import type { Finding } from '../trace/finding.ts';
import type { Location } from '../trace/location.ts';
import type { Ranges } from '../trace/ranges.ts';
import type { OutputChunk } from '../trace/result.ts';

export type HostAccessKind = 'read' | 'write' | 'free';
/** `up` and `down` count by one and release, with the result unused. `signal` and `wait` are of a condition variable. */
export type HostSynchronization =
  | 'acquire'
  | 'release'
  | 'acq-rel'
  | 'relaxed'
  | 'volatile-read'
  | 'volatile-write'
  | 'up'
  | 'down'
  | 'lock'
  | 'try-lock'
  | 'signal'
  | 'wait';
export type SharedUsage = 'read' | 'write' | 'up' | 'down';

/** The host's flat 32-bit memory, below 2 GiB. A script's arrays are given addresses; 0 is the null pointer. */
export interface HostMemory {
  /** A view that is valid until the host runs again. Throws HostCrash outside the host's memory. */
  read(address: number, size: number): Uint8Array;
  write(address: number, bytes: Uint8Array): void;
  /** For mappings and SVM, aligned to 128 bytes. */
  allocate(size: number): number;
  free(address: number): void;
  /** Bytes from `address` to the end of its array or heap block; Infinity where that is unknown. */
  extent(address: number): number;
  /** The user's name for the array that holds `address`, if known. */
  nameOf(address: number): string | undefined;
  /** Such a variable is not freed, but goes out of scope. */
  isOnStack?(address: number): boolean;
  /**
   * Counts a watch on a range up (+1) or down (-1). While watched, the host reports its writes and frees
   * (a stack array going out of scope is one), and with 'all' its reads too. It may report more than was asked.
   */
  watch(address: number, size: number, what: 'writes' | 'all', change: 1 | -1): void;
  /** While on, the host reports every access that a callback and the main thread could share (CB-3). */
  watchShared(on: boolean): void;
  /** This many more bytes of the range are undefined, or fewer. The host tells HostDefinedness what it does with them. */
  follow(address: number, size: number, change: number): void;
}

/** From here on, addresses stand for variables that are not in the host's memory. */
export const REGISTER_ADDRESS = 2 ** 32;

/** The bytes of the host that came from a device undefined (OPEN-10). */
export interface HostDefinedness {
  /** False only if all these bytes are defined. */
  isNear(address: number, size: number): boolean;
  within(address: number, size: number): Ranges;
  use(address: number, size: number, site: number): void;
  /** They go to an API call by value, which is a use if none is defined: a struct may have padding. */
  pass(address: number, size: number, site: number): void;
  /** They are overwritten or freed. */
  define(address: number, size: number): void;
  /** Returns whether any of the bytes is undefined. */
  copy(to: number, from: number, size: number): boolean;
}

/** What the runtime needs from a running host. */
export interface Host {
  memory: HostMemory;
  /** A script's variables need no atomics, so a callback may change them between any two of its calls. */
  kind: 'script' | 'native';
  /** While any is held no callback starts, since one that needed it could not be suspended. */
  heldMutexes?(): readonly { address: number; recursive: boolean }[];
  /** Finds program text in the user's files: a whole file, or string literals of the host. */
  locateSource(text: string, call: Location): ProgramSource;
  /** Reads a file relative to the program's working folder, for `#include` in kernels. */
  readFile(path: string): { path: string; text: string } | undefined;
}

/**
 * What a host may ask of the runtime. `call`, `compute` and `sleep` may run the host's callbacks.
 * Any method may throw RunEnded or LimitExceeded: the host lets those through, past the program's own handlers.
 */
export interface Platform {
  readonly definedness: HostDefinedness;
  /** Interns a line of the user's files. Keep the id: the other methods take it. */
  site(location: Location): number;
  /** Throws ClError where the C function would return an error code. */
  call<Name extends ApiName>(name: Name, args: ApiArguments<Name>, site: number): ApiResult<Name>;
  /** Names an object or event after the variable that holds it. */
  label(handle: number, name: string): void;
  /** A fuel tick: the host has computed for this long. */
  compute(nanoseconds: number, site: number): void;
  sleep(nanoseconds: number, site: number): void;
  /** A loop that changes nothing itself is about to go round again. No time passes. */
  goRound(): void;
  /** The host is in a loop that changes nothing itself. Returns once a callback or a transfer has run. */
  spin(site: number): void;
  /** Reads the clock, which makes time an input of the run (OPEN-22). */
  now(): number;
  print(stream: OutputChunk['stream'], text: string): void;
  access(kind: HostAccessKind, address: number, size: number, site: number): void;
  /** The host has done something that it cannot report, so the verdict cannot be `correct`. */
  leaveUncovered(what: string): void;
  /** Under `watchShared`, just before an atomic, volatile or mutex operation. Callbacks may run here. */
  synchronize(operation: HostSynchronization, address: number, site: number): void;
  /** Before any request at which a callback may run: a script's `expression` has used one of its variables. */
  share(variable: string, usage: SharedUsage, expression: number): void;
  /** The program has returned or called exit. Flushed work still runs, and with it callbacks, so the host stays alive. */
  exit(): void;
}

/** Unwinds a host whose run is over: it can never finish, or the explorer has seen enough. */
export class RunEnded extends Error {}

/** The program did what would crash a real process. The runtime adds the line of the current call if none is given. */
export class HostCrash extends Error {
  constructor(
    message: string,
    readonly location?: Location,
    /** Set when the cause has a finding already: an uncaught ClError, or a kernel that did not build. */
    readonly explained: boolean = false,
  ) {
    super(message);
  }
}

/** A compiled host. It runs any number of times, each from a fresh state. */
export interface HostProgram {
  /** Returns the exit code. Throws HostCrash, RunEnded or LimitExceeded. */
  run(connect: (host: Host) => Platform): number;
}

export interface HostBuild {
  /** Absent if the build failed. */
  program?: HostProgram;
  findings: Finding[];
}
