// Times runs of N and of ten times N commands, and the analysis that ends them, in CPU time.
// Arguments: N, then words that pick shapes.

import { Analysis } from '../src/analysis/analysis.ts';
import { run } from '../src/engine/run.ts';
import { prepareScript } from '../src/engine/testing/run-script.ts';
import { timed } from './timed.ts';

const kernels = `kernel void bump(global int *counts) { counts[get_global_id(0)]++; }
kernel void tally(global int *counts) { atomic_inc(counts); }`;

const SET_UP = `const queue = (flags = 0) => clCreateCommandQueue(context, device, flags);
const any = () => queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
const zeros = (size = 64) => clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * size, new Int32Array(size));
const [a, b, data, bump] = [zeros(), zeros(), new Int32Array(64), kernel('bump')];
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
`;

const SHAPES: Record<string, string> = {
  'one queue': `const q = queue();
    times(N, () => clEnqueueWriteBuffer(q, a, CL_TRUE, 0, 256, data));`,
  'one queue, kernels': `const q = queue(); clSetKernelArg(bump, 0, a);
    times(N / 2, () => [clEnqueueWriteBuffer(q, a, CL_TRUE, 0, 256, data), clEnqueueNDRangeKernel(q, bump, null, [4], [4])]);
    clEnqueueReadBuffer(q, a, CL_TRUE, 0, 256, data);`,
  'out of order, chained': `const q = any(); let last = [];
    times(N, (i) => (last = [clEnqueueCopyBuffer(q, i % 2 ? a : b, i % 2 ? b : a, 0, 0, 256, last)]));
    clFinish(q);`,
  'wide reads': `const q = any(), big = new Int32Array(N);
    clEnqueueWriteBuffer(q, a, CL_FALSE, 0, 256, data); clEnqueueBarrierWithWaitList(q);
    times(N, (i) => clEnqueueReadBuffer(q, a, CL_FALSE, 0, 4, big.subarray(i, i + 1)));
    clEnqueueBarrierWithWaitList(q); clEnqueueWriteBuffer(q, a, CL_TRUE, 0, 256, data);`,
  'wide writes, then wide reads': `const q = any(), big = zeros(N), out = new Int32Array(N);
    times(N / 2, (i) => clEnqueueWriteBuffer(q, big, CL_FALSE, 4 * i, 4, data));
    clEnqueueBarrierWithWaitList(q);
    times(N / 2, (i) => clEnqueueReadBuffer(q, big, CL_FALSE, 4 * i, 4, out.subarray(i, i + 1)));
    clFinish(q);`,
  'wide writes, then mappings': `const q = any(), big = zeros(N);
    times(N / 2, (i) => clEnqueueWriteBuffer(q, big, CL_FALSE, 4 * i, 4, data));
    clEnqueueBarrierWithWaitList(q);
    const maps = times(N / 4, (i) => clEnqueueMapBuffer(q, big, CL_FALSE, CL_MAP_READ, 4 * i, 4));
    clFinish(q); maps.forEach((map) => clEnqueueUnmapMemObject(q, big, map)); clFinish(q);`,
  'wide atomics': `const q = any(), tally = kernel('tally'); clSetKernelArg(tally, 0, a);
    times(N / 2, () => clEnqueueNDRangeKernel(q, tally, null, [1], [1]));
    clEnqueueBarrierWithWaitList(q);
    times(N / 2, () => clEnqueueCopyBuffer(q, a, zeros(1), 0, 0, 4));
    clFinish(q);`,
  '64 queues, chained': `const qs = times(64, () => queue()); let last = [];
    times(N, (i) => (last = [clEnqueueCopyBuffer(qs[i % 64], i % 2 ? a : b, i % 2 ? b : a, 0, 0, 256, last)]));
    qs.forEach((q) => clFlush(q)); clWaitForEvents(last);`,
  'a queue for every ten': `const qs = times(N / 10, () => queue()); let last = [];
    times(N, (i) => (last = [clEnqueueCopyBuffer(qs[i % qs.length], i % 2 ? a : b, i % 2 ? b : a, 0, 0, 256, last)]));
    qs.forEach((q) => clFlush(q)); clWaitForEvents(last);`,
  'a long chain reads one input': `const q = any(); let last = [clEnqueueWriteBuffer(q, a, CL_FALSE, 0, 256, data)];
    times(N, () => (last = [clEnqueueCopyBuffer(q, a, b, 0, 0, 256, last)]));
    clFinish(q);`,
  'many buffers, two passes of one chain': `const q = any(), all = times(N / 2, () => zeros(1)); let last = [];
    for (const pass of [0, 1]) for (const one of all) last = [clEnqueueCopyBuffer(q, a, one, 0, 0, 4, last)];
    clFinish(q);`,
  'many buffers, read by two chains': `const q = any(), all = times(N / 2, () => zeros(1));
    for (const out of [a, b]) { let last = []; for (const one of all) last = [clEnqueueCopyBuffer(q, one, out, 0, 0, 4, last)]; }
    clFinish(q);`,
  'many sub-buffers': `const q = any(), big = zeros(16 * N);
    const parts = times(N / 2, (i) => clCreateSubBuffer(big, 0, CL_BUFFER_CREATE_TYPE_REGION, { origin: 128 * i, size: 128 }));
    for (const part of parts) {
      clEnqueueWriteBuffer(q, part, CL_FALSE, 0, 4, data);
      clEnqueueWriteBuffer(q, part, CL_FALSE, 4, 4, data);
    }
    clFinish(q);`,
  'many host pointers': `const q = queue(), arrays = times(N / 2, () => new Int32Array(4));
    const all = arrays.map((array) => clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 16, array));
    for (const one of all) {
      const map = clEnqueueMapBuffer(q, one, CL_TRUE, CL_MAP_WRITE, 0, 16);
      new Int32Array(map)[0] = 1;
      clEnqueueUnmapMemObject(q, one, map);
      clEnqueueReadBuffer(q, a, CL_FALSE, 0, 4, data);
    }
    clFinish(q); all.forEach((one) => clReleaseMemObject(one));`,
  'many mappings of a host pointer': `const q = queue(), array = new Int32Array(N);
    const big = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4 * N, array);
    const maps = times(N / 2, (i) => clEnqueueMapBuffer(q, big, CL_TRUE, CL_MAP_WRITE, 8 * i, 4));
    times(N / 2, (i) => (array[2 * i] = i));
    maps.forEach((map) => clEnqueueUnmapMemObject(q, big, map)); clFinish(q);`,
  'many pending reads, awaited one by one': `const q = any(), outs = times(N, () => new Int32Array(1)); let sum = 0;
    const reads = outs.map((out) => clEnqueueReadBuffer(q, a, CL_FALSE, 0, 4, out));
    reads.forEach((read, i) => { clWaitForEvents([read]); sum += outs[i][0]; });`,
  'racing commands': `const q = any();
    times(N, (i) => clEnqueueCopyBuffer(q, i % 2 ? a : b, i % 2 ? b : a, 0, 0, 256));
    clFinish(q);`,
  'racing chains': `const q = any(), last = [[], []];
    times(N, (i) => (last[i % 2] = [clEnqueueCopyBuffer(q, a, b, 0, 0, 256, last[i % 2])]));
    clFinish(q);`,
  'racing host': `const q = queue(), outs = times(N, () => new Int32Array(1)); let sum = 0;
    for (const out of outs) { clEnqueueReadBuffer(q, a, CL_FALSE, 0, 4, out); sum += out[0]; }
    clFinish(q);`,
};

