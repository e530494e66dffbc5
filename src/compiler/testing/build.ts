import { compile, formatDiagnostic, link } from '../compile.ts';
import type { Diagnostic, LinkedProgram, ProgramSource } from '../program.ts';

export function sourceOf(text: string, file = 'kernel.cl'): ProgramSource {
  return { text, locate: (line, column) => ({ file, line, column }) };
}

/** Compiles and links, as clBuildProgram does. `files` are what `#include` can find. */
export function tryBuild(text: string, options = '', files: Record<string, string> = {}) {
  const readInclude = (path: string) =>
    Object.hasOwn(files, path) ? { path, text: files[path] } : undefined;
  const { unit, diagnostics, invalidOptions } = compile(sourceOf(text), options, readInclude);
  if (invalidOptions) throw new Error(invalidOptions);
  const linked = unit && link([unit]);
  const all: Diagnostic[] = [...diagnostics, ...(linked?.diagnostics ?? [])];
  return { program: linked?.program ?? null, diagnostics: all };
}

export function build(text: string, options = '', files: Record<string, string> = {}): LinkedProgram {
  const { program, diagnostics } = tryBuild(text, options, files);
  if (!program) throw new Error(diagnostics.map(formatDiagnostic).join('\n'));
  return program;
}
