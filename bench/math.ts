// Processor time of one call of a math function, in a loop, here and on PoCL. Arguments are other expressions of x and y.

import { buildTool, outputOf } from '../conformance/native-tool.ts';
import { runKernel } from '../src/machine/testing/run-kernel.ts';
import { timed } from './timed.ts';

const [WORK_ITEMS, GROUP_SIZE, STEPS] = [8192, 64, 1000];
const CALLS = ['sin(x)', 'cos(x)', 'exp(x)', 'sqrt(x)', 'log(x)', 'pow(x, y)', 'atan2(x, y)', 'fma(x, y, y)'];
const MIXED = 'sin(x) * cos(y) + exp(-x) * sqrt(x)';
const oracle = buildTool(new URL('../conformance/random/pocl.c', import.meta.url), '-lOpenCL');

function kernel(type: string, expression: string): string {
  return `kernel void test(global double *out) {
    size_t id = get_global_id(0);
    ${type} sum = 0, x = 0.01f + id * 0.001f, y = 0.7f + id * 1e-6f;
    for (int i = 0; i < ${STEPS}; i++) { x += 0.013f; y -= 0.001f; sum += ${expression}; }
    out[id] = sum;
  }`;
}

function millisecondsHere(source: string): number {
  return timed(() =>
    runKernel(source, [new Float64Array(WORK_ITEMS)], { global: WORK_ITEMS, local: GROUP_SIZE }),
  ).milliseconds;
}

function millisecondsOnPocl(source: string): number {
  const sizes = [WORK_ITEMS, GROUP_SIZE, 8 * WORK_ITEMS].map(String);
  return Number(Buffer.from(outputOf([oracle, ...sizes, 'time'], source)));
}

const nanoseconds = (milliseconds: number): string => ((milliseconds * 1e6) / WORK_ITEMS / STEPS).toFixed(1);

for (const type of ['float', 'double']) {
  for (const expression of process.argv.length > 2 ? process.argv.slice(2) : [...CALLS, MIXED]) {
    const source = kernel(type, expression);
    const here = Math.min(...[1, 2, 3].map(() => millisecondsHere(source)));
    const pocl = millisecondsOnPocl(source);
    console.log(
      `${type} ${expression}: ${nanoseconds(here)} ns, PoCL ${nanoseconds(pocl)} ns, ratio ${(here / pocl).toFixed(2)}`,
    );
  }
}
