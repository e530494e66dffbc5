// What the compiler takes from the runtime and tells it about a program.

import type { Location } from '../trace/location.ts';
import type { FunctionDefinition, Variable } from './tree.ts';
import type { ImageAccess, ImageName, ScalarName } from './types.ts';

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

export type { ImageName, ScalarName };

export type ParameterKind =
  /** `scalar` is absent for a struct or union. It lets a script pass plain numbers. */
  | { kind: 'value'; size: number; scalar?: ScalarName; lanes: number }
  | { kind: 'pointer'; addressSpace: 'global' | 'constant' | 'local' }
  | { kind: 'image'; image: ImageName; access: ImageAccess }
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
  /** It reaches a sub-group function, so it can tell one sub-group size from another. */
  usesSubGroups: boolean;
  /** It asks what sub-groups a child would have. */
  asksAboutSubGroups: boolean;
}

/** What a function does, itself or through its calls. */
export interface Effects {
  /** Reaches a barrier, a collective or an async copy, where work-items must meet. */
  meets: boolean;
  /** Reaches `enqueue_kernel` or `enqueue_marker`. */
  enqueues: boolean;
  intrinsics: ReadonlySet<string>;
}

/** Where a launch can begin: a kernel, or an enqueued block, whose info lists only its `local` parameters. */
export interface EntryPoint {
  info: KernelInfo;
  function: FunctionDefinition;
  /** The `local` variables of the function and of the kernels that it calls. */
  locals: Variable[];
}

export interface LinkedProgram {
  kernels: KernelInfo[];
  /** The kernels in the order of `kernels`, then the enqueued blocks. */
  entryPoints: EntryPoint[];
  /** Every function that a kernel can reach, callees first. */
  functions: Map<FunctionDefinition, Effects>;
  /** The `global` and `constant` variables that those functions can reach. */
  statics: Variable[];
  /** Built with -g (DEV-15). */
  debug: boolean;
}
