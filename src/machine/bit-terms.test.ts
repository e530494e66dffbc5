import fc from 'fast-check';
import { expect, test } from 'vitest';
import { errorsIn, runBody } from './testing/errors.ts';
import { runKernel } from './testing/run-kernel.ts';

const kindsIn = (body: string) => runBody(body).findings.map(({ kind }) => kind);
const UNDEFINED = ['uninitialized-read'];

test.each([
  ['x & #', '0', '1'],
  ['# * x', '0', '2'],
  ['(x | #) + 1', '~0', '1'],
  ['((x & ~#) | 5) - 5', '0xffffffff', '0xffff'],
  ['x & (data[gid] + #)', '0', '1'],
  ['x * (gid > #)', '99', '-1'],
  ['(long)x & (long)(data[gid] + #)', '0', '1'],
  ['((int2)x & (int2)(#, 1)).x', '0', '1'],
  ['x & #', 'data[gid]', '(x ^ x)'],
  ['x * #', '0', '0.0f'],
  ['((x & ~1) | 1) & #', '1', '2'],
  ['(uchar)(x << #)', '8', '7'],
  ['(uint)(x & 0xffff) >> #', '16', '15'],
  ['(x & #) >> 31', '0x7fffffff', '0x80000000'],
  ['(ushort)((x << #) * 3 + gid)', '16', '15'],
  ['as_uchar4(x & ~0xff00).#', 'y', 'z'],
  ['as_int((short2)(1, x)) & #', '0xffff', '0x10000'],
  ['as_int2(upsample(x, 1u)).#', 'x', 'y'],
  ['bitselect(x, 0, #) & 15', '15', '7'],
  ['rotate(x & 0xff, 8) & #', '0xff', '0x100'],
  ['convert_uchar2((int2)(x << #)).y', '8', '4'],
  ['as_uint(as_float(x & 0xff)) >> #', '8', '7'],
  ['(gid < #) | (x < 3)', '99', '4'],
  ['(uint)(x & ~0xff) % #', '256', '512'],
  ['(int)(float)(x & #) >> 16', '0', '0xff'],
  ['x * (data[gid] + #) + 1', '0', '1'],
  ['((int2)(data[gid] + #) * x).y', '0', '1'],
  ['x | #', '1', '0'],
  ['(fresh[gid] ^ ((fresh[#] ^ 5) & 0xff)) & 0xff', 'gid', 'gid + 8'],
  ['(x | 2) == #', '1', '3'],
  ['(x & 0xff) < #', '256', '255'],
  ['(x & 0xff) > #', '255', '254'],
  ['(x | 0x80000000) >= #', '0x80000000', '0x80000001'],
  ['(x & ~0xff) <= #', '0x7fffff00', '0'],
  ['(x | INT_MIN) < #', '0', '-1'],
  ['!(x | #)', '4', '0'],
  ['(x | #) ? 1 : 2', '4', '0'],
])('OPEN-10: only the undefined bits that are left count in %s', (expression, hides, shows) => {
  const errors = (mask: string) =>
    errorsIn(`int x = fresh[gid]; if ((${expression.replace('#', mask)}) != 0) data[gid] = 1;`);
  expect(errors(hides)).toEqual([]);
  expect(errors(shows)).toEqual(['OPEN-10 1']);
});

const WORDS = {
  'a variable': ['uint w;', 'w'],
  'a private array': ['uint a[2];', 'a[gid & 1]'],
  'local memory': ['', 'tile[lid]'],
  'a buffer': ['', 'fresh[gid]'],
};

test.each([
  [32, '@ &= ~(1u << i); @ |= (gid >> i & 1) << i;'],
  [32, 'if (gid >> i & 1) @ |= 1u << i; else @ &= ~(1u << i);'],
  [32, '@ ^= (-(gid >> i & 1) ^ @) & (1u << i);'],
  [4, '@ = (@ & ~(0xffu << 8 * i)) | gid << 8 * i;'],
  [4, '@ = (@ << 8) + gid;'],
  [8, '@ = (uint)@ >> 4 | i << 28;'],
])('OPEN-10: a word is defined after %i steps of %s', (steps, step) => {
  for (const [declaration, word] of Object.values(WORDS)) {
    const body = (count: number) =>
      `${declaration} for (int i = 0; i < ${count}; i++) { ${step} } data[gid] = @ + 1;`.replaceAll(
        '@',
        word,
      );
    expect(kindsIn(body(steps)), word).toEqual([]);
    expect(kindsIn(body(steps - 1)), word).toEqual(UNDEFINED);
  }
});

