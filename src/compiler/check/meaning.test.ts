// What accepted programs mean, seen by running them.

import { describe, expect, test } from 'vitest';
import { runKernel } from '../../machine/testing/run-kernel.ts';

/** Each row is what stands at program scope, a function's body, and what it returns. Its `one` is 1, but no constant. */
function meanings(rows: [string, string, number | bigint][]) {
  test.each(rows)('%s %s', (declarations, body, expected) => {
    const out = new BigInt64Array(1);
    const source = `${declarations} long f(int one) { ${body} } kernel void k(global long *out) { *out = f(get_work_dim()); }`;
    expect(runKernel(source, [out]).errors).toEqual([]);
    expect(out[0]).toBe(BigInt(expected));
  });
}

describe('constants and conversions', () =>
  meanings([
    ['', 'return sizeof(2147483648) * 10 + sizeof(0x80000000);', 84],
    ['', 'return \'\\377\' + \'\\x41\' + sizeof("é\\n" "a");', 69],
    ['', 'return as_int(0x1p-149f) + (0x1.8p1 == 3) + (as_long(0x1p-1074) == 1);', 3],
    ['', 'return as_int(7.038531e-26f);', 0x15ae43fd],
    ['', 'return as_int(0x1.00000100000000000001p0f) * 2L - as_int(0x1.000001p0f);', 0x3f800002],
    ['', 'return as_int(1.000000178813934326171874f);', 0x3f800001],
    ['', 'const float mask = as_float(-1); return as_int(mask);', -1],
    ['constant float2 masks = as_float2((int2)(-1, -2));', 'return as_int(masks.y);', -2],
    ['', 'return (-1 < 1u) * 10 + (-1L < 1u);', 1],
    ['', 'return (1 << 33) + (one << 34);', 6],
    ['', 'return -7 / 2 * 10 + -7 % 2;', -31],
    ['', 'return (long)(float)0x1000001000000001L;', 0x1000002000000000n],
    ['', 'bool b = 256 * one; b += 2; return b + (bool)0.5f + (bool)(1L << 40 << one);', 3],
    ['', 'uchar c = 200; c += 100; short s = 3; s *= 1.5f; return c * 10 + s;', 444],
    ['enum E { A, B = 5, C };', 'enum E e = A; return C * 10 + (e - 1 > 0);', 61],
    ['', 'int n = 0; sizeof(n++); 0 && n++; one || n++; return (n++, n);', 1],
  ]));

describe('layout', () =>
  meanings([
    [
      'struct S { char c; float3 v; short s; };',
      'return sizeof(struct S) * 100 + (size_t)&((struct S *)0)->s;',
      4832,
    ],
    ['struct __attribute__((packed)) S { char c; int i; };', 'return sizeof(struct S[2]);', 10],
    ['struct S { char c; int i __attribute__((aligned(32))); };', 'return sizeof(struct S);', 64],
    ['typedef struct { char c; int i; } __attribute__((packed, aligned(2))) S;', 'return sizeof(S);', 6],
    [
      '#pragma pack(push, 2)\nstruct A { char c; long l; };\n#pragma pack(pop)\nstruct B { char c; long l; };',
      'return sizeof(struct A) * 100 + sizeof(struct B);',
      1016,
    ],
    [
      'enum __attribute__((packed)) E { A = 200 }; enum F { B = -200 } __attribute__((packed));',
      'return sizeof(enum E) * 10 + sizeof(enum F);',
      12,
    ],
    ['union U { char c[5]; int i; };', 'return sizeof(union U) * 10 + vec_step(int3);', 84],
    ['', 'int m[2][3]; return sizeof m * 100 + sizeof *m + (&m[1][2] - &m[1][0]);', 2414],
  ]));

