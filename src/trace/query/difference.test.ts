import { expect, test } from 'vitest';
import { counterpart, firstDifference, firstOutputDifference } from './difference.ts';
import { named, runOf } from './testing/runs.ts';

const script = (between = '') => `clEnqueueNDRangeKernel(a, blur, null, [64], [16]); ${between}
  clEnqueueReadBuffer(a, pixels, CL_TRUE, 0, 256, data);`;
const textsOf = ({ sides }) => sides.map(({ text }) => text.replace(/ at .*/, ''));

test('two drivers part where one submits and the other does not', async () => {
  const [lazy, eager] = [await runOf(script()), await runOf(script(), { driver: 'eager' })];
  const difference = firstDifference(lazy.trace, eager.trace);
  expect(textsOf(difference)).toEqual(["kernel 'blur' is submitted", "kernel 'blur' is submitted"]);
  expect(difference.time).toBe(eager.trace.commands.submitted[0]);
});

test('an edit shows at the call that it added, and moving lines is no difference', async () => {
  const [before, after, moved] = [
    await runOf(script()),
    await runOf(script('clFlush(a);')),
    await runOf(`\n\n${script()}`),
  ];
  expect(textsOf(firstDifference(before.trace, after.trace))).toEqual([
    'clEnqueueReadBuffer is called',
    'clFlush is called',
  ]);
  expect(firstDifference(before.trace, moved.trace)).toBeNull();
});

test('a command is found again after an edit, unless the edit removed it', async () => {
  const [before, after] = [await runOf(script()), await runOf(script('\nclEnqueueMarkerWithWaitList(a);'))];
  expect(counterpart(before.trace, named(before.trace, 'read pixels'), after.trace)).toEqual({
    table: 'commands',
    row: 2,
  });
  expect(counterpart(after.trace, named(after.trace, 'marker'), before.trace)).toBeNull();
});

test('outputs are compared by line, however they were printed', () => {
  const output = (...texts) => texts.map((text) => ({ stream: 'stdout', text }));
  expect(firstOutputDifference(output('a\nb', '\n'), output('a\n', 'b\n'))).toBeNull();
  expect(firstOutputDifference(output('a\nb\n'), output('a\n'))).toEqual({
    line: 2,
    texts: ['b\n', undefined],
  });
  expect(firstOutputDifference(output('1\r2\n'), output('3\r2\n'))?.line).toBe(1);
});
