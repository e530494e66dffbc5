// Times verdicts and the explorer, in CPU time.

import { prepareScript } from '../src/engine/testing/run-script.ts';
import { check } from '../src/engine/verify/check.ts';
import { complete } from '../src/engine/verify/verification.ts';
import { timed } from './timed.ts';

const kernels = `kernel void twice(global const int *in, global int *out) {
  out[get_global_id(0)] = 2 * in[get_global_id(0)];
}`;

const SET_UP = `const queue = (flags = 0) => clCreateCommandQueue(context, device, flags);
const zeros = () => clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 256, new Int32Array(64));
const [a, b, twice] = [zeros(), zeros(), kernel('twice')];
`;

/** Four chunks through two pairs of buffers. `extra` follows the read of each. */
const doubleBuffering = (reuse: string, extra = ''): string => `${SET_UP}
const [up, compute, down] = [queue(), queue(), queue()];
const [inputs, results, ran, read] = [[a, b], [zeros(), zeros()], [], []];
const chunks = [0, 1, 2, 3].map(() => new Int32Array(64));
let [arrived, seen] = [0, 0];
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
    'with callbacks whose order can show',
    doubleBuffering(
      '[events[i - 2]]',
      'clSetEventCallback(read[i], CL_COMPLETE, () => (arrived |= 1 << i)); seen += arrived;',
    ),
    1,
  ),
]);
