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

/** A span's `step` is its moment. */
const byStep = {
  supersedes: (a, b) => a.step < b.step,
  endOf: ({ step }) => step,
  join: Math.max,
  precedes: (moment, { step }) => moment < step,
};

function pairsOf(spans, isError = () => false) {
  const pairs = [];
  forEachConflict(spans, byStep, (a, b) => pairs.push([a, b]) > 0 && isError(a, b));
  return pairs;
}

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
      { ...byStep, supersedes: (a, b) => b.before.has(a) },
      (a, b) => shown.push([a, b]) > 0,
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
  expect(pairsOf(spans).length).toBeLessThan(2 * spans.length);
});

const fan = (mode, step) => Array.from({ length: 1000 }, () => ({ mode, step, ranges: [0, 4] }));
const isRace = (a, b) => a.mode !== b.mode && a.step >= b.step;

test('two wide fans are not compared pair by pair, whether they are ordered or race', () => {
  expect(pairsOf([...fan('read', 0), ...fan('atomic', 1)], isRace).length).toBeLessThan(15_000);
  expect(pairsOf([...fan('read', 0), ...fan('atomic', 0)], isRace).length).toBeLessThan(15_000);
});

test('one access that races with one of a wide fan is still shown', () => {
  const [early, late] = [fan('read', 0), fan('atomic', 2)];
  early[3].step = late[990].step = 1;
  const races = pairsOf([...early, ...late], isRace).filter(([a, b]) => isRace(a, b));
  expect(races.map(([a, b]) => [early.indexOf(a), late.indexOf(b)])).toEqual([[3, 990]]);
});
