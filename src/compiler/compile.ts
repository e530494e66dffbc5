// The front end's two steps, as clCompileProgram and clLinkProgram have them. clBuildProgram takes both.

import { check } from './check/check.ts';
import { Linkage } from './check/checker.ts';
import { Diagnostics } from './diagnostics.ts';
import { parseBuildOptions, type BuildOptions } from './options.ts';
import { parse } from './parse/parse.ts';
import type { ExternalSyntax } from './parse/syntax.ts';
import { preprocess } from './preprocess/preprocess.ts';
import type { Diagnostic, LinkedProgram, ProgramSource, ReadInclude } from './program.ts';
import { reach } from './reach.ts';
import type { FunctionDefinition } from './tree.ts';

export { formatDiagnostic } from './diagnostics.ts';
export { checkLinkOptions } from './options.ts';

/** A source that compiled. Only `link` looks inside. */
export interface Unit {
  readonly options: BuildOptions;
  readonly externals: ExternalSyntax[];
  readonly linkage: Linkage;
  readonly definitions: FunctionDefinition[];
}

export interface Compilation {
  /** Null if there is an error, or the options are invalid. */
  unit: Unit | null;
  diagnostics: Diagnostic[];
  /** What is wrong with the options, for CL_INVALID_BUILD_OPTIONS. */
  invalidOptions: string | null;
}

export function compile(
  source: ProgramSource,
  optionText: string,
  readInclude: ReadInclude,
  absentFeatures?: readonly string[],
): Compilation {
  const options = parseBuildOptions(optionText, absentFeatures);
  if ('error' in options) return { unit: null, diagnostics: [], invalidOptions: options.error };
  const report = new Diagnostics(options.warnings);
  const unit = report.run((): Unit => {
    const externals = parse(preprocess(source, options, readInclude, report), options.version, report);
    const linkage = new Linkage();
    return { options, externals, linkage, definitions: check(externals, options, linkage, report) };
  });
  return { unit: report.failed ? null : unit, diagnostics: report.list(), invalidOptions: null };
}

export function link(units: readonly Unit[]): { program: LinkedProgram | null; diagnostics: Diagnostic[] } {
  const report = new Diagnostics('hide');
  const program = report.run((): LinkedProgram | null => {
    // A unit may join many programs, so its tree is never patched: several units are checked again, together.
    const linkage = units.length === 1 ? units[0].linkage : new Linkage();
    const definitions = units.flatMap((unit) =>
      unit.linkage === linkage ? unit.definitions : check(unit.externals, unit.options, linkage, report),
    );
    if (report.failed) return null;
    const kernels = definitions.filter(({ origin }) => origin === 'kernel');
    // One unit that wants uniform groups decides for the whole program.
    const uniformGroups = units.some(({ options }) => options.uniformGroups);
    return {
      ...reach(kernels, linkage, uniformGroups, report),
      debug: units.some(({ options }) => options.debug),
    };
  });
  return { program: report.failed ? null : program, diagnostics: report.list() };
}
