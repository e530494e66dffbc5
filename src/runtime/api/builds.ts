// The steps of a build: compiling, linking, loading a binary, and reporting what the compiler said.

import { formatDiagnostic } from '../../compiler/compile.ts';
import { parseBuildOptions } from '../../compiler/options.ts';
import type { Diagnostic, ReadInclude } from '../../compiler/program.ts';
import type { List } from '../../spec/api/parameters.ts';
import { CL, type ErrorName } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import type { ClContext, ClDevice } from '../objects/context.ts';
import { decodeBinary } from '../objects/program-binary.ts';
import type { Compilation } from '../objects/program-cache.ts';
import { ClProgram, NO_BUILD, type Build } from '../objects/program.ts';
import type { Api } from './api.ts';
import {
  checkSameContext,
  ExplainedError,
  invalidValue,
  items,
  lendingTo,
  reportIfInCallback,
} from './checks.ts';
import { absentFeatures } from './device-info.ts';

/** Far less than a real build, which would squeeze the rest of the timeline into a sliver. */
const BUILD_NS = 20_000;
export const EXECUTABLE = CL.CL_PROGRAM_BINARY_TYPE_EXECUTABLE;

type Notify = ((program: number) => void) | null;

/** A platform's devices are all alike. */
const lacking = ({ devices }: Api): string[] => absentFeatures(devices[0].model);

export function compileSource(
  api: Api,
  program: ClProgram,
  options: string,
  readInclude: ReadInclude,
  error: ErrorName,
): Compilation {
  if (!program.source) throw new ClError('CL_INVALID_OPERATION', `${program} has no source`);
  const compilation = api.programs.compile(program.source, options, readInclude, lacking(api));
  if (compilation.invalidOptions !== null) throw new ClError(error, compilation.invalidOptions);
  return compilation;
}

/** Links the compilations if an executable is wanted, and turns every diagnostic into a finding. */
export function assemble(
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

/** BUILD-1. */
export function checkBuildIsOver({ runtime }: Api, program: ClProgram): void {
  if (!program.buildingSince) return;
  runtime.report({
    kind: 'api-error',
    rule: 'BUILD-1',
    message: `${program} may still be building: a build that is given a callback need not be over when its call returns`,
    fix: 'pass no callback, or wait until it has run',
    locations: [runtime.location, program.buildingSince],
  });
}

export function conclude(
  api: Api,
  program: ClProgram,
  notify: Notify,
  failure: ErrorName,
  builds: [ClDevice, Build][],
): void {
  for (const [device, build] of builds) program.setBuild(device, build);
  api.runtime.spend(BUILD_NS);
  checkBuildIsOver(api, program);
  if (notify) {
    program.buildingSince = api.runtime.location;
    const announce = (handle: number): void => {
      program.buildingSince = undefined;
      notify(handle);
    };
    api.runtime.runCallback(api.runtime.call, lendingTo(program, announce));
  } else reportIfInCallback(api, 'waits for a build');
  const failed = builds.find(([, { status }]) => status === CL.CL_BUILD_ERROR);
  if (failed) throw new ExplainedError(failure, `${program} has errors:\n${failed[1].log.trimEnd()}`);
}

/** Headers are found by the name that `#include` gives, whatever folder the compiler tries it in. */
export function withHeaders(
  api: Api,
  program: ClProgram,
  list: List,
  names: readonly string[] | null,
): ReadInclude {
  const handles = items(list, 'the list of headers');
  if (handles.length !== (names?.length ?? 0)) throw invalidValue('each header needs a name');
  const headers = handles.map((handle, index) => {
    const header = api.handles.get('cl_program', handle);
    checkSameContext(header, program);
    if (!header.source)
      throw new ClError('CL_INVALID_OPERATION', `${header} has no source, so it cannot be a header`);
    return { path: names![index], text: header.source.text };
  });
  // The longest first, or `a/x.h` would find a header named `x.h`.
  headers.sort((a, b) => b.path.length - a.path.length);
  return (path) =>
    headers.find((header) => `/${path}`.endsWith(`/${header.path}`)) ?? api.runtime.host.readFile(path);
}

function loadBinary(api: Api, bytes: Uint8Array): Build | undefined {
  const { programs, runtime } = api;
  const binary = decodeBinary(bytes);
  const compilations = (binary?.units ?? []).map(({ text, options, includes }) => {
    const files = new Map(includes);
    const source = runtime.host.locateSource(text, runtime.location);
    return programs.compile(source, options, (path) => files.get(path), lacking(api));
  });
  if (!binary || compilations.length === 0 || compilations.some(({ unit }) => !unit)) return undefined;
  return { ...NO_BUILD, binaryType: binary.binaryType, compilations };
}

export function loadBinaries(api: Api, binaries: readonly Uint8Array[]): Build[] {
  const builds = binaries.map((bytes) => loadBinary(api, bytes));
  if (builds.every((build) => build !== undefined)) return builds;
  const error = binaries.some(({ length }) => length === 0)
    ? invalidValue('a binary is empty')
    : new ClError(
        'CL_INVALID_BINARY',
        "the binary does not come from Syncpoint's CL_PROGRAM_BINARIES; create the program from source",
      );
  const binaryStatus = binaries.map(({ length }, index) =>
    builds[index] ? CL.CL_SUCCESS : length === 0 ? CL.CL_INVALID_VALUE : CL.CL_INVALID_BINARY,
  );
  throw Object.assign(error, { outputs: { binaryStatus } });
}

export function buildBinary(api: Api, program: ClProgram, device: ClDevice, options: string): Build {
  const parsed = parseBuildOptions(options);
  if ('error' in parsed) throw new ClError('CL_INVALID_BUILD_OPTIONS', parsed.error);
  const { compilations, binaryType } = program.builds.get(device)!;
  if (binaryType !== EXECUTABLE)
    throw new ClError('CL_INVALID_BINARY', `${program} holds no executable for ${device}; use clLinkProgram`);
  return assemble(api, compilations, EXECUTABLE, options, []);
}

export function linkInput(
  api: Api,
  context: ClContext,
  input: ClProgram,
  device: ClDevice,
): readonly Compilation[] {
  checkBuildIsOver(api, input);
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
