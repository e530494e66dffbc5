// Runs seeded random kernels here and on PoCL, and compares their checksums. PoCL has faults of its own, so
// Oclgrind settles a difference.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildTool, CACHE, outputOf } from '../native-tool.ts';
import { BUFFER_BYTES, differingLines, runHere } from './compare.ts';
import { GROUP_SIZE, randomKernel, WORK_ITEMS } from './kernel.ts';

const { values } = parseArgs({
  options: { first: { type: 'string', default: '1' }, count: { type: 'string', default: '100' } },
});
const [first, count] = [Number(values.first), Number(values.count)];
const oracle = buildTool(new URL('oracle.c', import.meta.url), '-lOpenCL');
const sizes = [WORK_ITEMS, GROUP_SIZE, BUFFER_BYTES].map(String);
const POCL = [oracle, 'Portable Computing Language', ...sizes];
const OCLGRIND = ['oclgrind', oracle, 'Oclgrind', ...sizes];

/** Null if the oracle gives the same. */
function difference(source: string, ours: Uint8Array, command: string[]): string | null {
  try {
    const lines = differingLines(source, ours, outputOf(command, source));
    return lines.length > 0 ? `differs on lines ${lines.slice(0, 8).join(', ')}` : null;
  } catch (error) {
    return `failed: ${String(error).slice(0, 300)}`;
  }
}

function judge(source: string): [outcome: 'same' | 'settled' | 'different', detail?: string] {
  try {
    const ours = runHere(source);
    const fromPocl = difference(source, ours, POCL);
    if (fromPocl === null) return ['same'];
    const fromOclgrind = difference(source, ours, OCLGRIND);
    return [
      fromOclgrind ? 'different' : 'settled',
      `PoCL ${fromPocl}; Oclgrind ${fromOclgrind ?? 'agrees with us'}`,
    ];
  } catch (error) {
    return ['different', String(error)];
  }
}

const counts = { same: 0, settled: 0, different: 0 };
for (let seed = first; seed < first + count; seed++) {
  const source = randomKernel(seed);
  const [outcome, detail] = judge(source);
  counts[outcome]++;
  if (outcome === 'same') continue;
  const path = join(CACHE, 'conformance', `seed-${seed}.cl`);
  writeFileSync(path, source);
  console.log(`${path}: ${detail}`);
}
console.log(
  `${count} kernels: ${counts.same} as on PoCL, ${counts.settled} as on Oclgrind only, ${counts.different} as on neither`,
);
process.exitCode = counts.different > 0 ? 1 : 0;
