// What the compiler takes from the runtime and tells it about a program.

import type { Location } from '../trace/location.ts';

export interface ProgramSource {
  text: string;
  /** Where a line and column of `text` lie in the user's files: a .cl file, or a string literal of the host. */
  locate(line: number, column: number): Location;
}

/** Reads a file for `#include`. `path` is as written, joined to the including file's folder or a -I folder. */
export type ReadInclude = (path: string) => { path: string; text: string } | undefined;

export interface Diagnostic {
  severity: 'error' | 'warning';
  message: string;
  location: Location;
}

export type ScalarName =
  'char' | 'uchar' | 'short' | 'ushort' | 'int' | 'uint' | 'long' | 'ulong' | 'half' | 'float' | 'double';

export type ParameterKind =
  /** `scalar` is absent for a struct or union. It lets a script pass plain numbers. */
  | { kind: 'value'; size: number; scalar?: ScalarName; lanes: number }
  | { kind: 'pointer'; addressSpace: 'global' | 'constant' | 'local' }
  | { kind: 'image'; access: 'read_only' | 'write_only' | 'read_write' }
  | { kind: 'sampler' }
  | { kind: 'queue' };

export type KernelParameter = ParameterKind & {
  name: string;
  /** As CL_KERNEL_ARG_TYPE_NAME gives it: `float4*`, `image2d_t`. */
  typeName: string;
  qualifiers: ('const' | 'restrict' | 'volatile')[];
};

export interface KernelInfo {
  name: string;
  location: Location;
  parameters: KernelParameter[];
  /** From reqd_work_group_size. */
  requiredGroupSize?: [number, number, number];
  /** As CL_KERNEL_ATTRIBUTES gives them. */
  attributes: string;
  /** Declared in the kernel, without `local` arguments. */
  localBytes: number;
  /** The global size must be a multiple of the group size: before OpenCL C 2.0, or by a build option. */
  uniformGroups: boolean;
  /** The kernel or something it calls can tell one work-group size from another (OPEN-15). */
  noticesGroupSize: boolean;
}
