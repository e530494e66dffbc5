// Builds one of this folder's C programs, which stand between the scripts and a native oracle.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Gives the path of the executable, which lasts as long as this process. */
export function buildTool(source: URL, ...libraries: string[]): string {
  const folder = mkdtempSync(join(tmpdir(), 'syncpoint-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  const executable = join(folder, 'tool');
  execFileSync('clang', ['-O1', fileURLToPath(source), '-o', executable, ...libraries]);
  return executable;
}

/** Throws if the program fails. */
export function outputOf([program, ...args]: string[], input: Uint8Array | string): Uint8Array {
  return new Uint8Array(
    execFileSync(program, args, { input, maxBuffer: Infinity, timeout: 120_000, stdio: 'pipe' }),
  );
}
