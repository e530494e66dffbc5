import fc from 'fast-check';
import { expect, test } from 'vitest';
import { intersect, normalize } from '../trace/ranges.ts';
import { forEachConflict } from './conflicts.ts';

const range = fc
  .tuple(fc.nat(11), fc.integer({ min: 1, max: 6 }))
  .map(([start, size]) => [start, start + size]);
const span = fc.record({
  mode: fc.constantFrom('read', 'read', 'write', 'atomic'),
  ranges: fc.array(range, { minLength: 1, maxLength: 3 }).map((ranges) => normalize(ranges.flat())),
  /** It follows the earlier spans at these distances. */
  follows: fc.subarray([1, 2, 3, 4], { minLength: 1 }),
});

test('on each byte, an unordered pair is shown if and only if comparing all pairs finds one', () => {
  const property = fc.property(fc.array(span, { maxLength: 9, size: 'max' }), (samples) => {
    const spans = [];
    for (const sample of samples) {
      const direct = sample.follows.flatMap((distance) => spans.at(-distance) ?? []);
      spans.push({ ...sample, before: new Set(direct.flatMap((other) => [other, ...other.before])) });
    }
    const racingBytes = (pairs) =>
      normalize(
        pairs
          .filter(([a, b]) => !b.before.has(a) && (a.mode !== b.mode || a.mode === 'write'))
          .flatMap(([a, b]) => intersect(a.ranges, b.ranges)),
      );
    const shown = [];
    forEachConflict(
      spans,
      (a, b) => b.before.has(a),
      (a, b) => shown.push([a, b]),
    );
    const all = spans.flatMap((b, index) => spans.slice(0, index).map((a) => [a, b]));
    expect(racingBytes(shown)).toEqual(racingBytes(all));
  });
  fc.assert(property, { seed: 4, numRuns: 2000 });
});

test('rounds of an atomic and two unordered reads are compared with their neighbours only', () => {
  const spans = Array.from({ length: 3000 }, (_, index) => ({
    mode: index % 3 === 0 ? 'atomic' : 'read',
    ranges: [0, 4],
    step: Math.floor((2 * index + 1) / 3),
  }));
  let pairs = 0;
  forEachConflict(
    spans,
    (a, b) => a.step < b.step,
    () => pairs++,
  );
  expect(pairs).toBeLessThan(2 * spans.length);
});
