import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NEVER } from '../table.ts';
import { countOpen } from './levels.ts';

const span = fc.tuple(fc.nat(300), fc.oneof(fc.nat(40), fc.constant(NEVER)));

test('a level counts the rows that are open, and knows the peak of any stretch', () => {
  fc.assert(
    fc.property(
      fc.array(span, { maxLength: 200, size: 'max' }),
      fc.nat(350),
      fc.nat(200),
      fc.nat(200),
      (spans, time, first, steps) => {
        const start = Float64Array.from(spans, ([at]) => at);
        const end = Float64Array.from(spans, ([at, length]) => at + length);
        const level = countOpen([...spans.keys()], start, end);
        const last = Math.min(first + steps, level.values.length - 1);

        expect(level.at(time)).toBe(spans.filter((_, row) => start[row] <= time && time < end[row]).length);
        expect(level.peak).toBe(Math.max(0, ...level.values));
        expect(level.peakOfSteps(first, last)).toBe(Math.max(0, ...level.values.slice(first, last + 1)));
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});
