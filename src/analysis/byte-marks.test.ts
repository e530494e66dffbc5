import fc from 'fast-check';
import { expect, test } from 'vitest';
import { intersect, normalize, subtract, union } from '../trace/ranges.ts';
import { ByteMarks } from './byte-marks.ts';

const range = fc.tuple(fc.integer({ min: 100, max: 130 }), fc.integer({ min: 1, max: 10 }));
const ranges = fc
  .array(range, { maxLength: 4 })
  .map((list) => normalize(list.flatMap(([start, size]) => [start, start + size])));

test('marks hold the same bytes as a set of ranges does', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.boolean(), ranges)), ranges, (changes, asked) => {
      const marks = new ByteMarks(100, 140);
      let model = [];
      for (const [adds, changed] of changes) {
        marks[adds ? 'add' : 'remove'](changed);
        model = (adds ? union : subtract)(model, changed);
      }
      expect(marks.within(asked)).toEqual(intersect(model, asked));
    }),
    { seed: 1 },
  );
});
