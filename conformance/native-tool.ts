// Builds one of this folder's C programs, which stand between the scripts and a native oracle.

import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CACHE = fileURLToPath(new URL('../.cache', import.meta.url));

/** Gives the path of the executable. */
export function buildTool(source: URL, ...libraries: string[]): string {
  const path = fileURLToPath(source);
  const executable = join(CACHE, 'conformance', parse(path).name);
  mkdirSync(join(CACHE, 'conformance'), { recursive: true });
  execFileSync('clang', ['-O1', path, '-o', executable, ...libraries]);
  return executable;
}

/** Throws if the program fails. */
export function outputOf([program, ...args]: string[], input: Uint8Array | string): Uint8Array {
  return new Uint8Array(
    execFileSync(program, args, { input, maxBuffer: Infinity, timeout: 120_000, stdio: 'pipe' }),
  );
}
