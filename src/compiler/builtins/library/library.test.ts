import { describe, expect, test } from 'vitest';
import { evaluate } from '../testing/evaluate.ts';

/** Each line is `expression => value`, with the lanes of a vector separated by spaces. */
function expectValues(table, declarations = '') {
  const rows = table.trim().split(/\n\s*/);
  const expressions = rows.map((row) => row.split(' => ')[0]);
  const values = evaluate(expressions, { declarations });
  expect(expressions.map((expression, i) => `${expression} => ${values[i]}`)).toEqual(rows);
}

describe('integers', () => {
  test('saturate, halve and widen without overflow', () =>
    expectValues(`
      abs((char)-128) => 128
      abs_diff(LONG_MIN, LONG_MAX) => 18446744073709551615
      add_sat((char2)(100, -100), (char2)(100, -100)) => 127 -128
      add_sat((long2)(LONG_MAX, LONG_MIN), (long2)(1, -1)) => 9223372036854775807 -9223372036854775808
      sub_sat((long2)(0, -2), (long2)(LONG_MIN, LONG_MAX)) => 9223372036854775807 -9223372036854775808
      sub_sat(1u, 2u) => 0
      hadd(INT_MAX, INT_MAX - 2) => 2147483646
      rhadd(-3, 0) => -1
      mul_hi(ULONG_MAX, ULONG_MAX) => 18446744073709551614
      mul_hi(LONG_MIN, 3L) => -2
      mad_sat(UINT_MAX, UINT_MAX, 1u) => 4294967295
      mad_sat(1L << 62, 2L, -1L) => 9223372036854775807
      mad_sat(1L << 62, 2L, -2L) => 9223372036854775806
      upsample((char)-1, (uchar)2) => -254`));

  test('count and rotate the bits of their own size', () =>
    expectValues(`
      clz((char3)(0, 1, -1)) => 8 7 0
      ctz((ushort2)(0, 8)) => 16 3
      popcount((short)-1) => 16
      rotate((uchar3)(0x81), (uchar3)(1, 8, 15)) => 3 129 192
      rotate(1L, -1L) => -9223372036854775808`));
});

describe('conversions', () => {
  test('round and saturate to integers', () =>
    expectValues(`
      convert_int4((float4)(2.5f, -2.5f, 3.5f, -0.5f)) => 2 -2 3 0
      convert_int4_rte((float4)(2.5f, -2.5f, 3.5f, -0.5f)) => 2 -2 4 0
      convert_int2_rtn((float2)(2.5f, -0.5f)) => 2 -1
      convert_uchar4_sat((float4)(NAN, -1, 1e20f, 254.9f)) => 0 0 255 254
      convert_int_sat(UINT_MAX) => 2147483647
      convert_ulong_sat((char)-1) => 0
      convert_char2_sat((long2)(LONG_MIN, 128)) => -128 127
      convert_uchar(257) => 1`));

  test('round to floats in the direction asked', () =>
    expectValues(`
      convert_float2_rtp((int2)(16777217, -16777217)) => 16777218 -16777216
      convert_float2_rtz((int2)(16777219, -16777219)) => 16777218 -16777218
      convert_float_rtz(ULONG_MAX) == 0x1.fffffep63f => 1
      convert_double_rtn(LONG_MAX) == 0x1.fffffffffffffp62 => 1
      convert_float_rtz(1e300) == FLT_MAX => 1
      convert_float_rtp(1e-300) == 0x1p-149f => 1`));

  test('halves round once, also at both ends of their range', () =>
    expectValues(
      `
      vstore_half(65520.0f, 0, h), bits[0] => 31744
      vstore_half_rtz(65520.0f, 0, h), bits[0] => 31743
      vstore_half_rtp(-1e9f, 0, h), bits[0] => 64511
      vstore_half_rtn(-1e-30f, 0, h), bits[0] => 32769
      vstore_half(0x1p-25f, 0, h), bits[0] => 0
      vstore_half(1 + 0x1p-11 + 0x1p-40, 0, h), bits[0] => 15361
      vstorea_half3((float3)(1, -0.0f, 0x1p-24f), 1, h), vload3(0, bits + 4) => 15360 32768 1
      vload_half3(0, h + 4) * 0x1p24f => 16777216 -0 1`,
      'ushort bits[8] __attribute__((aligned(16))); half *h = (half *)bits;',
    ));
});

