// Shapes of program that the checks take short cuts for, so that they grow no faster than the work.

import { expect, test } from 'vitest';
import { orderOf } from '../trace/order.ts';
import { errorsOf, runScript } from './testing/run-script.ts';

const SET_UP = `const [first, second] = [0, 0].map(() => clCreateCommandQueue(context, device, 0));
const buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4096, new Int32Array(1024));
const k = kernel('k');
clSetKernelArg(k, 0, buffer);
const launch = (queue) => clEnqueueNDRangeKernel(queue, k, null, [256], [64]);
`;

test('children of two launches are ordered by their parents, without a search through their siblings', async () => {
  const kernels = `kernel void k(global int *counts) {
    global int *own = counts + get_global_id(0);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ ++*own; });
  }`;
  const launches = (how: string) =>
    runScript(
      `${SET_UP}clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES,
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
        CL_QUEUE_SIZE, 65536]);
      ${how}; clFlush(first); clFinish(second); clFinish(first);`,
      { kernels },
    );

  const ordered = await launches('launch(first); launch(first)');
  expect(errorsOf(ordered)).toEqual([]);
  expect(ordered.trace.commands.length).toBe(514);
  expect(orderOf(ordered.trace).effort).toBeLessThan(514);
  expect(errorsOf(await launches('launch(first); launch(second)')).join()).toContain('race');
});

test('launches that each touch one member of every struct race only on the same member', async () => {
  const kernels =
    'kernel void k(global int4 *all, int member) { ((global int *)(all + get_global_id(0)))[member]++; }';
  const kinds = async (member: number) => {
    const { findings } = await runScript(
      `${SET_UP}clSetKernelArg(k, 1, 0); launch(first); launch(first);
      clSetKernelArg(k, 1, ${member}); launch(second);
      clFinish(first); clFinish(second);`,
      { kernels },
    );
    return findings.filter(({ severity }) => severity === 'error').map(({ kind }) => kind);
  };
  expect(await kinds(0)).toEqual(['command-race']);
  expect(await kinds(1)).toEqual(['shared-buffer']);
});

test.each([
  [
    'a fan of writes, a barrier and a fan of reads',
    `for (let i = 0; i < 500; i++) clEnqueueWriteBuffer(any, buffer, CL_FALSE, 4 * i, 4, data);
    clEnqueueBarrierWithWaitList(any);
    for (let i = 0; i < 500; i++) clEnqueueReadBuffer(any, buffer, CL_FALSE, 4 * i, 4, new Int32Array(1));`,
  ],
  [
    'one chain that passes twice over many buffers',
    `let last = [];
    for (const part of [...parts, ...parts]) last = [clEnqueueWriteBuffer(any, part, CL_FALSE, 0, 4, data, last)];`,
  ],
  [
    'two chains that read the same buffers',
    `for (const out of [buffer, small()]) {
      let last = [];
      for (const part of parts) last = [clEnqueueCopyBuffer(any, part, out, 0, 0, 4, last)];
    }`,
  ],
])('the order of %s is settled by short searches', async (_, commands) => {
  const result = await runScript(
    `${SET_UP}const any = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    const data = new Int32Array(1), small = () => clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, data);
    const parts = Array.from({ length: 500 }, small);
    ${commands} clFinish(any);`,
    { kernels: 'kernel void k(global int *a) {}' },
  );
  expect([result.outcome, ...errorsOf(result)]).toEqual(['exited']);
  expect(orderOf(result.trace).effort).toBeLessThan(30 * result.trace.commands.length);
});
