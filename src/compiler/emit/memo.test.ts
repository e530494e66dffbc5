import { expect, test } from 'vitest';
import { runKernel } from '../../machine/testing/run-kernel.ts';

test('a call that all work-items make alike gives what it gives to one, however many values it meets', () => {
  const COUNT = 700;
  const resultsOf = (own: string) => {
    const out = new Uint32Array(2 * 3 * COUNT);
    const source = `kernel void k(global float *out, int zero) {
      global float *next = out + 3 * ${COUNT} * get_global_id(0);
      for (int i = ${own}; i < ${COUNT}; i++) {
        float x = i % 350 * 0.25f;
        *next++ = cos(x); *next++ = pow(x, (float)(i % 3)); x = sin(x); *next++ = x;
      }
    }`;
    expect(runKernel(source, [out, 0], { global: 2 }).errors).toEqual([]);
    return out;
  };
  expect(resultsOf('0')).toEqual(resultsOf('zero * get_global_id(0)'));
});
