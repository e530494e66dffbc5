import { expect } from 'vitest';
import { runKernel } from './run-kernel.ts';

const SCHEDULES = [
  {},
  { itemOrder: 'backward', groupOrder: 'backward' },
  { itemOrder: 7, resident: 3, slice: 1 },
] as const;

/** A kernel whose body starts on line 1. `data` and `flags` start as zeros, and `fresh` undefined. */
export function kernelOf(body: string, declarations = '') {
  const head = 'kernel void k(global int *data, global atomic_int *flags, global int *fresh)';
  const prelude =
    'local int tile[8]; int gid = get_global_id(0), lid = get_local_id(0), group = get_group_id(0);';
  return `${declarations.replaceAll('\n', ' ')} ${head} { ${prelude} ${body.trim()} }`;
}

/** Runs a body over groups of 8. */
export function runBody(body: string, options = {}) {
  const data = new Int32Array(64);
  const { groups = 1, declarations } = options;
  const range = { global: 8 * groups, local: 8 };
  const result = runKernel(kernelOf(body, declarations), [data, new Int32Array(8), 256], {
    ...range,
    ...options,
  });
  return { data: [...data], ...result };
}

/** The errors, as `rule line line`, which must be the same in whatever order work-items and groups run. */
export function errorsIn(body: string, options = {}) {
  const [first, ...others] = SCHEDULES.map((schedule) =>
    runBody(body, { ...schedule, ...options })
      .findings.map(({ rule, kind, locations }) =>
        [rule ?? kind, ...locations.map(({ line }) => line).sort()].join(' '),
      )
      .sort(),
  );
  for (const errors of others) expect(errors).toEqual(first);
  return first;
}
