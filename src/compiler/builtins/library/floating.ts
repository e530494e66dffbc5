// The math functions whose results are exact or correctly rounded: rounding, exponents, remainders and fma.

import type { Overload } from '../../../spec/builtins/family.ts';
import { type Bodies, type Helper, helper, inDouble, INTRINSIC } from './notation.ts';

export const FLOATING_HELPERS: Record<string, Helper> = {
  __power_of_two: helper('double(int k)', 'as_double((long)(k + 1023) << 52)'),
};

// Long division of the significands, 11 bits a step.
const FMOD = `double a = fabs(x), b = fabs(y);
  if (!isfinite(x) || !(b > 0)) return NAN;
  if (a < b) return x;
  int ea = ilogb(a), eb = ilogb(b);
  ulong divisor = ldexp(b, 52 - eb), rest = (ulong)ldexp(a, 52 - ea) % divisor;
  for (int left = ea - eb; left > 0; left -= 11) rest = (rest << min(left, 11)) % divisor;
  return copysign(ldexp((double)rest, eb - 52), x);`;

// While the quotient is small, a double holds every step exactly.
const FMOD_FLOAT = `double quotient = trunc((double)x / y);
  if (fabs(quotient) < 0x1p24 && isfinite(y)) return copysign(x - quotient * y, (double)x);
  return fmod((double)x, (double)y);`;

// Boldo and Melquiond's emulation (2008), on factors scaled to near 1. A subnormal result is rounded twice,
// which matters only if the second rounding met a tie.
const FMA = `if (!isfinite(a) || !isfinite(b) || a == 0 || b == 0) return a * b + c;
  if (!isfinite(c)) return c;
  if (c == 0) return a * b;
  int ea = ilogb(a), eb = ilogb(b), e = ea + eb, gap = ilogb(c) - e;
  if (gap > 110) return c;
  double2 product = __exact_product(ldexp(a, -ea), ldexp(b, -eb));
  double2 high = __exact_sum(gap < -200 ? copysign(0x1p-200, c) : ldexp(c, -e), product.x);
  double2 sum = __exact_sum(high.x, __round_to_odd(__exact_sum(high.y, product.y)));
  double result = ldexp(sum.x, e);
  if (fabs(result) > DBL_MIN) return result;
  double lost = sum.x - ldexp(result, -e);
  if (lost * sum.y > 0 && fabs(lost) == ldexp(1.0, -1075 - e)) result += copysign(0x1p-1074, lost);
  return copysign(result, sum.x);`;

export const FLOATING: Bodies = {
  sqrt: INTRINSIC,
  fabs: INTRINSIC,
  floor: INTRINSIC,
  ceil: INTRINSIC,
  trunc: INTRINSIC,
  rint: INTRINSIC,
  copysign: INTRINSIC,
  round: `gentype whole = trunc(x);
    return fabs(x - whole) >= 0.5f ? whole + copysign((gentype)1, x) : whole;`,
  rsqrt: '1 / sqrt(x)',
  fmax: '(x < y) | (x != x) ? y : x',
  fmin: '(y < x) | (x != x) ? y : x',
  fdim: 'x <= y ? 0 : x - y',
  maxmag: 'fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y)',
  minmag: 'fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y)',
  nan: 'NAN',
  mad: 'a * b + c',
  fma: inDouble(FMA, '__round_to_odd(__exact_sum((double)a * b, c))'),
  nextafter: `if (isunordered(x, y)) return NAN;
    if (x == y) return y;
    if (x == 0) return copysign(as_gentype((igentype)1), y);
    return as_gentype(as_igentype(x) + ((x < y) == (x > 0) ? 1 : -1));`,
  fract: ({ element }) => `*iptr = floor(x);
    if (x == 0 || isinf(x)) return copysign((gentype)0, x);
    return min(x - floor(x), ${element === 'float' ? '0x1.fffffep-1f' : '0x1.fffffffffffffp-1'});`,
  modf: `*iptr = trunc(x);
    return copysign(isinf(x) ? 0 : x - trunc(x), x);`,
  ilogb: inDouble(`long bits = as_long(fabs(x));
    if (bits == 0) return FP_ILOGB0;
    if (!isfinite(x)) return INT_MAX;
    return bits >> 52 ? (bits >> 52) - 1023 : -1011 - clz(bits);`),
  logb: 'x == 0 ? -INFINITY : isfinite(x) ? (gentype)ilogb(x) : fabs(x)',
  // Steps down stop 53 bits above the subnormals, so that only the last one rounds.
  ldexp: inDouble(`k = clamp(k, -2200, 2200);
    for (; k > 1023; k -= 1023) x *= 0x1p1023;
    for (; k < -1022; k += 969) x *= 0x1p-969;
    return x * __power_of_two(k);`),
  frexp: `int e = x != 0 && isfinite(x) ? ilogb(x) + 1 : 0;
    *exponent = e;
    return ldexp(x, -e);`,
  fmod: inDouble(FMOD, FMOD_FLOAT),
  remainder: 'int quo; return remquo(x, y, &quo);',
  // The specification asks for seven bits of the quotient.
  remquo: inDouble(`double divisor = fabs(y), rest = fmod(fabs(x), 128 * divisor);
    int quotient = 0;
    for (int bit = 64; bit; bit >>= 1) {
      if (rest >= bit * divisor) { rest -= bit * divisor; quotient += bit; }
    }
    if (rest > divisor - rest || rest == divisor - rest && quotient & 1) { rest -= divisor; quotient++; }
    *quo = signbit(x) == signbit(y) ? quotient & 127 : -(quotient & 127);
    return signbit(x) ? -rest : rest;`),
  hypot: ({ element }) => `isinf(x) | isinf(y) ? INFINITY : length((${element}2)(x, y))`,
  // Both kinds may be less exact than the full functions, and need not be.
  native: relaxed,
  half: relaxed,
};

function relaxed({ name, parameters }: Overload): string {
  const full = name.replace(/^[a-z]+_/, '');
  return { recip: '1 / x', divide: 'x / y' }[full] ?? `${full}(${parameters.map(({ name }) => name)})`;
}
