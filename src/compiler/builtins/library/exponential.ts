// Exponentials, logarithms, powers and hyperbolic functions.
//
// Every polynomial is a Taylor series, long enough for its interval, so there are no fitted tables to trust.

import { type Bodies, factorial, type Helper, helper, inDouble, series } from './notation.ts';

/** ln 2 in two parts; the first has 32 bits, so its multiples are exact. */
const LN2_HEAD = '0x1.62e42feep-1';
const LN2_TAIL = '1.9082149292705877e-10';
const WIDE_LN2 = '(double2)(M_LN2, 2.3190468138462996e-17)';
const WIDE_LN10 = '(double2)(M_LN10, -2.1707562233822494e-16)';

/** (eʳ - 1 - r) / r² */
const expTail = (r: string, terms: number): string => series(r, terms, (n) => 1 / factorial(n + 2));

/** (ln 2)ⁿ / n! */
const exp2Term = (n: number): number => (n > 0 ? (exp2Term(n - 1) * Math.LN2) / n : 1);

/** With s = f / (2 + f) and z = s², ln(1 + f) = Σ 2s zⁿ / (2n + 1). These are the terms from `first`, over s z^first. */
const logTail = (first: number, terms: number): string =>
  series('z', terms, (n) => 2 / (2 * (n + first) + 1));

/** Splits a normal x > 0 into 2ᵉ(1 + f), with 1 + f between √½ and √2. */
const SPLIT = `long shift = (as_long(x) - as_long(M_SQRT1_2)) >> 52;
  double f = as_double(as_long(x) - (shift << 52)) - 1;
  e += (int)shift;`;
const SPLIT_ANY = `double e = 0; if (x < DBL_MIN) { x *= 0x1p54; e = -54; } ${SPLIT}`;

const LOG_EDGES = 'if (!((x > 0) & (x < INFINITY))) return x == 0 ? -INFINITY : x > 0 ? x : NAN;';

export const EXPONENTIAL_HELPERS: Record<string, Helper> = {
  // e to a wide power. The error is barely over half an ulp, so exact powers come out exact.
  __exp: helper(
    'double(double2 x)',
    () => `if (x.x > 710) return INFINITY;
      if (x.x < -746) return 0;
      double k = rint(x.x * M_LOG2E), head = x.x - k * ${LN2_HEAD}, tail = x.y - k * ${LN2_TAIL};
      double r = head + tail, sum = 1 + r;
      sum += (1 - sum + r) + (head - r + tail) * sum + r * r * ${expTail('r', 12)};
      int n = k;
      return sum * __power_of_two(n >> 1) * __power_of_two(n - (n >> 1));`,
  ),
  // 2ˣ and ln x to 27 bits and more, for floats. Adding 0x1.8p52 leaves the nearest integer in the low bits.
  __exp2_float: helper(
    'double(double x)',
    () => `double k = x + 0x1.8p52, r = x - (k - 0x1.8p52);
      return fabs(x) < 200 ? ${series('r', 8, exp2Term)} * as_double((as_long(k) + 1023) << 52) : x < 0 ? 0 : x * INFINITY;`,
  ),
  __log_float: helper(
    'double(double x)',
    () => `${LOG_EDGES} double e = 0; ${SPLIT}
      double s = f / (2 + f), z = s * s;
      return e * M_LN2 + s * ${logTail(0, 7)};`,
  ),
  // ln x to 64 bits, for a finite x > 0.
  __wide_log: helper(
    'double2(double x)',
    () => `${SPLIT_ANY}
      double2 s = __wide_divide((double2)(f, 0), __exact_sum(2, f)), square = __wide_multiply(s, s);
      double z = square.x;
      double2 factor = __exact_sum(2.0 / 3, 3.700743415417188e-17 + z * ${logTail(2, 11)});
      double2 sum = __wide_add(2 * s, __wide_multiply(__wide_multiply(s, square), factor));
      return __wide_add((double2)(e * ${LN2_HEAD}, e * ${LN2_TAIL}), sum);`,
  ),
  // |x|ʸ for every x but NaN. The clamp keeps the product finite, and any larger y gives 0, 1 or infinity too.
  __power: helper(
    'double(double x, double2 y)',
    `x = fabs(x);
     if (x == 0 || x == INFINITY) return (x == 0) == (y.x < 0) ? INFINITY : 0;
     y.x = clamp(y.x, -0x1p70, 0x1p70);
     return __exp(__wide_multiply(__wide_log(x), y));`,
  ),
};

