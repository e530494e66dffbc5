// Arithmetic on "wide" numbers: a double2 whose value is x + y, with y below the last bit of x (Dekker, 1971).

import { type Helper, helper } from './notation.ts';

const OF_DOUBLES = 'double2(double a, double b)';
const OF_WIDES = 'double2(double2 a, double2 b)';

export const WIDE_HELPERS: Record<string, Helper> = {
  __exact_sum: helper(
    OF_DOUBLES,
    `double sum = a + b, part = sum - a;
     return (double2)(sum, (a - (sum - part)) + (b - part));`,
  ),
  // Each factor is cut into halves of 26 bits, which overflows above 2^996.
  __exact_product: helper(
    OF_DOUBLES,
    `double a1 = a * 134217729, b1 = b * 134217729, product = a * b;
     a1 -= a1 - a;
     b1 -= b1 - b;
     double a0 = a - a1, b0 = b - b1;
     return (double2)(product, a1 * b1 - product + a1 * b0 + a0 * b1 + a0 * b0);`,
  ),
  __wide_add: helper(
    OF_WIDES,
    `double2 sum = __exact_sum(a.x, b.x);
     return __exact_sum(sum.x, sum.y + a.y + b.y);`,
  ),
  __wide_multiply: helper(
    OF_WIDES,
    `double2 product = __exact_product(a.x, b.x);
     return __exact_sum(product.x, product.y + a.x * b.y + a.y * b.x);`,
  ),
  __wide_divide: helper(
    OF_WIDES,
    `double quotient = a.x / b.x;
     double2 back = __exact_product(quotient, b.x);
     return __exact_sum(quotient, (a.x - back.x - back.y + a.y - quotient * b.y) / b.x);`,
  ),
  // An odd last bit records that something was lost, so that rounding again is as good as rounding once.
  __round_to_odd: helper(
    'double(double2 a)',
    `long bits = as_long(a.x);
     if (islessgreater(a.y, 0.0) && !(bits & 1)) bits += (a.x > 0) == (a.y > 0) ? 1 : -1;
     return as_double(bits);`,
  ),
};
