// Picks rows out of a table, without an object for any of them.

import { NONE } from '../table.ts';

export function allRows(length: number): Int32Array {
  const rows = new Int32Array(length);
  for (let row = 0; row < length; row++) rows[row] = row;
  return rows;
}

export function rowsWhere(length: number, test: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(length);
  let count = 0;
  for (let row = 0; row < length; row++) if (test(row)) rows[count++] = row;
  return rows.slice(0, count);
}

/** The rows of each group, in order. A row whose group is NONE is left out. */
export function groupRows(length: number, groups: number, groupOf: (row: number) => number): Int32Array[] {
  const [keys, counts] = [new Int32Array(length), new Int32Array(groups)];
  for (let row = 0; row < length; row++) if ((keys[row] = groupOf(row)) !== NONE) counts[keys[row]]++;
  const grouped = Array.from(counts, (count) => new Int32Array(count));
  for (let row = length - 1; row >= 0; row--)
    if (keys[row] !== NONE) grouped[keys[row]][--counts[keys[row]]] = row;
  return grouped;
}

/** The rows at which a column holds the value. */
export function rowsHolding(column: Int32Array, value: number): number[] {
  const rows: number[] = [];
  for (let row = column.indexOf(value); row !== -1; row = column.indexOf(value, row + 1)) rows.push(row);
  return rows;
}
