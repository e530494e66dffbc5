import { expect, test } from 'vitest';
import { NEVER, NONE, TableBuilder } from './table.ts';

test.for([0, 1, 17, 5000])('%i rows survive growth, and a snapshot of them is a copy', (length) => {
  const builder = new TableBuilder({ flag: Uint8Array, time: Float64Array, row: Int32Array });
  for (let row = 0; row < length; row++) {
    builder.add();
    if (row % 2) for (const column of Object.values(builder.columns)) column[row] = row % 200;
  }
  const rows = (blank: number) => Array.from({ length }, (_, row) => (row % 2 ? row % 200 : blank));
  const expected = {
    length,
    flag: Uint8Array.from(rows(0)),
    time: Float64Array.from(rows(NEVER)),
    row: Int32Array.from(rows(NONE)),
  };
  const snapshot = builder.snapshot();
  expect(builder.finish()).toEqual(expected);
  builder.columns.row.fill(7);
  expect(snapshot).toEqual(expected);
});
