// Syntax to the typed tree, for the user's units and for the built-ins that are written in OpenCL C.

import { LIBRARY_VERSION, type Builtin } from '../builtins/resolve.ts';
import { builtinSource } from '../builtins/source.ts';
import { Diagnostics, formatDiagnostic } from '../diagnostics.ts';
import { DEFAULT_OPTIONS, type BuildOptions } from '../options.ts';
import { parse } from '../parse/parse.ts';
import type { ExternalSyntax } from '../parse/syntax.ts';
import { preprocess } from '../preprocess/preprocess.ts';
import type { ProgramSource } from '../program.ts';
import type { FunctionDefinition } from '../tree.ts';
import { Checker, Linkage, type Rules } from './checker.ts';
import { declaration } from './declarations.ts';
import { typeName } from './declarators.ts';
import { blockLiteral, defineFunction } from './definitions.ts';
import { operand } from './expressions.ts';
import { initializer } from './initializers.ts';

const RULES: Rules = { operand, typeName, initializer, blockLiteral, libraryFunction };
const LIBRARY_OPTIONS: BuildOptions = { ...DEFAULT_OPTIONS, version: LIBRARY_VERSION };

/** Adds the unit's functions and variables to `linkage`, and returns the functions that it defines. */
export function check(
  externals: ExternalSyntax[],
  options: BuildOptions,
  linkage: Linkage,
  report: Diagnostics,
): FunctionDefinition[] {
  if (externals.length === 0) return [];
  const checker = new Checker(externals[0].at, options, linkage, RULES, report);
  for (const external of externals) {
    if (external.kind === 'definition')
      checker.definitions.set(external.declarator.at.text, external.declarator.at);
  }
  const origin = options === LIBRARY_OPTIONS ? 'library' : undefined;
  return externals.flatMap((external) => {
    if (external.kind !== 'definition') {
      declaration(checker, external);
      return [];
    }
    const definition = checker.recover(() => defineFunction(checker, external, origin));
    if (!definition) checker.markFaulty(external.declarator.at.text);
    return definition ?? [];
  });
}

const library = new Map<Builtin, FunctionDefinition>();

/** Checked when a program first calls it, and then shared by all programs. */
function libraryFunction(builtin: Builtin): FunctionDefinition {
  const known = library.get(builtin);
  if (known) return known;
  const source: ProgramSource = {
    text: builtinSource(builtin),
    locate: (line, column) => ({ file: builtin.key, line, column }),
  };
  const report = new Diagnostics('hide');
  const definition = report.run(() => {
    const externals = parse(
      preprocess(source, LIBRARY_OPTIONS, () => undefined, report),
      LIBRARY_VERSION,
      report,
    );
    return check(externals, LIBRARY_OPTIONS, new Linkage(), report).at(-1);
  });
  if (!definition || report.failed)
    throw new Error([...report.list().map(formatDiagnostic), source.text].join('\n'));
  definition.name = builtin.name;
  library.set(builtin, definition);
  return definition;
}
