// OpenCL C's constructs, each as conditions that a kernel evaluates. `z` is a zero that the compiler cannot see.

import { expect, test } from 'vitest';
import { runKernel } from './testing/run-kernel.ts';

function expectToHold(body: string, declarations = '') {
  const source = `
    #define CHECK(condition) (checked++, (condition) ? 0 : printf("line %d: %s\\n", __LINE__, #condition))
    ${declarations}
    kernel void test(global int *out, global int *scratch, int z) { int checked = 0; ${body}; *out = checked; }`;
  // A slice of one step makes every loop stop and resume on every iteration.
  for (const slice of [1, 100_000]) {
    const out = new Int32Array(1);
    const { printed, findings } = runKernel(source, [out, 1024, 0], { slice });
    expect(findings.map(({ message }) => message)).toEqual([]);
    expect(printed).toBe('');
    expect(out[0]).toBeGreaterThan(0);
  }
}

test('integers wrap at their own width', () =>
  expectToHold(`
    char c = 127 + z; c++; CHECK(c == -128);
    uchar u = z; u -= 1; CHECK(u == 255);
    short s = 0x7fff + z; s += 2; CHECK(s == -32767);
    CHECK((0xffffffffu + z) / 2 == 0x7fffffff);
    CHECK((-7 + z) / 2 == -3 && (-7 + z) % 2 == -1);
    CHECK((1 << (33 + z)) == 2 && (1L << (33 + z)) == 8589934592L);
    CHECK(((-8 + z) >> 1) == -4 && ((0x80000000u + z) >> 31) == 1);
    CHECK((ulong)(-1 + z) == 0xffffffffffffffffUL && (ulong)(uint)(-1 + z) == 0xffffffffUL);
    CHECK(((uchar2)(200 + z) + (uchar2)(100)).x == 44 && ((char2)(1 + z) << (char2)(15)).y == -128)`));

test('dividing by zero and converting out of range do not trap', () =>
  expectToHold(`
    scratch[0] = 5 / z + 5 % z + (INT_MIN + z) / (z - 1) + (INT_MIN + z) % (z - 1);
    scratch[1] = 5UL / z + (LONG_MIN + z) / (z - 1);
    CHECK((int)(1e30f + z) == INT_MAX && (uint)(-5.0f + z) == 0 && (long)(NAN + z) == 0)`));

test('floats round once, in their own precision', () =>
  expectToHold(`
    CHECK(16777216.0f + z + 1.0f == 16777216.0f && 16777216.0 + z + 1.0 == 16777217.0);
    CHECK((float)(0x1000001000000001L + z) == 0x1.000002p60f);
    CHECK(signbit(-(float)z) && NAN + z != NAN + z)`));

test('a computed NaN is the same on every engine, and a copied one keeps its bits', () =>
  expectToHold(`
    global float *floats = (global float *)scratch;
    floats[0] = (float)z / z; CHECK(scratch[0] == 0x7fc00000);
    CHECK(as_long(sqrt(-1.0 - z)) == 0x7ff8000000000000L);
    scratch[1] = 0xffc01234; float kept = floats[1]; floats[2] = kept; CHECK(scratch[2] == 0xffc01234)`));

test('swizzles read all their lanes before writing any', () =>
  expectToHold(`
    int4 v = (int4)(1, 2, 3, 4) + z;
    v = v.wzyx; CHECK(all(v == (int4)(4, 3, 2, 1)));
    v.xy = v.yx; CHECK(all(v == (int4)(3, 4, 2, 1)));
    v.odd += v.even; CHECK(all(v == (int4)(3, 7, 2, 3)));
    v = v + v.x; CHECK(all(v == (int4)(6, 10, 5, 6)));
    global int4 *p = (global int4 *)scratch; *p = v; p->zx = p->xz; CHECK(all(*p == (int4)(5, 10, 6, 6)));
    CHECK(all((v > 5 ? v : -v) == (int4)(6, 10, -5, 6)) && all((v.lo < 7) == (int2)(-1, 0)));
    float3 f = (float3)(1, 2, 3) * (z + 2); CHECK(f.z == 6 && f.hi.x == 6)`));

test('as_type keeps the bytes', () =>
  expectToHold(`
    CHECK(all(as_char4(0x80ff0102 + z) == (char4)(2, 1, -1, -128)));
    CHECK(as_ulong((short4)(1 + z, -1, 2, 3)) == 0x00030002ffff0001UL);
    CHECK(as_double((uint2)(z, 0x3ff00000)) == 1.0 && as_float3((int4)(z, z, 0x40000000, 7)).z == 2.0f)`));

test('structs and unions are values', () =>
  expectToHold(
    `
    Shape a = { 'x', { 1, 2 }, 2.5 }, b = a;
    b.sides[1] += z + 5; CHECK(a.sides[1] == 2 && b.sides[1] == 7 && b.sides[8] == 0 && b.area == 2.5);
    CHECK(grown(a).sides[0] + grown(b).sides[1] == 9 && a.sides[0] == 1);
    CHECK((z ? a : b).sides[1] == 7);
    global Shape *p = (global Shape *)scratch; p[1] = b; p[0] = p[1]; CHECK(p->tag == 'x' && p->sides[1] == 7);
    union { float f; uchar b[4]; } u, w; u.f = 1 + z; w = u; CHECK(w.b[3] == 0x3f);
    struct __attribute__((packed)) { char c; int i; } q = { 1, 258 + z }; CHECK(q.i == 258 && sizeof q == 5)`,
    `typedef struct { char tag; int sides[9]; double area; } Shape;
     Shape grown(Shape s) { s.sides[0]++; return s; }`,
  ));

