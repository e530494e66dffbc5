// Runs seeded random kernels here and on PoCL, and compares their checksums.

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
const pocl = buildTool(new URL('pocl.c', import.meta.url), '-lOpenCL');
const POCL = [pocl, ...[WORK_ITEMS, GROUP_SIZE, BUFFER_BYTES].map(String)];

function judge(source: string): [outcome: 'same' | 'different' | 'unjudged', detail?: string] {
  try {
    const lines = differingLines(source, runHere(source), outputOf(POCL, source));
    return lines.length === 0 ? ['same'] : ['different', `checksums differ on lines ${lines.join(', ')}`];
  } catch (error) {
    const { signal } = error as { signal?: string };
    return signal ? ['unjudged', `PoCL ends with ${signal}`] : ['different', String(error).slice(0, 400)];
  }
}

const counts = { same: 0, different: 0, unjudged: 0 };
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
  `${count} kernels: ${counts.same} as on PoCL, ${counts.different} different, ${counts.unjudged} crash PoCL`,
);
process.exitCode = counts.different > 0 ? 1 : 0;