describe('math', () => {
  test('results that a type can hold exactly are exact', () =>
    expectValues(`
      pow((double4)(10, 2, 3, -7), (double4)(15, -3, 20, 5)) => 1000000000000000 0.125 3486784401 -16807
      pow((float3)(10, 81, -2), (float3)(6, 0.5f, 9)) => 1000000 9 -512
      log10((double2)(1000, 1e15)) => 3 15
      log2((float2)(8, 0x1p-149f)) => 3 -149
      exp10(3.0) => 1000
      cbrt((double2)(27, -1e9)) => 3 -1000
      tgamma((double2)(5, 19)) => 24 6402373705728000
      cos(0.0f) => 1
      4 * atan(1.0) == M_PI && acos(-1.0) == M_PI => 1
      hypot(3e300, 4e300) => 5e+300`));

  test('edge cases are those of the specification', () =>
    expectValues(`
      sinpi((float4)(1, -1, 0.5f, 1e30f)) => 0 -0 1 0
      cospi((double2)(0.5, -1.5)) => 0 0
      tanpi((float4)(1, -2, 0.5f, 1.5f)) => -0 -0 Infinity -Infinity
      powr((float4)(-1, 0, 1, -0.0f), (float4)(2, 0, INFINITY, -1)) => NaN NaN NaN Infinity
      pown((float2)(NAN, -1), (int2)(0, INT_MAX)) => 1 -1
      rootn((float4)(-8, -8, -0.0f, 2), (int4)(3, 2, -3, 0)) => -2 NaN -Infinity NaN
      ldexp((double3)(0x1p-1074, 1.5, 1), (int3)(2097, -1074, INT_MIN)) => 8.98846567431158e+307 1e-323 0
      ilogb((double3)(0, 0x1p-1074, NAN)) => -2147483648 -1074 2147483647
      fmax((float2)(NAN, 1), (float2)(1, NAN)) => 1 1
      round((float3)(0.49999997f, -2.5f, -0.2f)) => 0 -3 -0
      nextafter(0.0, -1.0) => -5e-324
      lgamma((double3)(1, 2, -3)) => 0 0 Infinity`));

  test('fma rounds once', () =>
    expectValues(`
      fma(0.1, 10.0, -1.0) => 5.551115123125783e-17
      fma(DBL_MAX, 2.0, -DBL_MAX) == DBL_MAX => 1
      fma(0x1p-537, 0x1.0000000000001p-538, 0x1p-1073) => 1.5e-323
      fma(0x1.000002p0f, 0x1.fffffcp-25f, 0x1.000002p0f) == 0x1.000002p0f => 1`));

  test('second results reach vectors through the pointer', () =>
    expectValues(
      `
      fract((float2)(-1.25f, -1e-20f), &whole) => 0.75 0.9999999403953552
      whole => -2 -1
      frexp((float2)(12, 0), &n) => 0.75 0
      n => 4 0
      remquo((float2)(-7, 1001), (float2)(2), &n) => 1 1
      n => -4 116
      lgamma_r((float2)(-0.5f, -1.5f), &n), n => -1 1`,
      'float2 whole; int2 n;',
    ));

  test('erf, erfc and the gamma functions agree with tables to 15 digits', () =>
    expectValues(`
      fabs(erf((double2)(0.3, 1)) / (double2)(0.32862675945912743, 0.84270079294971487) - 1) < 1e-15 => -1 -1
      fabs(erfc((double2)(2, 10)) / (double2)(4.6777349810472658e-3, 2.0884875837625448e-45) - 1) < 1e-15 => -1 -1
      fabs(tgamma((double2)(0.5, -0.5)) / sqrt(M_PI) - (double2)(1, -2)) < 1e-15 => -1 -1
      fabs(lgamma(100.0) / 359.13420536957540 - 1) < 1e-15 => 1`));
});

test('geometric functions do not overflow on the way', () =>
  expectValues(`
    length((float2)(0x3p100f, 0x4p100f)) * 0x1p-100f => 5
    length((double2)(0x3p-1000, 0x4p-1000)) * 0x1p1000 => 5
    normalize((float3)(0, -INFINITY, 7)) => 0 -1 0
    normalize((double2)(0)) => 0 0
    cross((float4)(1, 0, 0, 9), (float4)(0, 1, 0, 9)) => 0 0 1 0
    dot((float3)(1, 2, 3), (float3)(4, 5, 6)) => 32`));

test("truth is 1 for a scalar, and a vector's is in its top bits", () =>
  expectValues(`
    isnan(NAN) => 1
    signbit((double2)(-0.0, 1)) => -1 0
    signbit(as_float(0xffc00000)) => 1
    any((int2)(1, 2)) => 0
    all((char3)(-1)) => 1
    select(1, 2, 1) => 2
    select((int2)(1), (int2)(2), (uint2)(1, 0x80000000)) => 1 2
    bitselect(1.0f, -2.0f, -0.0f) => -1
    shuffle2((int2)(1, 2), (int2)(3, 4), (uint4)(3, 4, 2, 9)) => 4 1 3 2`));
