// Runs seeded random kernels here and on PoCL, and compares their checksums.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CACHE } from '../cache.ts';
import { buildTool, outputOf } from '../native-tool.ts';
import { BUFFER_BYTES, differingLines, runHere } from './compare.ts';
import { GROUP_SIZE, randomKernel, WORK_ITEMS } from './kernel.ts';

const { values } = parseArgs({
  options: { first: { type: 'string', default: '1' }, count: { type: 'string', default: '100' } },
});
const [first, count] = [Number(values.first), Number(values.count)];
const pocl = buildTool(new URL('pocl.c', import.meta.url), '-lOpenCL');
const POCL = [pocl, ...[WORK_ITEMS, GROUP_SIZE, BUFFER_BYTES].map(String)];

const UNOPTIMIZED = ['env', 'POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable', ...POCL];

/** Null if there is none. */
function difference(source: string, command: string[]): string | null {
  try {
    const lines = differingLines(source, runHere(source), outputOf(command, source));
    return lines.length === 0 ? null : `checksums differ on lines ${lines.join(', ')}`;
  } catch (error) {
    return String(error).slice(0, 400);
  }
}

const counts = { same: 0, unoptimized: 0, different: 0 };
for (let seed = first; seed < first + count; seed++) {
  const source = randomKernel(seed);
  const problem = difference(source, POCL);
  if (problem === null) {
    counts.same++;
    continue;
  }
  // PoCL's optimizer now and then crashes, or changes a result.
  const settled = difference(source, UNOPTIMIZED) === null;
  counts[settled ? 'unoptimized' : 'different']++;
  mkdirSync(CACHE, { recursive: true });
  const path = join(CACHE, `seed-${seed}.cl`);
  writeFileSync(path, source);
  console.log(`${path}: ${settled ? 'only with optimization, ' : ''}${problem}`);
}
console.log(
  `${count} kernels: ${counts.same} as on PoCL, ${counts.unoptimized} only as on PoCL without optimization, ${counts.different} different`,
);
process.exitCode = counts.different > 0 ? 1 : 0;
