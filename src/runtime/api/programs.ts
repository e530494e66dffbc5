// Programs: from source or binary, built in one step or compiled and linked.

import { checkLinkOptions, formatDiagnostic } from '../../compiler/compile.ts';
import { parseBuildOptions } from '../../compiler/options.ts';
import type { Diagnostic, LinkedProgram, ReadInclude } from '../../compiler/program.ts';
import { sizeOf } from '../../compiler/types.ts';
import type { List } from '../../spec/api/parameters.ts';
import { CL, type ErrorName } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import type { ClContext, ClDevice } from '../objects/context.ts';
import { decodeBinary, encodeBinary } from '../objects/program-binary.ts';
import type { Compilation } from '../objects/program-cache.ts';
import { ClProgram, NO_BUILD, type Build } from '../objects/program.ts';
import type { Api, Implementations } from './api.ts';
import {
  checkSameContext,
  deviceOf,
  ExplainedError,
  invalidValue,
  items,
  lendingTo,
  optionalCallback,
  reportIfInCallback,
  required,
  someItems,
} from './checks.ts';
import { defineQuery } from './query.ts';

/** Far less than a real build, which would squeeze the rest of the timeline into a sliver. */
const BUILD_NS = 20_000;
const EXECUTABLE = CL.CL_PROGRAM_BINARY_TYPE_EXECUTABLE;

type Notify = ((program: number) => void) | null;

function createProgram(
  { handles, runtime }: Api,
  context: ClContext,
  devices: readonly ClDevice[],
  origin: ClProgram['origin'],
): ClProgram {
  return handles.add(new ClProgram(runtime, handles.nextName('program'), context, devices, origin));
}

/** An empty list means all of them. */
function chosenDevices(api: Api, owner: ClContext | ClProgram, list: List): readonly ClDevice[] {
  const handles = items(list, 'the device list');
  return handles.length === 0 ? owner.devices : handles.map((handle) => deviceOf(api, owner, handle));
}

function compileSource(
  api: Api,
  program: ClProgram,
  options: string,
  readInclude: ReadInclude,
  error: ErrorName,
): Compilation {
  if (!program.source) throw new ClError('CL_INVALID_OPERATION', `${program} has no source`);
  const compilation = api.programs.compile(program.source, options, readInclude);
  if (compilation.invalidOptions !== null) throw new ClError(error, compilation.invalidOptions);
  return compilation;
}

/** Links the compilations if an executable is wanted, and turns every diagnostic into a finding. */
function assemble(
  { programs, runtime }: Api,
  compilations: readonly Compilation[],
  binaryType: number,
  options: string,
  earlier: readonly Diagnostic[],
): Build {
  const units = compilations.flatMap(({ unit }) => unit ?? []);
  const compiled = units.length === compilations.length;
  const link = compiled && binaryType === EXECUTABLE ? programs.link(units) : undefined;
  const diagnostics = [...earlier, ...(link?.diagnostics ?? [])];
  for (const { severity, message, location } of diagnostics) {
    const isError = severity === 'error';
    runtime.report({
      kind: isError ? 'build-error' : 'build-warning',
      severity: isError ? 'error' : 'note',
      message,
      locations: [location],
    });
  }
  const log = diagnostics.map((diagnostic) => `${formatDiagnostic(diagnostic)}\n`).join('');
  if (!compiled || link?.program === null) return { ...NO_BUILD, status: CL.CL_BUILD_ERROR, options, log };
  return {
    status: CL.CL_BUILD_SUCCESS,
    options,
    log,
    binaryType,
    compilations,
    linked: link?.program ?? undefined,
  };
}

function conclude(
  api: Api,
  program: ClProgram,
  notify: Notify,
  failure: ErrorName,
  builds: [ClDevice, Build][],
): void {
  for (const [device, build] of builds) program.setBuild(device, build);
  api.runtime.spend(BUILD_NS);
  if (notify) api.runtime.runCallback(api.runtime.call, lendingTo(program, notify));
  else reportIfInCallback(api, 'waits for a build');
  const failed = builds.find(([, { status }]) => status === CL.CL_BUILD_ERROR);
  if (failed) throw new ExplainedError(failure, `${program} has errors:\n${failed[1].log.trimEnd()}`);
}

function rebuildable(api: Api, handle: number): ClProgram {
  const program = api.handles.get('cl_program', handle);
  if (program.kernelCount > 0)
    throw new ClError(
      'CL_INVALID_OPERATION',
      `${program} still has kernel objects; release them before building it again`,
    );
  if (program.origin === 'link')
    throw new ClError(
      'CL_INVALID_OPERATION',
      `${program} comes from clLinkProgram, and cannot be built again`,
    );
  return program;
}