let analysing = 0;
const { assess } = Analysis.prototype;
Analysis.prototype.assess = function (...args) {
  const { milliseconds, value } = timed(() => assess.apply(this, args));
  analysing = milliseconds;
  return value;
};

/** The least of several, since a collection of the run's garbage may fall into any one. */
async function measure(script: string, commands: number, repeats: number): Promise<number[]> {
  const prepared = await prepareScript(`const N = ${commands}; ${SET_UP}${script}`, { kernels });
  const runs = Array.from({ length: repeats }, () => {
    const { milliseconds, value } = timed(() => run(prepared));
    if (value.outcome !== 'exited') throw new Error(`${value.reason?.message}\n${script}`);
    return [milliseconds, analysing];
  });
  return [0, 1].map((column) => Math.min(...runs.map((times) => times[column])));
}

const [size = '23328', ...words] = process.argv.slice(2);
const rows: Record<string, object> = {};
for (const [shape, script] of Object.entries(SHAPES)) {
  if (words.length > 0 && !words.some((word) => shape.includes(word))) continue;
  const [small, large] = [await measure(script, +size, 3), await measure(script, 10 * +size, 2)];
  rows[shape] = {
    'run, ms': Math.round(small[0]),
    'run growth': +(large[0] / small[0]).toFixed(1),
    'analysis, ms': +small[1].toFixed(1),
    'analysis growth': +(large[1] / small[1]).toFixed(1),
  };
}
console.table(rows);
