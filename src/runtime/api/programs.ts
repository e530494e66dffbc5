// Programs: from source or binary, built in one step or compiled and linked.

import { checkLinkOptions } from '../../compiler/compile.ts';
import type { LinkedProgram } from '../../compiler/program.ts';
import { sizeOf } from '../../compiler/types.ts';
import type { List } from '../../spec/api/parameters.ts';
import { CL } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import type { ClContext, ClDevice } from '../objects/context.ts';
import { encodeBinary } from '../objects/program-binary.ts';
import { ClProgram, type Build } from '../objects/program.ts';
import type { Api, Implementations } from './api.ts';
import {
  assemble,
  buildBinary,
  compileSource,
  conclude,
  EXECUTABLE,
  linkInput,
  loadBinaries,
  withHeaders,
} from './builds.ts';
import {
  deviceOf,
  ExplainedError,
  invalidValue,
  items,
  optionalCallback,
  required,
  someItems,
} from './checks.ts';
import { defineQuery } from './query.ts';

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
    if (binaries.length !== devices.length) throw invalidValue('each device needs a binary');
    const builds = loadBinaries(api, binaries);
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
      const compilations = inputs.flatMap((input) => linkInput(api, context, input, device));
      return [device, assemble(api, compilations, binaryType, options ?? '', [])];
    });
    const program = createProgram(api, context, devices, 'link');
    try {
      conclude(api, program, notify, 'CL_LINK_PROGRAM_FAILURE', builds);
    } catch (error) {
      if (error instanceof ClError) error.outputs = { handle: program.handle };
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
    if (name === CL.CL_PROGRAM_BUILD_STATUS) program.buildingSince = undefined;
    return queryBuild(program.builds.get(deviceOf(api, program, device))!, name, capacity);
  },
} satisfies Implementations;
