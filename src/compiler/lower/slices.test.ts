import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runKernel } from '../../machine/testing/run-kernel.ts';

// The loops are written in what OpenCL C and JavaScript have in common.
const index = fc.constantFrom('0', '1', 'a % 2');
const place = fc.oneof(
  fc.constantFrom('a', 'b'),
  fc.tuple(fc.constantFrom('own', 'plain'), index).map(([array, at]) => `${array}[${at}]`),
);
const operand = fc.oneof(
  place,
  index.map((at) => `LOAD(${at})`),
);
const condition = fc.tuple(operand, fc.constantFrom('== 1', '== 4', '> 2')).map((parts) => parts.join(' '));
const { statement } = fc.letrec((tie) => ({
  statement: fc.oneof(
    { maxDepth: 2 },
    place.map((counter) => `${counter} = (${counter} + 1) % 7;`),
    fc.tuple(place, operand).map(([to, from]) => `${to} = ${from};`),
    fc.tuple(index, operand).map(([at, from]) => `STORE(${at}, ${from});`),
    fc.tuple(condition, tie('statement')).map(([when, then]) => `if (${when}) { ${then} }`),
    condition.map((when) => `if (${when}) continue;`),
    fc
      .tuple(operand, place)
      .map(([count, counter]) => `for (i = ${count}; i > 0; i--) ${counter} = (${counter} + 1) % 7;`),
  ),
}));

/** Null if the loop does not end. */
function roundsOf(loop: string) {
  return new Function(`
    let a = 0, b = 0, i, rounds = 0; const own = [0, 0], plain = [0, 0], shared = [0, 0];
    const LOAD = (at) => shared[at], STORE = (at, value) => (shared[at] = value);
    ${loop.replace('rounds++;', 'if (rounds++ > 200) return null;')} return rounds;`)();
}

test('a loop that ends by its own doing is never taken for a wait', () => {
  const loops = fc
    .tuple(fc.array(statement, { minLength: 2, maxLength: 5 }), condition)
    .map(([body, end]) => `while (!(${end}) && LOAD(0) < 9) { rounds++; ${body.join(' ')} }`)
    .filter((loop) => roundsOf(loop) > 3);
  const property = fc.property(loops, fc.constantFrom('data', '(data + 2)'), (loop, plain) => {
    const source = `
      #define LOAD(at) atomic_or(shared + (at), 0)
      #define STORE(at, value) atomic_xchg(shared + (at), value)
      kernel void k(global int *data, global int *other, global int *out) {
        int a = 0, b = 0, i, rounds = 0, own[2] = { 0 };
        global int *plain = ${plain}, *shared = ${plain === 'data' ? 'other' : 'data'};
        ${loop} *out = rounds;
      }`;
    const out = new Int32Array(1);
    const { errors } = runKernel(source, [new Int32Array(4), new Int32Array(2), out]);
    expect([errors, out[0]]).toEqual([[], roundsOf(loop)]);
  });
  const storesLate =
    'while (LOAD(0) < 9 && own[0] < 3) { rounds++; own[0] = LOAD(0); for (i = LOAD(0); i > 0; i--) a = (a + 1) % 7; STORE(a % 2, b); b = (LOAD(1) + 1) % 7; }';
  fc.assert(property, {
    seed: 2,
    examples: [[storesLate, 'data']],
    numRuns: Number(process.env.ORACLE_RUNS ?? 80),
  });
});
