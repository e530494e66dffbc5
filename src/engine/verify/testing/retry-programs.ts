// Small random compare-exchange loops, and what they can leave when each takes effect at once, in every order.

import fc from 'fast-check';
import { enumerate } from './enumerate.ts';

const [floats, ints] = [new Float32Array(1), new Int32Array(1)];
const bits = new Int32Array(floats.buffer);
const toBits = (value: number) => ((floats[0] = value), bits[0]);
const toFloat = (value: number) => ((bits[0] = value), floats[0]);
const wrapped = (value: number) => ((ints[0] = value), ints[0]);

const NEXT: Record<string, (old: number, v: number) => number> = {
  v: (_, v) => v,
  'old + v': (old, v) => wrapped(old + v),
  'v - old': (old, v) => wrapped(v - old),
  'old ^ v': (old, v) => old ^ v,
  'max(old, v)': Math.max,
  'old > v ? v : old': Math.min,
  '(uint)old < (uint)v ? v : old': (old, v) => (old >>> 0 < v >>> 0 ? v : old),
  'as_int(as_float(old) + v)': (old, v) => toBits(toFloat(old) + Math.fround(v)),
  'as_int(as_float(old) + v * 0.1f)': (old, v) =>
    toBits(toFloat(old) + Math.fround(Math.fround(v) * Math.fround(0.1))),
};

const GUARDS: Record<string, (old: number, v: number) => boolean> = {
  true: () => true,
  'old < v': (old, v) => old < v,
  'v <= old': (old, v) => v <= old,
  'old != v': (old, v) => old !== v,
  'old == 0': (old) => old === 0,
};

const SHAPES = [
  'int old = atomic_load(at); while (GUARD && !atomic_compare_exchange_strong(at, &old, NEXT));',
  'for (int old = atomic_or(cells, 0), seen; GUARD; old = seen) if ((seen = atomic_cmpxchg(cells, old, NEXT)) == old) break;',
  'for (;;) { int old = atomic_add(cells, 0); if (!(GUARD) || atomic_cmpxchg(cells, old, NEXT) == old) break; }',
];

const operand = fc.constantFrom(-3, 0, 1, 1, 7, 2 ** 24);

export const retryPrograms = fc.record({
  shape: fc.constantFrom(...SHAPES),
  next: fc.constantFrom('v', 'v', ...Object.keys(NEXT)),
  guard: fc.constantFrom('true', 'true', 'true', ...Object.keys(GUARDS)),
  operands: fc.tuple(operand, operand, operand),
});

type Sample = typeof retryPrograms extends fc.Arbitrary<infer Value> ? Value : never;

export function writeRetries({ shape, next, guard, operands }: Sample) {
  const kernels = `constant int operands[] = { ${operands} };
    kernel void sample(global int *cells) {
      global atomic_int *at = (global atomic_int *)cells;
      int v = operands[get_global_id(0)];
      ${shape.replace('GUARD', guard).replace('NEXT', next)}
    }`;
  const outputs = new Set<string>();
  enumerate({ old: 0, left: operands as number[] }, ({ old, left }) => {
    if (left.length === 0) outputs.add(`${old},0,0,0,0,0,0,0`);
    return left.map((v, i) => ({
      old: GUARDS[guard](old, v) ? NEXT[next](old, v) : old,
      left: left.toSpliced(i, 1),
    }));
  });
  return { kernels, outputs: [...outputs].sort() };
}
