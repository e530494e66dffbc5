import { expect, test } from 'vitest';
import { formatBytes, formatCount, formatTime } from './units.ts';

test('a time has three digits, or as many as tell it from its neighbour', () => {
  expect([0, 999, 1500, 23_456, 2_000_000, 3e9].map((time) => formatTime(time))).toEqual([
    '0 ns',
    '999 ns',
    '1.5 µs',
    '23.5 µs',
    '2 ms',
    '3 s',
  ]);
  expect(formatTime(2_000_300, 100)).toBe('2.0003 ms');
  expect(formatTime(2_000_301, 1)).toBe('2.000301 ms');
});

test('counts are grouped in thousands', () => {
  expect([0, 999, 1000, 57_344, 1_000_000].map(formatCount)).toEqual([
    '0',
    '999',
    '1,000',
    '57,344',
    '1,000,000',
  ]);
});

test('sizes are in powers of two', () => {
  expect([96, 16_384, 2.5 * 2 ** 20].map(formatBytes)).toEqual(['96 B', '16 KiB', '2.5 MiB']);
});