describe('initializers', () =>
  meanings([
    ['', 'int m[][2] = { 1, 2, 3 }; return sizeof m * 100 + m[1][0] * 10 + m[1][one];', 1630],
    ['', 'int a[] = { [4] = 1, 2, [0] = 3 }; return sizeof a * 100 + a[5] * 10 + a[0] + a[one];', 2423],
    [
      'struct S { int a, b; };',
      'struct S s[2] = { [0].a = 1, [0] = { .b = 2 }, 3 }; return s[0].a * 100 + s[0].b * 10 + s[1].a;',
      23,
    ],
    [
      'struct S { int a; union { int b; char c; }; int d; };',
      'struct S s = { .b = 1, 2 }; return s.b * 10 + s.d;',
      12,
    ],
    [
      'struct P { int x, y; }; struct Q { struct P p; int z; };',
      'struct P p = { 1, 2 }; struct Q q = { p, 3 }; return q.p.y * 10 + q.z;',
      23,
    ],
    ['', 'char s[4] = "ab", t[2] = { "xy" }; return s[1] + s[3] + t[one];', 219],
    ['', 'int4 v[2] = { 1, { 2, (int2)(3, 4), 5 } }; return v[0].w * 10 + v[1].z;', 14],
    ['constant int T[] = { 1, 2, 3 }; constant int *constant P = &T[1] + 1;', 'return *P;', 3],
    ['constant char *constant NAMES[] = { "a", "bc" };', 'return NAMES[one][1];', 99],
    ['constant float4 V = (float4)(1, 2, 3, 4).wzyx * 2, W[] = { V + 1 };', 'return W[one - 1].x;', 9],
    ['constant float F = as_float(0x40400000);', 'return F;', 3],
    ['int count(void) { static int n = 5; return n++; }', 'count(); return count();', 6],
    ['', 'return (int[]){ 4, 5 }[one] + (struct { int a; }){ one }.a;', 6],
  ]));

describe('vectors', () =>
  meanings([
    ['', 'int4 v = (int4)(1, 2, 3, 4); v.wx = v.xw; v.hi.x += 5; return v.x * 100 + v.z * 10 + v.w;', 481],
    ['', 'int4 v = true; return v.x + ((int4)(0, 1, 2, 3) > one).z + (!v).y;', -2],
    ['', 'return ((int2)(-1, 1) ? 10 : 20).x + ((int2)(-1, 1) ? 10 : 20).y;', 30],
    ['', 'return ((char2)(1) << 9).x * 10 + ((long2)(1) << (int2)(one, 2)).y;', 24],
    ['', 'int4 v = 0; v[one] = 7; return v.y + v.wzyx[one + 1];', 14],
    ['', 'return ((float2)(0, 2) && (float2)(1)).y;', -1],
  ]));

describe('functions and control', () =>
  meanings([
    [
      '__attribute__((overloadable)) int g(int x) { return 1; } __attribute__((overloadable)) int g(float x) { return 2; }',
      "return g('a') * 100 + g((char)1) * 10 + g(1.0f);",
      112,
    ],
    ['int min(int a, int b, int c) { return min(min(a, b), c); }', 'return min(3, 2, 4);', 2],
    ['float length(float x) { return 7; }', 'return length(1.0f) + length((float2)(3, 4));', 12],
    ['typedef int T;', 'T n = 1; { int T = 2; n += T * n; } return n;', 3],
    ['', 'int n = 0; switch (one) { case 0: do { n += 10; case 1: n++; } while (n < 5); } return n;', 12],
    ['', 'int n = 0; again: if (++n < 3) goto again; return n;', 3],
  ]));

describe('DEV-16: blocks', () =>
  meanings([
    ['', 'int n = one; int (^b)(void) = ^{ return n; }; n = 2; return b();', 1],
    [
      'struct S { int a; };',
      'struct S s = { one }; int (^b)(void) = ^{ return s.a; }; s.a = 2; return b();',
      1,
    ],
    ['global int n = 1;', 'int (^b)(void) = ^{ return n; }; n = 2; return b();', 2],
    ['', 'int n = 4 * one; return ^(int a) { return ^{ return a * n; }(); }(3);', 12],
    ['int (^twice)(int) = ^int(int x) { return 2 * x; };', 'return ^{ return twice(one); }();', 2],
  ]));

test('DEV-16: an array is captured as a pointer', () => {
  const out = new Int32Array(1);
  runKernel(
    'kernel void k(global int *out) { int a[1] = { 1 }; int (^b)(void) = ^{ return a[0]; }; a[0] = 2; *out = b(); }',
    [out],
  );
  expect(out[0]).toBe(2);
});
