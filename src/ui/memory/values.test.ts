import { expect, test } from 'vitest';
import { formatScalar, scalarsOf } from './values.ts';

test('a value is shown short, but never as its neighbour', () => {
  const floats = [...new Float32Array([0.1, 2 ** 24, 2 ** 24 + 2, 1 + 2 ** -23, NaN, -Infinity])];
  expect(floats.map((value) => formatScalar(value, 'float')).join(' ')).toBe(
    '0.1 16777216 16777218 1.0000001 NaN -Infinity',
  );
  expect(formatScalar(0.1 + 0.2, 'double')).toBe('0.30000000000000004');

  const positiveBits = Uint16Array.from({ length: 0x7c00 }, (_, bits) => bits);
  const halves = Array.from(scalarsOf(new Uint8Array(positiveBits.buffer), 'half'));
  expect(new Set(halves.map((value) => formatScalar(value, 'half'))).size).toBe(halves.length);
});
