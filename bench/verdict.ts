// Times verdicts, the explorer and the analysis, in CPU time.

import { Analysis } from '../src/analysis/analysis.ts';
import { run } from '../src/engine/run.ts';
import { prepareScript } from '../src/engine/testing/run-script.ts';
import { check } from '../src/engine/verify/check.ts';
import { complete } from '../src/engine/verify/verification.ts';

const kernels = `kernel void twice(global const int *in, global int *out) {
  out[get_global_id(0)] = 2 * in[get_global_id(0)];
}`;

const SET_UP = `const queue = (flags = 0) => clCreateCommandQueue(context, device, flags);
const any = () => queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
const zeros = () => clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 256, new Int32Array(64));
const [a, b, data, twice] = [zeros(), zeros(), new Int32Array(64), kernel('twice')];
`;

/** Four chunks through two pairs of buffers. `extra` follows the read of each. */
const doubleBuffering = (reuse: string, extra = ''): string => `${SET_UP}
const [up, compute, down] = [queue(), queue(), queue()];
const [inputs, results, ran, read] = [[a, b], [zeros(), zeros()], [], []];
const chunks = [0, 1, 2, 3].map(() => new Int32Array(64));
let arrived = 0;
for (let i = 0; i < 4; i++) {
  const reuse = (events) => (i < 2 ? [] : ${reuse});
  const sent = clEnqueueWriteBuffer(up, inputs[i % 2], CL_FALSE, 0, 256, new Int32Array(64).fill(i), reuse(ran));
  clSetKernelArg(twice, 0, inputs[i % 2]);
  clSetKernelArg(twice, 1, results[i % 2]);
  ran[i] = clEnqueueNDRangeKernel(compute, twice, null, [64], [16], [sent, ...reuse(read)]);
  read[i] = clEnqueueReadBuffer(down, results[i % 2], CL_FALSE, 0, 256, chunks[i], [ran[i]]);
  ${extra}
}
clFlush(up); clFlush(compute); clFinish(down);
console.log(chunks.map((chunk) => chunk[0]).join());`;

const SHAPES: Record<string, string> = {
  'one queue': `const q = queue();
    for (let i = 0; i < N; i++) clEnqueueWriteBuffer(q, a, CL_TRUE, 0, 256, data);`,
  'out of order, chained': `const q = any(); let last = [];
    for (let i = 0; i < N; i++) last = [clEnqueueCopyBuffer(q, i % 2 ? a : b, i % 2 ? b : a, 0, 0, 256, last)];
    clFinish(q);`,
  'out of order, wide': `const q = any(); const big = new Int32Array(N);
    clEnqueueWriteBuffer(q, a, CL_FALSE, 0, 256, data); clEnqueueBarrierWithWaitList(q);
    for (let i = 0; i < N; i++) clEnqueueReadBuffer(q, a, CL_FALSE, 0, 4, big.subarray(i, i + 1));
    clEnqueueBarrierWithWaitList(q); clEnqueueWriteBuffer(q, a, CL_TRUE, 0, 256, data);`,
  '64 queues, chained': `const qs = Array.from({ length: 64 }, () => queue()); let last = [];
    for (let i = 0; i < N; i++) last = [clEnqueueCopyBuffer(qs[i % 64], i % 2 ? a : b, i % 2 ? b : a, 0, 0, 256, last)];
    qs.forEach((q) => clFlush(q)); clWaitForEvents(last);`,
  'a long chain reads one input': `const q = any(); let last = [clEnqueueWriteBuffer(q, a, CL_FALSE, 0, 256, data)];
    for (let i = 0; i < N; i++) last = [clEnqueueCopyBuffer(q, a, b, 0, 0, 256, last)];
    clFinish(q);`,
  racing: `const q = any();
    for (let i = 0; i < N; i++) clEnqueueCopyBuffer(q, i % 2 ? a : b, i % 2 ? b : a, 0, 0, 256);
    clFinish(q);`,
};

function timed<T>(work: () => T): { milliseconds: number; value: T } {
  const start = process.cpuUsage();
  const value = work();
  const { user, system } = process.cpuUsage(start);
  return { milliseconds: (user + system) / 1000, value };
}

async function verdicts(name: string, script: string, repeats: number): Promise<object> {
  const prepared = await prepareScript(script, { kernels });
  const runs = Array.from({ length: repeats }, () => timed(() => complete(check(prepared))));
  const { milliseconds, value } = runs.sort((x, y) => x.milliseconds - y.milliseconds)[repeats >> 1];
  return {
    program: name,
    verdict: value.verdict,
    schedules: value.schedules,
    'median ms': Math.round(milliseconds),
    'schedules a second': Math.round((1000 * value.schedules) / milliseconds),
  };
}

console.table([
  await verdicts('double buffering', doubleBuffering('[events[i - 2]]'), 21),
  await verdicts('with two races, and their witnesses', doubleBuffering('[]'), 21),
  await verdicts(
    'with a callback on each chunk',
    doubleBuffering('[events[i - 2]]', 'clSetEventCallback(read[i], CL_COMPLETE, () => arrived++);'),
    1,
  ),
]);

let analysing = 0;
const { assess } = Analysis.prototype;
Analysis.prototype.assess = function (...args) {
  const { milliseconds, value } = timed(() => assess.apply(this, args));
  analysing = milliseconds;
  return value;
};

const rows = [];
for (const [shape, script] of Object.entries(SHAPES)) {
  const measure = async (commands: number): Promise<{ whole: number; analysis: number }> => {
    const prepared = await prepareScript(`const N = ${commands}; ${SET_UP}${script}`, { kernels });
    const { milliseconds, value } = timed(() => run(prepared));
    if (value.outcome !== 'exited') throw new Error(`${shape}: ${value.reason?.message}`);
    return { whole: Math.round(milliseconds), analysis: Math.round(analysing) };
  };
  await measure(2333);
  const [small, large] = [await measure(23_328), await measure(233_280)];
  rows.push({
    shape,
    'run at 23,328, ms': small.whole,
    'of which analysis': small.analysis,
    'run at 233,280, ms': large.whole,
    'of which analysis ': large.analysis,
    'growth of analysis': (large.analysis / small.analysis).toFixed(1),
  });
}
console.table(rows);
