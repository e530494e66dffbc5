// Which paths a scenario may hold. A path from a link or a zip is a stranger's, and must stay inside the scenario.

import { LIMITS } from '../spec/limits.ts';
import { ScenarioError } from './scenario.ts';
import { SETTINGS_FILE } from './settings.ts';

const MAX_PATH_LENGTH = 1024;

const LITTER_NAMES = new Set([
  '.git',
  '.hg',
  '.svn',
  '.idea',
  '.vs',
  '.vscode',
  '.DS_Store',
  '__MACOSX',
  '__pycache__',
  'CMakeFiles',
  'node_modules',
  'Thumbs.db',
  'a.out',
]);
// Not .obj or .pdb: those are also meshes and molecules, which OpenCL programs read.
const LITTER_PATTERN = /^\._|~$|\.(o|a|so|dylib|dll|exe|lib|ilk|pch|gch|swp|dSYM)$/;

/** Whether a file or folder is left behind by version control, an editor or a build. */
export function isLitter(path: string): boolean {
  return path.split('/').some((name) => LITTER_NAMES.has(name) || LITTER_PATTERN.test(name));
}

/** Why no file of a scenario can have this path, if so. */
function pathProblem(path: string): string | undefined {
  const shown = JSON.stringify(path.slice(0, 80));
  const names = path.split('/');
  if (path === '') return 'A file needs a name.';
  if (path.length > MAX_PATH_LENGTH)
    return `The path ${shown}… is longer than ${MAX_PATH_LENGTH} characters.`;
  if (/^(\/|[A-Za-z]:)/.test(path) || names.includes('..'))
    return `The path ${shown} leads out of the scenario.`;
  if (/[\\\p{Cc}]/u.test(path)) return `The path ${shown} holds a backslash or a control character.`;
  if (names.includes('') || names.includes('.')) return `The path ${shown} has a part without a name.`;
  if (path === SETTINGS_FILE) return `The name ${SETTINGS_FILE} is kept for the settings.`;
  return undefined;
}

/** Why these paths cannot stand side by side in one folder, if so. */
export function pathsProblem(paths: readonly string[]): string | undefined {
  const seen = new Set<string>();
  for (const path of paths) {
    const problem = pathProblem(path);
    if (problem) return problem;
    if (seen.has(path)) return `There is a file named "${path}" already.`;
    seen.add(path);
  }
  for (const path of paths) {
    for (let slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      if (seen.has(path.slice(0, slash))) return `"${path.slice(0, slash)}" is both a file and a folder.`;
    }
  }
  return undefined;
}

export function checkPaths(paths: readonly string[]): void {
  if (paths.length === 0) throw new ScenarioError('There are no files to run.');
  if (paths.length > LIMITS.scenarioFiles) {
    throw new ScenarioError(`There are ${paths.length} files, and the limit is ${LIMITS.scenarioFiles}.`);
  }
  const problem = pathsProblem(paths);
  if (problem) throw new ScenarioError(problem);
}

/** Drops the folders that hold everything, as a dropped folder and most zips have. */
export function withoutCommonFolder<File extends { path: string }>(files: readonly File[]): File[] {
  const folder = files[0]?.path.match(/^(?!\.\.\/)[^/:]+\//)?.[0];
  if (!folder || !files.every(({ path }) => path.startsWith(folder))) return [...files];
  return withoutCommonFolder(files.map((file) => ({ ...file, path: file.path.slice(folder.length) })));
}
