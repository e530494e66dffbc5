import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { printedBy } from './testing/run-script.ts';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

async function megabytesAfter(runs: number) {
  for (let run = 0; run < runs; run++) {
    const script = `const queue = clCreateCommandQueue(context, device, 0), out = new Int32Array(4096);
      const buffer = clCreateBuffer(context, 0, out.byteLength), fill = kernel('fill');
      clSetKernelArg(fill, 0, buffer);
      clEnqueueNDRangeKernel(queue, fill, null, [4096]);
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, out.byteLength, out);
      console.log(out[${run}]);`;
    const kernels = `kernel void fill(global int *out) { out[get_global_id(0)] = ${run}; }`;
    expect(await printedBy(script, { kernels })).toEqual([String(run)]);
  }
  await new Promise(setImmediate);
  collect();
  collect();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

test("a thousand edited programs do not grow the engine's memory", async () => {
  const before = await megabytesAfter(100);
  expect((await megabytesAfter(1000)) - before).toBeLessThan(4);
});
