// Circular functions and their inverses.

import {
  alternating,
  type Bodies,
  type Body,
  factorial,
  type Helper,
  helper,
  inDouble,
  series,
} from './notation.ts';

/** 64 zeros, then the first 1,216 bits of 2/π. */
const TWO_OVER_PI = `0 a2f9836e4e441529 fc2757d1f534ddc0 db6295993c439041 fe5163abdebbc561 b7246e3a424dd2e0
  06492eea09d1921c fe1deb1cb129a73e e88235f52ebb4484 e99c7026b45f7e41 3991d639835339f4 9c845f8bbdf9283b
  1ff897ffde05980f ef2f118b5a0a6d1f 6d367ecf27cb09b7 4f463f669e5fea2d 7527bac7ebe5f17b 3d0739f78a5292ea
  6bfb5fb11f8d5d08 56033046fc7b6bab`;

/** π/2 in four parts; the first three have 33 bits, so their multiples up to 2²⁰ are exact. */
const HALF_PI = [1.5707963267341256, 6.077100506303966e-11, 2.0222662487111665e-21, 8.4784276603689e-32];

/** (sin r - r) / r³, with z = r². */
const sinTail = (terms: number): string => series('z', terms, (n) => -alternating(n) / factorial(2 * n + 3));

export const TRIGONOMETRIC_HELPERS: Record<string, Helper> = {
  __two_over_pi: helper(
    'ulong(int word)',
    () => `switch (word) {
      ${TWO_OVER_PI.split(/\s+/)
        .map((bits, word) => `case ${word}: return 0x${bits}UL;`)
        .join(' ')}
    }
    return 0;`,
  ),
  __bits_of_two_over_pi: helper(
    'ulong(int first)',
    '__two_over_pi(first / 64) << first | __two_over_pi(first / 64 + 1) >> 1 >> ~first',
  ),
  // These two give (r, k) with x = r + kπ/2 and |r| ≤ π/4; only k modulo 4 is right.
  __reduce: helper(
    'double2(double x)',
    `if (!(fabs(x) < 0x1p20)) return __reduce_large(x);
     double k = rint(x * M_2_PI), a = x - k * ${HALF_PI[0]}, b = a - k * ${HALF_PI[1]}, c = b - k * ${HALF_PI[2]};
     return (double2)(c + (a - b - k * ${HALF_PI[1]} + (b - c - k * ${HALF_PI[2]}) - k * ${HALF_PI[3]}), k);`,
  ),
  // Payne and Hanek (1983): of 2/π, only the 192 bits matter that give neither whole turns nor dust.
  __reduce_large: helper(
    'double2(double x)',
    `if (!isfinite(x)) return (double2)(NAN, 0);
     ulong m = as_long(x) & 0xfffffffffffffL | 1L << 52;
     int first = ilogb(x) + 10;
     ulong middle = __bits_of_two_over_pi(first + 64), carried = mul_hi(m, __bits_of_two_over_pi(first + 128));
     ulong low = m * middle + carried;
     ulong high = m * __bits_of_two_over_pi(first) + mul_hi(m, middle) + (low < carried);
     double k = (high + (1L << 61)) >> 62;
     high = high << 2 | low >> 62;
     low <<= 2;
     double scale = 0x1p-64;
     if (high >> 63) { high = ~high; low = ~low; scale = -scale; }
     double2 turn = __exact_sum(high & ~2047L, (high & 2047) + low * 0x1p-64);
     return (double2)(__wide_multiply(turn, (double2)(M_PI_2, 6.123233995736766e-17)).x * scale, k) * sign(x);`,
  ),
  // The same for πx.
  __reduce_pi: helper(
    'double2(double x)',
    `x -= 2 * trunc(x / 2);
     double k = rint(2 * x);
     return (double2)((x - k / 2) * M_PI, k);`,
  ),
  // sin(r + (k + quarters)π/2)
  __sine: helper(
    'double(double2 reduced, int quarters)',
    () => `int k = (int)reduced.y + quarters;
      double r = reduced.x, z = r * r;
      r = k & 1 ? 1 + z * ${series('z', 8, (n) => -alternating(n) / factorial(2 * n + 2))} : r + r * z * ${sinTail(8)};
      return k & 2 ? -r : r;`,
  ),
  // sin(x + quarters·π/2) to about 32 bits for |x| < 2²⁰, with no branch: reduced by π, so one series serves.
  __sine_float: helper(
    'double(double x, double quarters)',
    () => `double turns = x * M_1_PI + quarters * 0.5 + 0x1.8p52, k = 2 * (turns - 0x1.8p52) - quarters;
      double r = x - k * ${HALF_PI[0]} - k * ${HALF_PI[1] + HALF_PI[2]}, z = r * r;
      return as_double(as_long(r * (1 + z * ${sinTail(7)})) ^ as_long(turns) << 63);`,
  ),
};

const FLOAT_RANGE = 'fabs(x) < 0x1p20f';

// The ratio q ≤ 1 is taken relative to the multiple of 1/4 below it, whose arctangent is known.
const atan2: Body = ({ element }) => `double a = fabs(y), b = fabs(x);
  double q = a == b ? (double)(a != 0) : a < b ? a / b : b / a;
  double c = floor(4 * q) * 0.25, t = (q - c) / (1 + q * c), z = t * t;
  double angle = c == 0 ? 0 : c == 0.25 ? 0.24497866312686414 : c == 0.5 ? 0.4636476090008061
    : c == 0.75 ? 0.6435011087932844 : M_PI_4;
  angle += t + t * z * ${series('z', element === 'float' ? 7 : 12, (n) => -alternating(n) / (2 * n + 3))};
  if (a > b) angle = M_PI_2 - (angle - 6.123233995736766e-17);
  if (signbit(x)) angle = M_PI - (angle - 1.2246467991473532e-16);
  return copysign(angle, (double)y);`;

const COSINE = 'sqrt(fabs(x) < 0.5 ? 1 - x * x : (1 - x) * (1 + x))';

export const TRIGONOMETRIC: Bodies = {
  sin: inDouble(
    'x == 0 ? x : __sine(__reduce(x), 0)',
    `${FLOAT_RANGE} ? __sine_float(x, 0) : sin((double)x)`,
  ),
  cos: inDouble('__sine(__reduce(x), 1)', `${FLOAT_RANGE} ? __sine_float(x, 1) : cos((double)x)`),
  tan: inDouble(
    'double2 reduced = __reduce(x); return x == 0 ? x : __sine(reduced, 0) / __sine(reduced, 1);',
    `${FLOAT_RANGE} ? __sine_float(x, 0) / __sine_float(x, 1) : tan((double)x)`,
  ),
  sincos: '*cosval = cos(x); return sin(x);',
  sinpi: inDouble(
    'double result = __sine(__reduce_pi(x), 0); return result == 0 ? copysign(0.0, x) : result;',
  ),
  // Adding zero turns -0 into +0.
  cospi: inDouble('__sine(__reduce_pi(x), 1) + 0.0'),
  tanpi: inDouble('sinpi(x) / cospi(x)'),
  atan2,
  atan: 'atan2(x, (gentype)1)',
  asin: inDouble(`atan2(x, ${COSINE})`),
  acos: inDouble(`atan2(${COSINE}, x)`),
  atan2pi: inDouble('atan2(y, x) / M_PI'),
  atanpi: inDouble('atan(x) / M_PI'),
  asinpi: inDouble('asin(x) / M_PI'),
  acospi: inDouble('acos(x) / M_PI'),
};
