// The option strings of clBuildProgram, clCompileProgram and clLinkProgram (OpenCL API, "Compiler Options").

import type { Version } from '../spec/builtins/family.ts';
import { didYouMean, type WarningMode } from './diagnostics.ts';

export interface BuildOptions {
  version: Version;
  /** Each as the rest of a `#define` line. */
  defines: string[];
  includeFolders: string[];
  warnings: WarningMode;
  singlePrecisionConstants: boolean;
  uniformGroups: boolean;
  debug: boolean;
  argumentInfo: boolean;
  /** Feature macros that the device leaves undefined. */
  absentFeatures: readonly string[];
}

export const DEFAULT_OPTIONS: BuildOptions = {
  version: 120,
  defines: [],
  includeFolders: [],
  warnings: 'show',
  singlePrecisionConstants: false,
  uniformGroups: true,
  debug: false,
  argumentInfo: false,
  absentFeatures: [],
};

const VERSIONS = new Map<string, Version>([
  ['CL1.0', 100],
  ['CL1.1', 110],
  ['CL1.2', 120],
  ['CL2.0', 200],
  ['CL3.0', 300],
]);

/** These only permit a compiler to be less exact, which this one never is. */
const MATH_OPTIONS = [
  '-cl-denorms-are-zero',
  '-cl-no-signed-zeros',
  '-cl-no-signed-zeroes',
  '-cl-unsafe-math-optimizations',
  '-cl-finite-math-only',
  '-cl-fast-relaxed-math',
  '-cl-no-subgroup-ifp',
];
const LINK_FLAGS = [...MATH_OPTIONS, '-create-library', '-enable-link-options'];
const COMPILE_FLAGS = [
  ...MATH_OPTIONS,
  '-cl-single-precision-constant',
  '-cl-fp32-correctly-rounded-divide-sqrt',
  '-cl-opt-disable',
  '-cl-strict-aliasing',
  '-cl-uniform-work-group-size',
  '-cl-mad-enable',
  '-cl-kernel-arg-info',
  '-w',
  '-Werror',
  '-g',
];

/** Double quotes keep spaces together. A backslash is literal, as in a Windows path, except before a quote. */
function splitOptions(text: string): string[] {
  const words = text.match(/(?:\\"|"(?:\\"|[^"])*"|[^\s"])+/g) ?? [];
  return words.map((word) => word.replace(/\\"|"/g, (quote) => (quote === '"' ? '' : '"')));
}

function unknownOption(word: string, known: string[]): string {
  return `'${word}' is not a standard OpenCL option${didYouMean(word, known)}`;
}

export function parseBuildOptions(
  text: string,
  absentFeatures: readonly string[] = [],
): BuildOptions | { error: string } {
  const words = splitOptions(text);
  const flags = new Set<string>();
  const defines: string[] = [];
  const includeFolders: string[] = [];
  let { version } = DEFAULT_OPTIONS;
  for (let i = 0; i < words.length; i++) {
    const word = words[i];
    if (word.startsWith('-D')) {
      const definition = /^([A-Za-z_]\w*(?:\([\w\s,.]*\))?)(?:=(.*)[^]*)?$/.exec(
        word.slice(2) || (words[++i] ?? ''),
      );
      if (!definition) return { error: '-D needs a macro name, as in -D SIZE=64' };
      defines.push(`${definition[1]} ${definition[2] ?? '1'}`);
    } else if (word.startsWith('-I')) {
      const folder = word.slice(2) || words[++i];
      if (folder === undefined) return { error: '-I needs a folder, as in -I include' };
      includeFolders.push(folder);
    } else if (word.startsWith('-cl-std=')) {
      const chosen = VERSIONS.get(word.slice('-cl-std='.length).toUpperCase());
      if (!chosen) return { error: `'${word}' is not supported; choose ${[...VERSIONS.keys()].join(', ')}` };
      version = chosen;
    } else if (COMPILE_FLAGS.includes(word)) flags.add(word);
    else return { error: unknownOption(word, [...COMPILE_FLAGS, '-cl-std=CL2.0']) };
  }
  if (flags.has('-cl-fast-relaxed-math')) defines.unshift('__FAST_RELAXED_MATH__ 1');
  return {
    version,
    defines,
    includeFolders,
    warnings: flags.has('-w') ? 'hide' : flags.has('-Werror') ? 'error' : 'show',
    singlePrecisionConstants: flags.has('-cl-single-precision-constant'),
    uniformGroups: version < 200 || flags.has('-cl-uniform-work-group-size'),
    debug: flags.has('-g'),
    argumentInfo: flags.has('-cl-kernel-arg-info'),
    absentFeatures,
  };
}

export function checkLinkOptions(text: string): { invalidOptions: string | null; createLibrary: boolean } {
  const words = splitOptions(text);
  const createLibrary = words.includes('-create-library');
  const unknown = words.find((word) => !LINK_FLAGS.includes(word));
  if (unknown !== undefined) return { invalidOptions: unknownOption(unknown, LINK_FLAGS), createLibrary };
  const stray = !createLibrary && words.includes('-enable-link-options');
  return { invalidOptions: stray ? '-enable-link-options needs -create-library' : null, createLibrary };
}
