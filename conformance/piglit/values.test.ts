import { expect, test } from 'vitest';
import { parseArgument, parseTestFile } from './parse.ts';
import { encode, mismatches } from './values.ts';

test("a test has the config's settings beneath its own", () => {
  const { tests } = parseTestFile(
    '/*!\n[config]\na: 1\nb: 2\n[test]\nb: 3 # why\narg_out: 0 buffer int[2] 4 \\\n 5\n!*/',
  );
  expect([...tests[0].settings]).toEqual([
    ['a', '1'],
    ['b', '3'],
  ]);
  expect(parseArgument(tests[0].outputs[0]).values).toEqual(['4', '5']);
});

test('a vector of three is padded, and values repeat', () => {
  expect([...encode(parseArgument('0 buffer char3[2] repeat -1 0x10'))]).toEqual([
    255, 16, 255, 0, 16, 255, 16, 0,
  ]);
});

test('a tolerance counts ulps, and a miss says whether piglit itself would let it pass', () => {
  const judge = (expected, value) =>
    mismatches(
      parseArgument(`0 buffer float[1] ${expected} tolerance 2 ulp`),
      new Uint8Array(Float32Array.of(value).buffer),
    ).map(({ tolerated }) => tolerated);
  expect(judge('0x1.8p0', 1.5 + 2 ** -22)).toEqual([]);
  expect(judge('1.5', 1.5 + 2 ** -21)).toEqual([true]);
  expect(judge('nan', 4)).toEqual([true]);
  expect([judge('1.5', 4), judge('1.5', NaN), judge('inf', 0)]).toEqual([[false], [false], [false]]);
});
