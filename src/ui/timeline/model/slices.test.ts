import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Recorder } from '../../../trace/recorder.ts';
import { NEVER } from '../../../trace/table.ts';
import { Axis } from './axis.ts';
import { pack, reduceToPixels, slicesOf } from './slices.ts';
import { fitWindow, Viewport } from './viewport.ts';

const SEEDED = { seed: 1, numRuns: 200 };
const WIDTH = 300;

function viewportOver(end: number, from = 0, to = 1) {
  return new Viewport(new Axis([new Recorder().snapshot(end)], 'time'), fitWindow(from, to), 0, WIDTH);
}

test('packing keeps every row, overlaps none, and needs only as many tracks as are ever open at once', () => {
  const span = fc.tuple(fc.nat(50), fc.oneof(fc.integer({ min: 1, max: 30 }), fc.constant(NEVER)));
  fc.assert(
    fc.property(fc.array(span, { minLength: 1, maxLength: 30 }), (spans) => {
      const start = Float64Array.from(spans, ([at]) => at);
      const end = Float64Array.from(spans, ([at, length]) => at + length);
      const rows = [...spans.keys()];
      const depth = Math.max(
        ...rows.map(
          (row) => rows.filter((other) => start[other] <= start[row] && start[row] < end[other]).length,
        ),
      );

      const tracks = pack(rows, start, end, depth)!;
      expect(tracks.flatMap((track) => [...track.rows]).sort((a, b) => a - b)).toEqual(rows);
      for (const track of tracks) {
        track.rows
          .slice(1)
          .forEach((row, index) => expect(start[row]).toBeGreaterThanOrEqual(end[track.rows[index]]));
      }
      expect(pack(rows, start, end, depth - 1)).toBeNull();
    }),
    SEEDED,
  );
});

test('reducing loses no slice in view, and merges none that is wide', () => {
  const length = fc.oneof(fc.nat(3), fc.nat(2000));
  const fraction = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(
      fc.array(fc.tuple(length, length), { maxLength: 200, size: 'max' }),
      fraction,
      fraction,
      (steps, a, b) => {
        let now = 0;
        const spans = steps.map(([gap, duration]) => [(now += gap), (now += duration)]);
        const slices = slicesOf(
          [...spans.keys()],
          Float64Array.from(spans, ([at]) => at),
          Float64Array.from(spans, ([, at]) => at),
        );
        const viewport = viewportOver(now, Math.min(a, b), Math.max(a, b));
        const singles = new Set<number>();
        const crowds: number[][] = [];
        reduceToPixels(slices, viewport, 2, {
          single: (row) => singles.add(row),
          crowd: (_, x0, x1) => crowds.push([x0, x1]),
        });

        spans.forEach((span, row) => {
          const [x0, x1] = span.map((time) => viewport.x(time));
          if (x1 < 0 || x0 > WIDTH || singles.has(row)) return;
          expect(x1 - x0).toBeLessThanOrEqual(4);
          expect(crowds.some(([from, to]) => from <= x0 + 1 && x1 <= to + 1)).toBe(true);
        });
      },
    ),
    SEEDED,
  );
});

test('a million slices take a few reads for each pixel, at any zoom', () => {
  const start = new Float64Array(1e6).map((_, row) => row * 10);
  let reads = 0;
  const end = new Proxy(
    start.map((time) => time + 7),
    { get: (times, row) => (reads++, times[row]) },
  );
  const slices = { rows: new Int32Array(1e6).map((_, row) => row), start, end };
  for (const span of [1, 1e-2, 1e-4, 1e-6]) {
    reads = 0;
    let visits = 0;
    reduceToPixels(slices, viewportOver(1e7, 0.3, 0.3 + span), 2, {
      single: () => visits++,
      crowd: () => visits++,
    });
    expect(visits).toBeGreaterThan(0);
    expect(reads).toBeLessThan(WIDTH * 20);
  }
});
