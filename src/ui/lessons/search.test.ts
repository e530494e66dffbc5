import { expect, test } from 'vitest';
import { search } from './search.ts';

const ENTRIES = [
  { number: 1, title: 'A race', summary: 'Change one flag.', contents: ['`clCreateSubBuffer` (SUB-2)'] },
  { number: 2, title: 'It hangs', summary: 'Out-of-order queues race.', contents: ['clFlush, FLUSH-1'] },
];

test.each([
  ['', [1, 2]],
  ['2', [2]],
  ['hang', [2]],
  ['subbuffer', [1]],
  ['clFlush()', [2]],
  ['sub-2', [1]],
  ['sub-1', []],
  ['race flag', [1]],
  ['race condition', [1, 2]],
  ['zebra', []],
])('"%s" finds %j', (query, numbers) => {
  expect(search(ENTRIES, query).map(({ number }) => number)).toEqual(numbers);
});
