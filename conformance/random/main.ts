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

/** Null if PoCL's compiler aborts. */
function linesWherePoclDiffers(source: string, ours: Uint8Array): number[] | null {
  try {
    return differingLines(source, ours, outputOf(POCL, source));
  } catch (error) {
    if ((error as { signal?: string }).signal) return null;
    throw error;
  }
}

function judge(source: string): [outcome: 'same' | 'settled' | 'different', detail?: string] {
  try {
    const ours = runHere(source);
    const fromPocl = linesWherePoclDiffers(source, ours);
    if (fromPocl?.length === 0) return ['same'];
    const fromBoth = differingLines(source, ours, outputOf(OCLGRIND, source)).filter(
      (line) => fromPocl?.includes(line) ?? true,
    );
    if (fromBoth.length > 0)
      return ['different', `PoCL and Oclgrind differ from us on lines ${fromBoth.join(', ')}`];
    return [
      'settled',
      `PoCL ${fromPocl ? `differs on lines ${fromPocl.join(', ')}` : 'crashes'}; Oclgrind agrees with us`,
    ];
  } catch (error) {
    return ['different', String(error).slice(0, 400)];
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
  `${count} kernels: ${counts.same} as on PoCL, ${counts.settled} settled by Oclgrind, ${counts.different} different`,
);
process.exitCode = counts.different > 0 ? 1 : 0;
