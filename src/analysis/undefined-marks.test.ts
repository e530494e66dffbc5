import fc from 'fast-check';
import { expect, test } from 'vitest';
import { normalize } from '../trace/ranges.ts';
import { UndefinedMarks } from './undefined-marks.ts';

const SIZE = 5000;
const step = fc.record({
  kind: fc.constantFrom('mark', 'mark-pattern', 'clear', 'copy'),
  to: fc.nat(SIZE - 1),
  from: fc.nat(SIZE - 1),
  wanted: fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1000, max: 4000 })),
});

function marksOver(bytes: Uint8Array) {
  const host = {
    count: 0,
    read: (at, size) => bytes.subarray(at, at + size),
    follow: (_, __, change) => (host.count += change),
  };
  return { host, marks: new UndefinedMarks(host) };
}

test('the marks agree with a flag for each byte, and the host is told how many there are', () => {
  const property = fc.property(fc.array(step, { maxLength: 10 }), (steps) => {
    const [bytes, flags] = [new Uint8Array(SIZE), new Uint8Array(SIZE)];
    const { host, marks } = marksOver(bytes);
    for (const { kind, to, from, wanted } of steps) {
      const size = Math.min(wanted, SIZE - to, SIZE - from);
      if (kind === 'copy') {
        marks.copy(to, from, size);
        for (const array of [bytes, flags]) array.copyWithin(to, from, from + size);
        continue;
      }
      marks.clear(to, size);
      for (let i = to; i < to + size; i++) bytes[i] = kind === 'mark-pattern' ? from : i + from;
      if (kind !== 'clear') marks.mark(to, size, 1);
      flags.fill(Number(kind !== 'clear'), to, to + size);
    }
    const marked = [...flags.keys()].filter((i) => flags[i]);
    expect(marks.within(0, SIZE)).toEqual(normalize(marked.flatMap((i) => [i, i + 1])));
    expect(host.count).toBe(marked.length);
  });
  fc.assert(property, { seed: 4, numRuns: 150 });
});

test('a store that was not reported defines the word in which it shows', () => {
  const bytes = new Uint8Array(12);
  const { marks } = marksOver(bytes);
  marks.mark(0, 12, 1);
  bytes[6] = 1;
  expect(marks.find(4, 1)).toBeUndefined();
  expect(marks.within(0, 12)).toEqual([0, 4, 8, 12]);
});
