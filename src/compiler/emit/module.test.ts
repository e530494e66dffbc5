import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runKernel } from '../../machine/testing/run-kernel.ts';
import { LimitExceeded } from '../../spec/limits.ts';

test('any graph of gotos runs as written, even when it stops and resumes at every step', () => {
  const LABELS = 7;
  const target = fc.nat(LABELS - 1);
  const graph = fc.array(fc.record({ odd: target, even: target, meets: fc.boolean() }), {
    minLength: LABELS,
    maxLength: LABELS,
  });
  const property = fc.property(graph, (nodes) => {
    const code = nodes.map(
      ({ odd, even, meets }, i) => `
        l${i}: x = x * 1103515245 + ${i}; ${meets ? 'barrier(CLK_LOCAL_MEM_FENCE);' : ''}
        if (++steps == 40) goto end; if (x >> 16 & 1) goto l${odd}; goto l${even};`,
    );
    const source = `kernel void k(global uint *out) { uint x = 1, steps = 0; ${code.join('')} end: out[get_global_id(0)] = x; }`;
    let x = 1;
    for (let at = 0, steps = 0; steps < 40; steps++) {
      x = (Math.imul(x, 1103515245) + at) >>> 0;
      at = (x >> 16) & 1 ? nodes[at].odd : nodes[at].even;
    }
    const out = new Uint32Array(2);
    expect(runKernel(source, [out], { global: 2, slice: 1 }).errors).toEqual([]);
    expect([...out]).toEqual([x, x]);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a kernel that doubles at every call is refused by name', () => {
  const calls = Array.from({ length: 40 }, (_, i) => `void f${i + 1}() { f${i}(); f${i}(); }`);
  const run = () => runKernel(`void f0() {} ${calls.join('')} kernel void bomb() { f40(); }`);
  expect(run).toThrow(
    expect.objectContaining({
      constructor: LimitExceeded,
      message: expect.stringMatching(/'bomb' is too large/),
    }),
  );
}, 30_000);

test('local memory that no line writes is undefined', () => {
  const source = 'kernel void k(global int *out, local int *never) { out[0] = never[0] + 1; }';
  expect(runKernel(source, [4, 4]).errors).toEqual(['uninitialized-read 1']);
});
