// What passes between building a C or C++ host and running it. All data here survives structured cloning.

import type { Finding } from '../../trace/finding.ts';
import type { Location } from '../../trace/location.ts';

/** Bytes by key, kept between visits. It may forget anything, and a failure to store is no error. */
export interface HostCache {
  /** Keys are safe as file names. */
  get(key: string): Promise<Uint8Array | undefined>;
  put(key: string, bytes: Uint8Array): Promise<void>;
}

export type BuildProgress =
  | { phase: 'download'; doneBytes: number; totalBytes: number }
  | { phase: 'compile'; file: string }
  | { phase: 'link' };

export interface BuildOptions {
  cache: HostCache;
  progress?: (progress: BuildProgress) => void;
}

/** A variable's name. `[]` in it stands for an index that the running program supplies. */
export interface VariableMark {
  name: string;
}

export interface SiteMark extends Location {
  /** The call is a query into a `long` or a `size_t`, which would hold a cl_ulong on a 64-bit system. */
  queriesIntoLong?: true;
}

/** The instrumented code refers to lines and variables by their index in a unit's marks. */
export type Mark = SiteMark | VariableMark;

export interface UnitMarks {
  /** Makes the unit's exported symbols unique. */
  id: string;
  marks: Mark[];
}

export interface NativeArtifact {
  /** The digest of `wasm`. */
  key: string;
  wasm: Uint8Array;
  /** The source that holds `main`. Its folder is the program's working folder. */
  main: string;
  units: UnitMarks[];
}

export interface NativeBuild {
  /** Absent if the build failed. */
  artifact?: NativeArtifact;
  findings: Finding[];
}
