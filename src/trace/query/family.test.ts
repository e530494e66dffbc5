import { expect, test } from 'vitest';
import { familyOf, rootOf } from './family.ts';
import { DEVICE_QUEUE, runOf } from './testing/runs.ts';

async function branchesOf(items, most = 40) {
  const { trace } = await runOf(
    `${DEVICE_QUEUE} clEnqueueNDRangeKernel(a, spawn, null, [${items}], [1]); clFinish(a);`,
  );
  return familyOf(trace, rootOf(trace, 1), most).map(({ depth, rows, refused }) => [
    depth,
    rows.length,
    refused,
  ]);
}

test('a few children are a branch each, while there is room', async () => {
  expect(await branchesOf(2)).toEqual([
    [0, 1, 0],
    [1, 1, 0],
    [1, 1, 0],
  ]);
  expect(await branchesOf(2, 2)).toEqual([
    [0, 1, 0],
    [1, 2, 0],
  ]);
});

test('many children are one branch, and with the refused ones account for every enqueue', async () => {
  const [[, , refused], [, accepted], ...rest] = await branchesOf(1000);
  expect(refused).toBeGreaterThan(0);
  expect([refused + accepted, rest]).toEqual([1000, []]);
});
