import { expect, test } from 'vitest';
import { describe, predefinedNames } from './describe.ts';

test('every predefined name has a summary of its own', () => {
  const bare = predefinedNames().filter((name) =>
    /^(`gentype`|Needs|undefined|$)/.test(describe(name).documentation),
  );
  expect(bare).toEqual([]);
});

test('a hover gives the signatures, the types and the language version', () => {
  expect(describe('work_group_reduce_add')).toEqual({
    name: 'work_group_reduce_add',
    kind: 'function',
    declarations: ['gentype work_group_reduce_add(gentype x)'],
    documentation: [
      'The sum, minimum or maximum of the values of all work-items. The whole work-group must reach this same call. It is not a fence.',
      '`gentype`: int, uint, long, ulong, float, double.',
      'Needs `-cl-std=CL2.0` or later.',
    ].join('\n\n'),
  });
  expect(describe('vload_half4').declarations).toEqual(['float4 vload_half4(size_t offset, const half *p)']);
  expect(describe('CLK_ENQUEUE_FAILURE').declarations).toEqual(['#define CLK_ENQUEUE_FAILURE -101']);
});

test("a user's own name has no description", () => {
  expect(['blur', 'constructor', 'convert_units', 'half_width'].map(describe)).toEqual(
    Array(4).fill(undefined),
  );
});
