import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { differingLines, runHere } from './compare.ts';
import { randomKernel } from './kernel.ts';

// Digests of what PoCL 3.1 computes. After a change to the generator, run conformance:random and renew them.
test.each([
  [1, 'ecde203997bc1b52'],
  [2, 'b5f3090ef36311ed'],
  [3, '98ce68c680a36590'],
  [4, '5f874677ed0ed858'],
  [5, '80222b0334dbf681'],
  [6, 'dd4eb3117fc242bb'],
])('random kernel %i computes what it does on PoCL', (seed, digest) => {
  expect(
    createHash('sha256')
      .update(runHere(randomKernel(seed)))
      .digest('hex')
      .slice(0, 16),
  ).toBe(digest);
});

test('a difference is traced to the line of its checksum', () => {
  const [ours, theirs] = [0n, 1n].map((sum) => new Uint8Array(BigUint64Array.of(5n, sum).buffer));
  expect(differingLines('sums[0] = a;\nsums[10] = b;\nsums[1] = c;', ours, theirs)).toEqual([3]);
});