/** Headers are found by the name that `#include` gives, whatever folder the compiler tries it in. */
function withHeaders(api: Api, program: ClProgram, list: List, names: readonly string[] | null): ReadInclude {
  const handles = items(list, 'the list of headers');
  if (handles.length !== (names?.length ?? 0)) throw invalidValue('each header needs a name');
  const headers = handles.map((handle, index) => {
    const header = api.handles.get('cl_program', handle);
    checkSameContext(header, program);
    if (!header.source)
      throw new ClError('CL_INVALID_OPERATION', `${header} has no source, so it cannot be a header`);
    return { path: names![index], text: header.source.text };
  });
  return (path) =>
    headers.find((header) => `/${path}`.endsWith(`/${header.path}`)) ?? api.runtime.host.readFile(path);
}

function loadBinary({ programs, runtime }: Api, bytes: Uint8Array): Build {
  const binary = decodeBinary(bytes);
  const compilations = (binary?.units ?? []).map(({ text, options, includes }) => {
    const files = new Map(includes);
    return programs.compile(runtime.host.locateSource(text, runtime.location), options, (path) =>
      files.get(path),
    );
  });
  if (!binary || compilations.length === 0 || compilations.some(({ unit }) => !unit)) {
    throw new ClError(
      'CL_INVALID_BINARY',
      "the binary does not come from Syncpoint's CL_PROGRAM_BINARIES; create the program from source",
    );
  }
  return { ...NO_BUILD, binaryType: binary.binaryType, compilations };
}

function buildBinary(api: Api, program: ClProgram, device: ClDevice, options: string): Build {
  const parsed = parseBuildOptions(options);
  if ('error' in parsed) throw new ClError('CL_INVALID_BUILD_OPTIONS', parsed.error);
  const { compilations } = program.builds.get(device)!;
  // The binary stays loaded even if it does not link.
  return { ...assemble(api, compilations, EXECUTABLE, options, []), compilations };
}

export function executableOf(program: ClProgram): LinkedProgram {
  const [executable] = program.executables;
  if (executable) return executable;
  const failed = [...program.builds.values()].some(({ status }) => status === CL.CL_BUILD_ERROR);
  if (failed) throw new ExplainedError('CL_INVALID_PROGRAM_EXECUTABLE', `${program} did not build`);
  throw new ClError(
    'CL_INVALID_PROGRAM_EXECUTABLE',
    `${program} has not been built; call clBuildProgram first`,
  );
}

const binariesOf = ({ builds }: ClProgram): Uint8Array[] => [...builds.values()].map(encodeBinary);

/** The question is only valid for a built program. */
function absentFeature(program: ClProgram): boolean {
  executableOf(program);
  return false;
}

const queryProgram = defineQuery<'cl_program_info', ClProgram>('cl_program_info', {
  CL_PROGRAM_REFERENCE_COUNT: ({ references }) => references,
  CL_PROGRAM_CONTEXT: ({ context }) => context.lend(),
  CL_PROGRAM_NUM_DEVICES: ({ devices }) => devices.length,
  CL_PROGRAM_DEVICES: ({ devices }) => devices.map(({ handle }) => handle),
  CL_PROGRAM_SOURCE: ({ source }) => source?.text ?? '',
  CL_PROGRAM_IL: [],
  CL_PROGRAM_BINARY_SIZES: (program) => binariesOf(program).map(({ length }) => length),
  CL_PROGRAM_BINARIES: binariesOf,
  CL_PROGRAM_NUM_KERNELS: (program) => executableOf(program).kernels.length,
  CL_PROGRAM_KERNEL_NAMES: (program) =>
    executableOf(program)
      .kernels.map(({ name }) => name)
      .join(';'),
  CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: absentFeature,
  CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: absentFeature,
});

const queryBuild = defineQuery<'cl_program_build_info', Build>('cl_program_build_info', {
  CL_PROGRAM_BUILD_STATUS: ({ status }) => status,
  CL_PROGRAM_BUILD_OPTIONS: ({ options }) => options,
  CL_PROGRAM_BUILD_LOG: ({ log }) => log,
  CL_PROGRAM_BINARY_TYPE: ({ binaryType }) => binaryType,
  CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: ({ linked }) =>
    (linked?.statics ?? []).reduce(
      (sum, { space, type }) => sum + (space === 'global' ? sizeOf(type) : 0),
      0,
    ),
});

