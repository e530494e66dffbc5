// The integer functions, for scalars of every size.

import { bitsOf } from '../../../spec/builtins/family.ts';
import type { Bodies, Body } from './notation.ts';

/** The least and greatest value of an integer type, as macros. */
export function limitsOf(type: string): [string, string] {
  const macro = type.toUpperCase().replace('SHORT', 'SHRT');
  return [type.startsWith('u') ? '0' : `${macro}_MIN`, `${macro}_MAX`];
}

/** Below 64 bits the exact result fits a long or a ulong, which `narrow` names WIDE. */
function bySize(narrow: string, long: string, ulong: string): Body {
  return ({ element }) =>
    ({ long, ulong })[element] ??
    narrow
      .replaceAll('WIDE', element.startsWith('u') ? 'ulong' : 'long')
      .replaceAll('SATURATE', `convert_${element}_sat`);
}

export const INTEGER: Bodies = {
  abs: 'x < 0 ? -(ugentype)x : (ugentype)x',
  abs_diff: 'x > y ? (ugentype)x - (ugentype)y : (ugentype)y - (ugentype)x',
  hadd: '(x >> 1) + (y >> 1) + (x & y & 1)',
  rhadd: '(x >> 1) + (y >> 1) + ((x | y) & 1)',
  add_sat: bySize(
    'SATURATE((long)x + y)',
    'y > 0 ? min(x, LONG_MAX - y) + y : max(x, LONG_MIN - y) + y',
    'min(x, ~y) + y',
  ),
  sub_sat: bySize(
    'SATURATE((long)x - y)',
    'y < 0 ? min(x, LONG_MAX + y) - y : max(x, LONG_MIN + y) - y',
    'max(x, y) - y',
  ),
  mul_hi: bySize(
    '(WIDE)x * y >> BITS',
    'mul_hi((ulong)x, (ulong)y) - (x >> 63 & y) - (y >> 63 & x)',
    `ulong x0 = (uint)x, x1 = x >> 32, y0 = (uint)y, y1 = y >> 32;
     ulong middle = x1 * y0 + (x0 * y0 >> 32);
     return x1 * y1 + (middle >> 32) + ((x0 * y1 + (uint)middle) >> 32);`,
  ),
  mad_hi: 'mul_hi(a, b) + c',
  mad_sat: bySize(
    'SATURATE((WIDE)a * b + c)',
    `ulong low = (ulong)a * b + c;
     long high = mul_hi(a, b) + (c >> 63) + (low < (ulong)c);
     return high == (long)low >> 63 ? (long)low : high < 0 ? LONG_MIN : LONG_MAX;`,
    'mul_hi(a, b) ? ULONG_MAX : add_sat(a * b, c)',
  ),
  rotate: '(ugentype)x << (y & (BITS - 1)) | (ugentype)x >> (-y & (BITS - 1))',
  upsample: '(wgentype)hi << BITS | lo',
  mul24: 'x * y',
  mad24: 'a * b + c',
  // The back end has these for 32 and 64 bits.
  clz: ({ element }) => `clz((uint)(ugentype)x) - ${32 - bitsOf(element)}`,
  ctz: 'ctz(x | 1 << BITS)',
  popcount: 'popcount((uint)(ugentype)x)',
};
