// Decides which of a scenario's files are its host program. A folder needs no manifest for this.

import { textOf } from './content.ts';
import { replaceCommentsAndLiterals } from './literals.ts';
import { ScenarioError, type Scenario, type ScenarioFile } from './scenario.ts';

export type HostFiles =
  | { kind: 'script'; main: string }
  /** `sources` starts with `main`. The rest define no `main`, but some may belong to another program of the folder. */
  | { kind: 'native'; main: string; sources: string[] };

const SCRIPT_NAMES = ['host.ts', 'host.js'];
const NATIVE_SOURCE = /\.(c|cc|cpp|cxx|c\+\+)$/i;
const MAIN = /(?:^|\b(?:int|void|auto)\s+(?:\w+\s+)?)main\s*\(/m;
const KERNEL = /\b__kernel\b|\bkernel\s+(?:void|__attribute__)\b/;

export function isScript(path: string): boolean {
  return /\.[tj]s$/.test(path);
}

type Role = 'main' | 'helper' | 'other';

// The page asks on every key press, and all files but one are then the same objects as before.
const roles = new WeakMap<ScenarioFile, Role>();

function roleOf(file: ScenarioFile): Role {
  if (SCRIPT_NAMES.includes(file.path)) return 'main';
  if (!NATIVE_SOURCE.test(file.path)) return 'other';
  if (!roles.has(file)) {
    const code = replaceCommentsAndLiterals(textOf(file.content), () => ' ');
    // Courses often keep their kernels in a .c file, for the sake of an editor's highlighting.
    roles.set(file, MAIN.test(code) ? 'main' : KERNEL.test(code) ? 'other' : 'helper');
  }
  return roles.get(file)!;
}

/** The files that a run could start from. With several, `settings.main` picks one. */
export function mainCandidates(files: readonly ScenarioFile[]): string[] {
  return files.filter((file) => roleOf(file) === 'main').map(({ path }) => path);
}

/** Throws ScenarioError if there is no host, or several and no choice among them. */
export function findHost({ files, settings }: Scenario): HostFiles {
  const main = settings.main ?? onlyMain(files);
  if (!files.some(({ path }) => path === main)) {
    throw new ScenarioError(`The setting 'main' names "${main}", and there is no such file.`);
  }
  if (isScript(main)) return { kind: 'script', main };
  if (!NATIVE_SOURCE.test(main)) {
    throw new ScenarioError(`The setting 'main' names "${main}", which is no script, C or C++ source.`);
  }
  const helpers = files.filter((file) => file.path !== main && roleOf(file) === 'helper');
  return { kind: 'native', main, sources: [main, ...helpers.map(({ path }) => path)] };
}

function onlyMain(files: readonly ScenarioFile[]): string {
  const candidates = mainCandidates(files);
  if (candidates.length > 1) {
    throw new ScenarioError(
      `There are several programs here: ${candidates.join(', ')}. Choose one as 'main'.`,
    );
  }
  // A `main` that is half typed or made by a macro is for the compiler to judge.
  const main = candidates[0] ?? files.find((file) => roleOf(file) === 'helper')?.path;
  if (main === undefined) {
    throw new ScenarioError(
      'There is no host program: add host.ts, host.js, or a C or C++ source with main().',
    );
  }
  return main;
}