export const PROGRAM_CALLS = {
  clCreateProgramWithSource(api, handle, strings) {
    const context = api.handles.get('cl_context', handle);
    if (strings.length === 0) throw invalidValue('there are no source strings, or one of them is NULL');
    // Programs often count the terminating zero in a string's length.
    const text = strings.map((part) => part.split('\0', 1)[0]).join('');
    return createProgram(
      api,
      context,
      context.devices,
      api.runtime.host.locateSource(text, api.runtime.location),
    ).handle;
  },
  clCreateProgramWithBinary(api, handle, list, given) {
    const context = api.handles.get('cl_context', handle);
    const devices = chosenDevices(api, context, someItems(list, 'the device list'));
    const binaries = required(given, 'the list of binaries');
    if (binaries.length !== devices.length || binaries.some(({ length }) => length === 0))
      throw invalidValue('each device needs a binary');
    const builds = binaries.map((bytes) => loadBinary(api, bytes));
    const program = createProgram(api, context, devices, 'binary');
    devices.forEach((device, index) => program.setBuild(device, builds[index]));
    return program.handle;
  },
  clCreateProgramWithBuiltInKernels(api, context, list) {
    const [device] = chosenDevices(
      api,
      api.handles.get('cl_context', context),
      someItems(list, 'the device list'),
    );
    throw invalidValue(`${device} has no built-in kernels`);
  },
  clBuildProgram(api, handle, list, givenOptions, callback) {
    const program = rebuildable(api, handle);
    const devices = chosenDevices(api, program, list);
    const notify = optionalCallback(callback);
    const options = givenOptions ?? '';
    const compilation =
      program.source &&
      compileSource(
        api,
        program,
        options,
        (path) => api.runtime.host.readFile(path),
        'CL_INVALID_BUILD_OPTIONS',
      );
    const shared = compilation && assemble(api, [compilation], EXECUTABLE, options, compilation.diagnostics);
    const buildFor = (device: ClDevice): Build => shared ?? buildBinary(api, program, device, options);
    conclude(
      api,
      program,
      notify,
      'CL_BUILD_PROGRAM_FAILURE',
      devices.map((device) => [device, buildFor(device)]),
    );
  },
  clCompileProgram(api, handle, list, options, headers, names, callback) {
    const program = rebuildable(api, handle);
    const devices = chosenDevices(api, program, list);
    const notify = optionalCallback(callback);
    const compilation = compileSource(
      api,
      program,
      options ?? '',
      withHeaders(api, program, headers, names),
      'CL_INVALID_COMPILER_OPTIONS',
    );
    const build = assemble(
      api,
      [compilation],
      CL.CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
      options ?? '',
      compilation.diagnostics,
    );
    conclude(
      api,
      program,
      notify,
      'CL_COMPILE_PROGRAM_FAILURE',
      devices.map((device) => [device, build]),
    );
  },
  clLinkProgram(api, handle, list, options, inputList, callback) {
    const context = api.handles.get('cl_context', handle);
    const devices = chosenDevices(api, context, list);
    const notify = optionalCallback(callback);
    const inputs = someItems(inputList, 'the list of programs').map((input) =>
      api.handles.get('cl_program', input),
    );
    const { invalidOptions, createLibrary } = checkLinkOptions(options ?? '');
    if (invalidOptions !== null) throw new ClError('CL_INVALID_LINKER_OPTIONS', invalidOptions);
    const binaryType = createLibrary ? CL.CL_PROGRAM_BINARY_TYPE_LIBRARY : EXECUTABLE;
    const linkable = devices.filter((device) =>
      inputs.some((input) => input.builds.get(device)?.compilations.length),
    );
    const builds = (linkable.length > 0 ? linkable : devices).map((device): [ClDevice, Build] => {
      const compilations = inputs.flatMap((input) => linkInput(context, input, device));
      return [device, assemble(api, compilations, binaryType, options ?? '', [])];
    });
    const program = createProgram(api, context, devices, 'link');
    try {
      conclude(api, program, notify, 'CL_LINK_PROGRAM_FAILURE', builds);
    } catch (error) {
      program.release();
      throw error;
    }
    return program.handle;
  },
  clSetProgramReleaseCallback(api, program) {
    throw new ClError(
      'CL_INVALID_OPERATION',
      `no device of ${api.handles.get('cl_program', program)} has program-scope destructors`,
    );
  },
  clGetProgramInfo: (api, program, name, capacity) =>
    queryProgram(api.handles.get('cl_program', program), name, capacity),
  clGetProgramBuildInfo(api, handle, device, name, capacity) {
    const program = api.handles.get('cl_program', handle);
    return queryBuild(program.builds.get(deviceOf(api, program, device))!, name, capacity);
  },
} satisfies Implementations;

function linkInput(context: ClContext, input: ClProgram, device: ClDevice): readonly Compilation[] {
  if (input.context !== context)
    throw new ClError('CL_INVALID_CONTEXT', `${input} belongs to ${input.context}, not to ${context}`);
  const { binaryType, compilations } = input.builds.get(device) ?? NO_BUILD;
  if (binaryType === EXECUTABLE || compilations.length === 0) {
    throw new ClError(
      'CL_INVALID_OPERATION',
      `${input} is neither a compiled object nor a library for ${device}; use clCompileProgram`,
    );
  }
  return compilations;
}