const expInBase = (wideLog: string): string =>
  `x != x ? x : __exp(__wide_multiply((double2)(clamp(x, -2000.0, 2000.0), 0), ${wideLog}))`;
const logInBase = (wideLog: string): string =>
  `${LOG_EDGES} return __wide_divide(__wide_log(x), ${wideLog}).x;`;

const pow = (magnitude: string): string => `if (y == 2) return x * x;
  if (y == 0 || x == 1) return 1;
  if (isunordered(x, y)) return NAN;
  if (fabs(x) == 1 && isinf(y)) return 1;
  gentype result = ${magnitude};
  if (x > 0) return result;
  if (y != trunc(y)) return x == 0 || isinf(x) ? result : NAN;
  return y / 2 != trunc(y / 2) ? copysign(result, x) : result;`;

export const EXPONENTIAL: Bodies = {
  exp: inDouble('__exp((double2)(x, 0))', '__exp2_float(x * M_LOG2E)'),
  exp2: inDouble(expInBase(WIDE_LN2), '__exp2_float(x)'),
  exp10: inDouble(expInBase(WIDE_LN10), '__exp2_float(x * (M_LN10 * M_LOG2E))'),
  expm1: inDouble(`x == 0 ? x : fabs(x) < 0.7 ? x + x * x * ${expTail('x', 16)} : exp(x) - 1`),
  log: inDouble(
    `${LOG_EDGES} ${SPLIT_ANY}
     double s = f / (2 + f), z = s * s, half_square = 0.5 * f * f;
     return e * ${LN2_HEAD} + (f - (half_square - s * (half_square + z * ${logTail(1, 10)}) - e * ${LN2_TAIL}));`,
    '__log_float(x)',
  ),
  log2: inDouble(logInBase(WIDE_LN2), '__log_float(x) * M_LOG2E'),
  log10: inDouble(logInBase(WIDE_LN10), '__log_float(x) * M_LOG10E'),
  log1p: inDouble(
    `double2 sum = __exact_sum(1, x);
     if (sum.x == 1) return x;
     if (!(sum.x > 0 && sum.x < INFINITY)) return log(sum.x);
     double2 result = __wide_log(sum.x);
     return result.x + (result.y + sum.y / sum.x);`,
    'fabs(x) < 0x1p-24f ? x : __log_float(1.0 + x)',
  ),
  pow: inDouble(pow('__power(x, (double2)(y, 0))'), pow('__exp2_float(__log_float(fabs(x)) * M_LOG2E * y)')),
  pown: inDouble('pow(x, (double)y)', 'abs(y) < 1 << 24 ? pow(x, (float)y) : pow((double)x, (double)y)'),
  powr: `if (!(x >= 0) || y != y || (y == 0 ? x == 0 || isinf(x) : x == 1 && isinf(y))) return NAN;
    return pow(fabs(x), y);`,
  rootn: inDouble(`if (y == 0 || x != x || x < 0 && !(y & 1)) return NAN;
    double result = __power(x, __wide_divide((double2)(1, 0), (double2)(y, 0)));
    return y & 1 ? copysign(result, x) : result;`),
  cbrt: inDouble('rootn(x, 3)', 'copysign(__exp2_float(__log_float(fabs(x)) * (M_LOG2E / 3)), (double)x)'),
  // eˣ can overflow where half of it does not.
  cosh: inDouble(`double a = fabs(x), t = exp(a < 700 ? a : a / 2);
    return a < 700 ? (t + 1 / t) / 2 : t / 2 * t;`),
  sinh: inDouble(`double t = expm1(fabs(x));
    return copysign(fabs(x) < 22 ? (t + t / (t + 1)) / 2 : cosh(x), x);`),
  tanh: inDouble(
    `double t = expm1(min(2 * fabs(x), 44.0));
     return copysign(t / (t + 2), x);`,
    `if (fabs(x) < 0.125f) return tanh((double)x);
     return 1 - 2 / (__exp2_float(x * (2 * M_LOG2E)) + 1);`,
  ),
  asinh: inDouble(`double a = fabs(x);
    return copysign(a > 0x1p28 ? log(a) + M_LN2 : log1p(a + a * a / (1 + sqrt(1 + a * a))), x);`),
  acosh: inDouble(`double t = x - 1;
    return t < 0 ? NAN : x > 0x1p28 ? log(x) + M_LN2 : log1p(t + sqrt(2 * t + t * t));`),
  atanh: inDouble('copysign(log1p(2 * fabs(x) / (1 - fabs(x))) / 2, x)'),
};
