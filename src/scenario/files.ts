// Makes a scenario from files as they lie in a folder or a zip.

import { LIMITS } from '../spec/limits.ts';
import { contentOf } from './content.ts';
import { checkPaths, isLitter } from './paths.ts';
import { ScenarioError, type Scenario, type ScenarioFile } from './scenario.ts';
import { SETTINGS_FILE } from './settings.ts';

/** A file that has not been read yet, so that too large a folder is refused by its sizes alone. */
export interface RawFile {
  /** Relative to the scenario's folder, with forward slashes. */
  path: string;
  size: number;
  read(): Uint8Array | Promise<Uint8Array>;
}

export async function scenarioFromFiles(all: readonly RawFile[]): Promise<Scenario> {
  // Sorted, because the order in which a system lists a folder must not reach a run.
  const raw = all.filter(({ path }) => !isLitter(path)).sort((a, b) => (a.path < b.path ? -1 : 1));
  checkPaths(raw.map(({ path }) => path).filter((path) => path !== SETTINGS_FILE));
  checkTotalSize(raw);

  const files: ScenarioFile[] = [];
  for (const file of raw) files.push({ path: file.path, content: contentOf(await file.read()) });
  return (await import('./folder.ts')).readFolder(files);
}

function checkTotalSize(files: readonly RawFile[]): void {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  if (total <= LIMITS.scenarioBytes) return;
  const largest = files.reduce((a, b) => (b.size > a.size ? b : a));
  const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MB`;
  throw new ScenarioError(
    `The files come to ${megabytes(total)}, and the limit is ${megabytes(LIMITS.scenarioBytes)}. ` +
      `The largest is "${largest.path}" (${megabytes(largest.size)}).`,
  );
}
