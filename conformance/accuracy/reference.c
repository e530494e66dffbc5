// Exact values of a math function, from the C library's long double, which has 11 bits more than a double.
// Usage: reference NAME. Reads triples of doubles; writes for each the nearest double and the rest, in its ulps.
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>
#include <string.h>

static long double sine_of_pi(long double x, int quarters) {
  long double k = rintl(2 * x), r = (x - k / 2) * M_PIl;
  int turn = (int)fmodl(k, 4) + 4 + quarters;
  return (turn & 2 ? -1 : 1) * (turn & 1 ? cosl(r) : sinl(r));
}

static long double evaluate(const char *name, long double x, long double y, long double z) {
#define IS(function, value) if (strcmp(name, #function) == 0) return value;
#define UNARY(function) IS(function, function##l(x))
#define BINARY(function) IS(function, function##l(x, y))
  UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh) UNARY(cbrt) UNARY(cos) UNARY(cosh)
  UNARY(erf) UNARY(erfc) UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10)
  UNARY(log1p) UNARY(logb) UNARY(round) UNARY(sin) UNARY(sinh) UNARY(tan) UNARY(tanh) UNARY(tgamma)
  BINARY(atan2) BINARY(fmod) BINARY(hypot) BINARY(pow) BINARY(remainder)
  IS(acospi, acosl(x) / M_PIl)
  IS(asinpi, asinl(x) / M_PIl)
  IS(atanpi, atanl(x) / M_PIl)
  IS(atan2pi, atan2l(x, y) / M_PIl)
  IS(sinpi, sine_of_pi(x, 0))
  IS(cospi, sine_of_pi(x, 1) + 0.0L)
  IS(tanpi, (sine_of_pi(x, 0) == 0 ? 0 : sine_of_pi(x, 0) / (sine_of_pi(x, 1) + 0.0L)))
  IS(rsqrt, 1 / sqrtl(x))
  IS(fma_float, fmaf(x, y, z))
  IS(fma_double, fma(x, y, z))
  return NAN;
}

int main(int argc, char **argv) {
  double in[3];
  while (argc == 2 && fread(in, sizeof in, 1, stdin) == 1) {
    long double exact = evaluate(argv[1], in[0], in[1], in[2]);
    double nearest = exact, out[2] = {nearest, 0};
    if (isfinite(nearest)) out[1] = (exact - nearest) / fmaxl(ldexpl(1, ilogb(nearest ? nearest : 0x1p-1074) - 52), 0x1p-1074);
    fwrite(out, sizeof out, 1, stdout);
  }
}