test.each([
  [
    'union { uint w; uchar b[4]; } u; u.b[0] = 1; u.b[1] = 2; data[gid] = (u.w & #) + 1;',
    '0xffff',
    '0x1ffff',
  ],
  ['((local char *)tile)[4 * lid] = 1; int w = tile[lid]; data[gid] = (#)w + 1;', 'char', 'short'],
  ['char c = fresh[gid] & #; int wide = c; data[gid] = (wide >> 8) + 1;', '0x7f', '0x80'],
  [
    `struct __attribute__((aligned(8))) { char c; int i; } s, t; s.c = 1; s.i = 2;
     *(global int2 *)&fresh[2 * gid] = *(int2 *)&s; *(int2 *)&t = *(global int2 *)&fresh[2 * gid];
     data[gid] = ((char *)&t)[#] + t.i;`,
    '0',
    '1',
  ],
  [
    'int x = work_group_broadcast(fresh[gid] & 0xf0, 1); barrier(1); if (x & #) data[gid] = 1;',
    '0xf',
    '0x10',
  ],
  [
    `local int4 wide[2]; fresh[gid] &= 0xff; barrier(CLK_GLOBAL_MEM_FENCE);
     event_t e = async_work_group_copy(wide, (global int4 *)fresh, 2, 0); wait_group_events(1, &e);
     if (((local int *)wide)[lid] >> #) data[gid] = 1;`,
    '8',
    '7',
  ],
  ...['tile', 'fresh'].map((word) => [
    `if (lid & 1) atomic_or(${word}, 1 << lid); else atomic_and(${word}, ~(1 << lid));
     barrier(3); if ((*${word} & #) == 0xaa) data[gid] = 1;`,
    '0xff',
    '0x1ff',
  ]),
])('OPEN-10: undefined bits keep their places in %s', (body, defined, undefinedToo) => {
  expect(kindsIn(body.replace('#', defined))).toEqual([]);
  expect(kindsIn(body.replace('#', undefinedToo))).toEqual(UNDEFINED);
});

test('OPEN-10: one defined bit that is set decides a branch', () => {
  expect(kindsIn('uint w; w |= 1 << lid; if (w) data[gid] = 1;')).toEqual([]);
  expect(kindsIn('uint w; w &= ~(1 << lid); if (w) data[gid] = 1;')).toEqual(UNDEFINED);
});

test.each([
  ['work_group_scan_inclusive_add', 5],
  ['work_group_scan_exclusive_max', 6],
  ['sub_group_scan_exclusive_add', 6],
])('OPEN-10: %s is defined as far as its operands are', (scan, count) => {
  const body = (used: number) =>
    `int x; if (lid < 5) x = lid; int sum = ${scan}(x); if (lid < ${used}) data[gid] = sum;`;
  expect(errorsIn(body(count))).toEqual([]);
  expect(errorsIn(body(count + 1))).toEqual(['OPEN-10 1']);
});

test('OPEN-10: a bit that was computed from an undefined one may not be stored', () => {
  for (const body of [
    'data[gid] = (fresh[gid] + 1) & 0xff;',
    'data[gid] = ~fresh[gid];',
    'atomic_or(fresh, 1 << gid);',
  ])
    expect(kindsIn(body), body).toEqual(UNDEFINED);
});

test('no bit is taken for defined if it depends on an undefined one', () => {
  const TYPES = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong'];
  const { term } = fc.letrec((tie) => ({
    term: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('x', 'y', '3', '8', '0xff', '0xf0f0', '-256', 'x', 'y'),
      fc
        .tuple(tie('term'), fc.constantFrom(...'& | ^ << >> + - * < <= > >= == !='.split(' ')), tie('term'))
        .map((parts) => `(${parts.join(' ')})`),
      fc
        .tuple(fc.constantFrom('~', ...TYPES.map((type) => `(${type})`)), tie('term'))
        .map((parts) => parts.join('')),
    ),
  }));
  const FILLINGS = Int32Array.from({ length: 32 }, (_, i) => (i < 2 ? -i : Math.imul(i * i, 0x9e37_79b9)));
  const property = fc.property(term, fc.integer(), fc.integer(), (expression, holes, bits) => {
    // Each bit of the result is used on a line of its own, so each undefined bit has a finding.
    const uses = Array.from({ length: 32 }, (_, i) => `if (gid == 0 && r >> ${i} & 1) out[32] = 1;`).join(
      '\n',
    );
    const source = `kernel void k(global int *fill, global uint *out) { int gid = get_global_id(0); \
      int x = fill[gid] & ${holes & (holes >> 3)} | ${bits & ~holes}, y = fill[31 - gid] & 0x180 | 5; uint r = ${expression}; out[gid] = r; ${uses} }`;
    const results = new Uint32Array(33);
    runKernel(source, [FILLINGS, results], { global: 32 });
    const varying = results.subarray(0, 32).reduce((all, each) => all | (each ^ results[0]), 0);
    const { faults } = runKernel(source.replace('out[gid] = r;', ''), [128, results]);
    const reported = faults.reduce((all, { location }) => all | (1 << (location.line - 1)), 0);
    expect(varying & ~reported).toBe(0);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
