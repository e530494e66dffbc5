import { expect, test } from 'vitest';
import { ran } from './api/testing/scripts.ts';

test('each command of a line is described by its own sizes', async () => {
  const { trace } = await ran(`
    const q = inOrder(), buf = ints(0, 0, 0, 0), k = kernel('set');
    clSetKernelArg(k, 0, buf), clSetKernelArg(k, 1, 0);
    for (const [global, local] of [[[4], null], [[4], [2]], [[4], [4]], [[4, 1], [4, 1]], [[2, 1], [2, 1]], [[2, 1], [2, 1]]])
      clEnqueueNDRangeKernel(q, k, null, global, local);
    for (const [offset, size] of [[0, 1], [0, 8], [0, 8], [4, 8]]) clEnqueueFillBuffer(q, buf, new Uint8Array(1), offset, size);`);
  expect([...trace.commands.detail].map((text) => trace.strings[text])).toEqual([
    '4 work-items',
    '4 work-items in groups of 2',
    '4 work-items in groups of 4',
    '4 × 1 work-items in groups of 4 × 1',
    '2 × 1 work-items in groups of 2 × 1',
    '2 × 1 work-items in groups of 2 × 1',
    '1 byte',
    '8 bytes',
    '8 bytes',
    '8 bytes from offset 4',
  ]);
});
