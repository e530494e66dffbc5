// How a running program names the scenario's files.

import { textOf } from '../scenario/content.ts';
import type { ScenarioFile } from '../scenario/scenario.ts';

/** Resolves `.` and `..`, and takes either slash. The scenario's folder is the root: `..` there stays there. */
export function normalizePath(path: string): string {
  const names: string[] = [];
  for (const name of path.split(/[\\/]/)) {
    if (name === '..') names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return names.join('/');
}

export function findFile(files: readonly ScenarioFile[], path: string): ScenarioFile | undefined {
  const wanted = normalizePath(path);
  return files.find((file) => file.path === wanted);
}

export function readTextFile(
  files: readonly ScenarioFile[],
  path: string,
): { path: string; text: string } | undefined {
  const file = findFile(files, path);
  return file && { path: file.path, text: textOf(file.content) };
}
