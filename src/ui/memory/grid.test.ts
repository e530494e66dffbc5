import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NONE } from '../../trace/table.ts';
import { Grid } from './grid.ts';
import { formatElement, guessScalar, scalarsOf } from './values.ts';

test('every element has a cell of its own, and a click there finds it', () => {
  const side = fc.option(fc.integer({ min: 1, max: 20 }), { nil: undefined });
  const property = fc.property(
    fc.integer({ min: 1, max: 600 }),
    side,
    side,
    fc.double({ min: 0.2, max: 8, noNaN: true }),
    (count, width, height, aspect) => {
      const grid = new Grid(count, { width, height }, aspect);
      const cells = Array.from({ length: grid.columns * grid.rows }, (_, cell) =>
        grid.elementAt(cell % grid.columns, Math.floor(cell / grid.columns)),
      );
      expect(cells.filter((element) => element !== NONE)).toHaveLength(count);
      for (let element = 0; element < count; element++) expect(cells[grid.cellOf(element)]).toBe(element);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a million elements in one row or one column still fit a canvas', () => {
  for (const width of [1, 2 ** 20]) {
    const { columns, rows } = new Grid(2 ** 20, { width }, 2);
    expect(Math.max(columns, rows)).toBeLessThanOrEqual(8192);
  }
});

test('values read as their type gives them', () => {
  const bytesOf = (array: ArrayBufferView) => new Uint8Array(array.buffer);
  const floats = bytesOf(Float32Array.of(0.1, -2));
  expect(formatElement(scalarsOf(floats, 'float'), 0, { scalar: 'float', lanes: 2 })).toBe('(0.1, -2)');
  expect(
    formatElement(scalarsOf(bytesOf(Int32Array.of(-1, -1)), 'ulong'), 0, { scalar: 'ulong', lanes: 1 }),
  ).toBe('18446744073709551615');
  expect([
    guessScalar(8, floats),
    guessScalar(8, bytesOf(Int32Array.of(5, -1))),
    guessScalar(7, floats),
  ]).toEqual(['float', 'int', 'uchar']);
});
