// Runs a random kernel, and finds the lines where two runs of it part.

import { runKernel } from '../../src/machine/testing/run-kernel.ts';
import { GROUP_SIZE, SLOTS, WORK_ITEMS } from './kernel.ts';

export const BUFFER_BYTES = WORK_ITEMS * SLOTS * 8;

/** The kernel is well defined, so a finding is an error of ours. */
export function runHere(source: string): Uint8Array {
  const sums = new Uint8Array(BUFFER_BYTES);
  const { errors } = runKernel(source, [sums], { build: '-w', global: WORK_ITEMS, local: GROUP_SIZE });
  if (errors.length > 0) throw new Error(errors[0]);
  return sums;
}

export function differingLines(source: string, ...runs: [Uint8Array, Uint8Array]): number[] {
  const [ours, theirs] = runs.map((bytes) => new BigUint64Array(bytes.buffer));
  const slots = [...ours.keys()].filter((i) => ours[i] !== theirs[i]).map((i) => `sums[${i % SLOTS}]`);
  return source.split('\n').flatMap((line, i) => (slots.some((slot) => line.includes(slot)) ? [i + 1] : []));
}