test('pointers are found again after being stored or cast', () =>
  expectToHold(
    `
    local int tile[4]; int own[4] = { 1, 2, 3, 4 }; tile[2] = 20; scratch[2] = 200;
    int *any[3] = { own, tile, scratch };
    int sum = 0; for (int i = z; i < 3; i++) sum += any[i][2]; CHECK(sum == 223);
    CHECK(to_private(any[0]) && to_local(any[1]) && to_global(any[2]) && !to_global(any[1]));
    CHECK(*(private int *)((size_t)own + 4 + z) == 2 && &own[3] - &own[z] == 3);
    struct { global int *p; } before = { scratch - 10 }, copied = before; CHECK(copied.p[12] == 200);
    CHECK(names[1 + z][2] == 'o' && *chosen == 8 && ++counter == 4)`,
    `constant char *constant names[] = { "one", "two" };
     global int counter = 3, pair[] = { 7, 8 }; global int *global chosen = pair + 1;`,
  ));

test('a struct carries its pointers from call to call', () =>
  expectToHold(
    `
    for (int i = 0; i < 16; i++) scratch[i] = i;
    Matrix whole = { scratch, 4 }, none = { 0 };
    CHECK(at(corner(whole, 1 + z), 1, 2) == 11 && !none.cells && (z ? none : whole).cells == scratch);
    union { global int *p; uint bits; } punned; punned.bits = (uint)(scratch + 3); CHECK(*punned.p == 3)`,
    `typedef struct { global int *cells; int stride; } Matrix;
     Matrix corner(Matrix m, int by) { m.cells += by * m.stride + by; return m; }
     int at(Matrix m, int row, int column) { return m.cells[row * m.stride + column]; }`,
  ));

test('switch falls through, and goto may enter a loop', () =>
  expectToHold(
    `
    CHECK(kind(z) == 11 && kind(1 + z) == 10 && kind(4 + z) == 4 && kind(9 + z) == -1 && kind(-1 + z) == -1);
    int n = 7 + z, copies = 0, rounds = (n + 3) / 4;
    switch (n % 4) { case 0: do { copies++; case 3: copies++; case 2: copies++; case 1: copies++; } while (--rounds); }
    CHECK(copies == 7);
    int i = z, path = 0;
    if (!z) goto second;
    first: path = path * 10 + 1;
    second: path = path * 10 + 2;
    if (++i < 3) goto first;
    CHECK(path == 21212);
    switch (1L << (40 + z)) { case 0: CHECK(0); case 1L << 40: CHECK(1); }
    int total = 0;
    for (int a = 0; a < 4; a++) for (int b = 0; ; b++) { if (b == 1) continue; if (b > a) break; total += a * b; }
    CHECK(total == 19)`,
    'int kind(int x) { int r = 0; switch (x) { case 0: r++; case 1: r += 10; break; case 2: case 3: case 4: return x; default: r--; } return r; }',
  ));

test('a block captures values when its literal is evaluated (DEV-16)', () =>
  expectToHold('int x = 1 + z; int (^add)(int) = ^(int y) { return x + y; }; x = 50; CHECK(add(2) == 3)'));

test('work-item functions describe offsets and a smaller last group', () => {
  const source = `kernel void ids() {
    if (get_global_linear_id() != 14) return;
    for (int d = 0; d < 4; d++)
      printf("%u/%u %u/%u/%u %u/%u;", get_global_id(d), get_global_size(d), get_local_id(d), get_local_size(d),
        get_enqueued_local_size(d), get_group_id(d), get_num_groups(d));
    printf("%u %u", get_work_dim(), get_local_linear_id());
  }`;
  expect(runKernel(source, [], { global: [5, 3], local: [3, 2], offset: [10, 20] }).printed).toBe(
    '14/5 1/2/3 1/2;22/3 0/1/2 1/2;0/1 0/1/1 0/1;0/1 0/1/1 0/1;2 1',
  );
});

test('printf formats as C does', () => {
  const print = (args: string) => runKernel(`kernel void k() { printf(${args}); }`).printed;
  expect(print('"%d|%5d|%-5d|%05d|%+.3d|%u|%hhd", -1, 42, 42, -42, 7, -1, 255')).toBe(
    '-1|   42|42   |-0042|+007|4294967295|-1',
  );
  expect(print('"%#x|%X|%#o|%ld|%c|%%", 255, 255, 8, LONG_MIN, 65')).toBe(
    '0xff|FF|010|-9223372036854775808|A|%',
  );
  expect(print('"%.0f|%.0f|%.2f|%8.3f|%f|%F", 0.5, 2.5, 0.125, -1.0f, 1e22, INFINITY')).toBe(
    '0|2|0.12|  -1.000|10000000000000000000000.000000|INF',
  );
  expect(print('"%e|%.1E|%g|%g|%g|%g|%#g", 1234.5, 9.96, 100000.0, 1e6, 0.0001, 0.0, 1.5')).toBe(
    '1.234500e+03|1.0E+01|100000|1e+06|0.0001|0|1.50000',
  );
  expect(print('"%a|%.1a", 10.0, 1.03125')).toBe('0x1.4p+3|0x1.0p+0');
  expect(print('"%.1v2hlf|%v4hhx|%5s|%.2s|é", (float2)(1, 2), (uchar4)(1, 10, 255, 0), "ab", "xyz"')).toBe(
    '1.0,2.0|1,a,ff,0|   ab|xy|é',
  );
});
