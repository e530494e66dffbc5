// The error and gamma functions.

import { alternating, type Bodies, factorial, type Helper, helper, inDouble, series } from './notation.ts';

/** B(2n) / (2n (2n - 1)), for Stirling's series. */
const STIRLING = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156, -3617 / 122400];

export const SPECIAL_HELPERS: Record<string, Helper> = {
  // For x ≥ 1/2: the trapezoidal rule in steps of 1/2 and its term for the pole (Matta and Reichel, 1971).
  // The weights are e^(-n²/4), and the error is e^(-4π²).
  __erfc: helper(
    'double(double x)',
    `if (x > 28) return 0;
     double2 square = __exact_product(x, x);
     double sum = 0, weight = 1, ratio = 0.7788007830714049;
     for (int n = 1; n < 14; n++) {
       weight *= ratio;
       ratio *= 0.6065306597126334;
       sum += weight / (0.25 * n * n + square.x);
     }
     double pole = x < 2 * M_PI ? 2 / expm1(4 * M_PI * x) : 0;
     return (sum * x + 0.5 / x) * M_1_PI * __exp(-square) - pole;`,
  ),
  // ln |Γ(x)| for 2⁻⁶⁰ ≤ |x| ≤ 2⁶⁰, away from the poles. Γ(x + 1) = xΓ(x) moves |x| to where Stirling's series
  // is exact enough, and Γ(x)Γ(-x) = -π / (x sin πx) reflects it.
  __wide_lgamma: helper(
    'double2(double x)',
    () => `double2 y = (double2)(fabs(x), 0), product = (double2)(1, 0);
      for (; y.x < 12; y = __wide_add(y, (double2)(1, 0))) product = __wide_multiply(product, y);
      double z = 1 / (y.x * y.x);
      double2 log_y = __wide_log(y.x) + (double2)(0, y.y / y.x);
      double2 sum = __wide_add(__wide_multiply(__wide_add(y, (double2)(-0.5, 0)), log_y), -y);
      sum = __wide_add(sum, (double2)(0.9189385332046728, -3.8782941580672414e-17));
      sum = __wide_add(sum, (double2)(${series('z', STIRLING.length, (n) => STIRLING[n])} / y.x, -product.y / product.x));
      sum = __wide_add(sum, -__wide_log(product.x));
      return x > 0 ? sum : __wide_add(__wide_log(M_PI / fabs(x * sinpi(x))), -sum);`,
  ),
};

export const SPECIAL: Bodies = {
  erf: inDouble(`if (!(fabs(x) < 0.5)) return copysign(1 - __erfc(fabs(x)), x);
    double z = x * x;
    return x * M_2_SQRTPI * ${series('z', 13, (n) => alternating(n) / (factorial(n) * (2 * n + 1)))};`),
  erfc: inDouble('fabs(x) < 0.5 ? 1 - erf(x) : x < 0 ? 2 - __erfc(-x) : __erfc(x)'),
  tgamma: inDouble(`if (fabs(x) < 0x1p-60) return 1 / x;
    if (!(x < 172)) return x * INFINITY;
    if (x < 0 && x == trunc(x)) return NAN;
    return copysign(__exp(__wide_lgamma(x)), x > 0 ? 1 : sinpi(x));`),
  lgamma: inDouble(`if (fabs(x) < 0x1p-60) return -log(fabs(x));
    if (x < 0 && x == trunc(x)) return INFINITY;
    if (!(x < 0x1p60)) return x * (log(x) - 1);
    return x == 1 || x == 2 ? 0 : __wide_lgamma(x).x;`),
  lgamma_r: `*signp = x > 0 ? 1 : (int)sign(sinpi(x));
    return lgamma(x);`,
};
