import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import type { RawFile } from '../scenario/files.ts';
import { isLitter } from '../scenario/paths.ts';
import { ScenarioError } from '../scenario/scenario.ts';
import { LIMITS } from '../spec/limits.ts';

/** Lists a folder's ordinary files. A symbolic link counts only if it leads to something else inside the folder. */
export function listFolder(folder: string, warn: (message: string) => void): RawFile[] {
  const root = realpathSync(folder);
  const files: RawFile[] = [];
  let visited = 0;

  function walk(directory: string, prefix: string, ancestors: string[]): void {
    for (const entry of readdirSync(directory, { withFileTypes: true })) {
      const path = prefix + entry.name;
      if (isLitter(entry.name)) continue;
      // Folders count too: links between them can multiply without leading to a single file.
      if (++visited > 2 * LIMITS.scenarioFiles) {
        throw new ScenarioError(`"${folder}" holds more than the limit of ${LIMITS.scenarioFiles} files.`);
      }
      const real = entry.isSymbolicLink()
        ? targetOf(join(directory, entry.name))
        : join(directory, entry.name);
      if (real === undefined || !isInside(root, real)) {
        warn(`"${path}" is left out: it is a link to ${real ? 'something outside the folder' : 'nothing'}`);
        continue;
      }
      const status = statSync(real);
      if (status.isFile())
        files.push({ path, size: status.size, read: () => new Uint8Array(readFileSync(real)) });
      else if (status.isDirectory() && !ancestors.includes(real))
        walk(real, `${path}/`, [...ancestors, real]);
    }
  }

  walk(root, '', [root]);
  return files;
}

function targetOf(link: string): string | undefined {
  try {
    return realpathSync(link);
  } catch {
    return undefined;
  }
}

/** Litter is outside too, or a link could reach the credentials in .git. */
function isInside(root: string, path: string): boolean {
  const route = relative(root, path);
  return !isAbsolute(route) && route.split(sep)[0] !== '..' && !isLitter(route.replaceAll(sep, '/'));
}
