import { expect, test } from 'vitest';
import { errorsIn, runBody } from './testing/errors.ts';
import { runKernel } from './testing/run-kernel.ts';

const declarations = `typedef struct { int a[4]; int grid[2][2]; struct { int x, y; } at[2]; int tail[1]; } S;
  void clear(int *p, int count) { while (count--) *p++ = 0; }
  int *last(int *p, int count) { return p + count - 1; }`;
const errors = (body: string) =>
  errorsIn(`if (gid) return; S own = { 0 }; global S *s = (global S *)data; int n = data[63]; ${body}`, {
    declarations,
  });

test.each([
  ['own.a[#] = 1;', 3, 4],
  ['own.a[n + #]++;', 3, 4],
  ['data[60] = s->a[n + #];', 3, 4],
  ['*(s[1].a + n + #) = 1;', 0, -1],
  ['s->grid[n + #][1] = 1;', 1, 2],
  ['s->at[n + #].x = 1;', 1, 2],
  ['own.at[0] = s->at[n + #];', 1, 2],
  ['atomic_inc(&s->a[n + #]);', 3, 4],
  ['atomic_inc(&s->at[n + #].x);', 1, 2],
  ['S two[2]; two[0].tail[n + #] = 1;', 0, 1],
  ['int *p = own.a; p[n + #] = 1;', 3, 4],
  ['global int *p = &s[1].a[2]; p += #; data[60] = *p;', -2, -3],
  ['int rows[3][4] = { 0 }; data[60] = rows[n + 1][#];', 3, 4],
  ['local int cube[2][2][2]; cube[1][n + #][1] = 1;', 0, -1],
  ['global int (*rows)[4] = (global int (*)[4])data; atomic_inc(&rows[1][n + #]);', 3, 4],
  ['clear(s->a, #);', 4, 5],
  ['clear(own.grid[0], #);', 4, 5],
  ['clear(&s[1].grid[0][0], #);', 4, 5],
  ['int *p = n ? own.tail : own.a; clear(p, #);', 4, 5],
  ['int *p = own.a; for (int i = 0; i < 2; i++, p = data) p[i ? 9 : #] = 1;', 3, 4],
  ['volatile global int *p = s->a; atomic_inc(p + #);', 3, 4],
  ['*last(own.a, #) = 1;', 4, 5],
  ['struct { int *p; } span = { own.a }, copy = span; copy.p[#] = 1;', 3, 4],
  ['global int *all[2] = { s[1].a + 1, s->grid[0] }; all[n][#] = all[n + 1][3];', -1, -2],
  ['int *all[2]; all[n] = own.a; all[n][#] = 1; all[n] = (int *)&own; all[n][9] = 1;', 3, 4],
])(
  'an index, or a pointer that is kept or passed, must stay in its member or row: %s',
  (body, inside, outside) => {
    expect(errors(body.replace('#', `${inside}`))).toEqual([]);
    expect(errors(body.replace('#', `${outside}`))).toEqual(['out-of-bounds 1']);
  },
);

test('an overrun names the member', () => {
  const [{ message }] = runBody('S s; s.a[gid] = 1;', { declarations }).findings;
  expect(message).toBe("work-item 4 of 'k' uses element 4 of the member 'a', which has 4 elements");
});

test.each([
  's->tail[n + 9] = 1;',
  '((global char *)s->a)[n + 20] = 1;',
  '((global int *)&s->a)[n + 5] = 1;',
  'for (global int *p = s->a; p < &s->a[4]; p++) *p = 1;',
  'clear((int *)&own, 13); clear((int *)own.a, 13); clear((global int *)s->a, 13);',
  'int *p = own.a; ((char *)p)[20] = 1; void *raw = p; clear(raw, 13);',
  'clear(&own.at[0].x, 4); clear(s->tail, 9);',
  'int rows[3][4]; rows[0][n + 11] = 1; (&rows[1][0])[n + 7] = 1; clear(rows[1], 8); vstore8(1, 0, &rows[1][0]);',
  'vstore8(vload8(0, own.a), 0, s->a);',
  'struct { int v[2]; } rows[3]; clear(rows[0].v, 6);',
  'data[60] = &s->at[2].x - &s->at[0].x;',
])('a member does not bound %s', (body) => {
  expect(errors(body)).toEqual([]);
});

test.each([
  ['*(global int *)((global char *)data + n + #) = 1;', 4, 2],
  ['data[60] = ((global float4 *)(data + n + #))->y;', 4, 1],
  ['char bytes[16] __attribute__((aligned(4))) = { 0 }; data[60] = *(int *)(bytes + #);', 8, 7],
  ['local long wide[4]; local void *raw = (local int *)wide + #; local long *p = raw; p[n] = 1;', 2, 1],

  ['*(global short *)((size_t)data + #) = 1;', 2, 1],
  ['((global S *)((global char *)data + #))->a[n] = 1;', 4, 3],
  ['atomic_inc((global int *)((global char *)data + n + #));', 4, 2],
  ['vstore4(1, 0, (global int *)((global char *)data + #));', 4, 2],
  ['data[60] = vload2(1, (global short *)((global char *)data + n + #)).x;', 2, 1],
  ['data[60] = vloada_half4(1, (global half *)data + #).x;', 4, 2],
  ['fract(1.5f, (global float *)((global char *)data + #));', 4, 1],
])('a pointer must be aligned: %s', (body, aligned, misaligned) => {
  expect(errors(body.replace('#', `${aligned}`))).toEqual([]);
  expect(errors(body.replace('#', `${misaligned}`))).toEqual(['out-of-bounds 1']);
});

test.each([
  'local int4 *p = (local int4 *)tile; if ((size_t)p % 16 == 0) *p = 1;',
  'vstore4(vload4(0, data + 1), 0, data + 9); *(global int4 *)data = 1;',
  'global int4 *p = (global int4 *)(data + 1); if ((size_t)p % 16 == 0) *p = 1;',
  'typedef int4 __attribute__((aligned(4))) loose; *(global int4 *)data = *(global loose *)(data + 5);',
  `typedef struct __attribute__((packed)) { char c; int i, a[2]; struct { int x; } in; char end; } P;
   *(global int *)((global char *)data + 128) = 1;
   global P *p = (global P *)((global char *)data + 2); p->i = p->a[n] + p->in.x; p[1] = *p; *&p->i = 1;`,
])('alignment is no fault in %s', (body) => {
  expect(errors(body)).toEqual([]);
});

test('a compound literal that has ended is called one', () => {
  const [{ message }] = runBody('int *p; { p = (int[]){ 1, 2 }; } data[gid] = p[lid & 1];').findings;
  expect(message).toContain('reads a compound literal after the block');
});

test('a variable that another compiler may misalign gets a note, which hides no error', () => {
  for (const [body, enough, less] of [
    ['uchar bytes[16] __attribute__((aligned(#))); ((uint *)bytes)[n] = 1;', '4', '2'],
    ['local # row[8]; local float4 *p = n ? 0 : (local float4 *)row; p[1] = 1;', 'int4', 'float'],
  ]) {
    expect(errors(body.replace('#', enough))).toEqual([]);
    expect(errors(body.replace('#', less))).toEqual(['portability 1']);
  }
  const body = 'for (int i = 0; i < 2 && !lid; i++) *(local int4 *)(tile + i) = 1;';
  const [{ kind, severity, message, fix }, error] = runBody(body).findings;
  expect([kind, severity, error.kind, error.severity]).toEqual([
    'portability',
    'note',
    'out-of-bounds',
    'error',
  ]);
  expect(message).toContain("needs a multiple of 16 bytes, and 'tile' need not start at one");
  expect(fix).toContain('aligned(16)');
});

test('a private variable ends with its function', () => {
  const declarations = `
    int *own(int v) { int a[2] = { v, v }; return a; }
    void leak(int **out) { int x = 1; *out = &x; }
    int *second(int *p) { int y = 1, *q = &y; return p + *q; }
    typedef struct { int a[2]; } Pair;
    Pair pair(Pair p, int i) { p.a[i & 1] = 2; return p; }`;
  for (const body of ['data[gid] = own(gid)[gid & 1];', 'int *p; leak(&p); *p = 2;'])
    expect(errorsIn(body, { declarations }), body).toEqual(['use-after-release 1']);
  for (const body of [
    'int a[2] = { 1, 2 }; for (int i = 0; i < 2; i++) data[gid] += *second(a);',
    'Pair p = { 0 }; data[gid] = pair(pair(p, gid), 1).a[gid & 1];',
    'int *p = own(1); if (gid > 99) *p = 1;',
  ])
    expect(errorsIn(body, { declarations }), body).toEqual([]);
});

test.each([
  ['int x = 1, *p = pick(&x, gid == #); data[gid] = *p;', 99, 3],
  ['int x = 1, *all[2] = { &x, &x }; all[gid & 1] = pick(&x, 1); data[gid] = *all[(gid + #) & 1];', 1, 0],
  ['int x = 1, *p = &x; if (gid == #) { p = (int[]){ 2, 3 }; p[lid & 1] = 3; } data[gid] = *p;', 99, 3],
  ['int *p = 0; for (int i = 0; i < #; i++) { int *q = &(int){ i }; if (p) data[gid] = *p; p = q; }', 1, 2],
  ['int *all[2]; for (int i = 0; i < #; i++) { int y = i; all[i] = &y; data[gid] = *all[i / 2]; }', 1, 2],
  [
    'int *all[2], *p = 0; for (int i = 0; i < #; i++) { int y = i; all[i] = i ? p : &y; data[gid] = *all[i]; p = &y; }',
    1,
    2,
  ],
  ['int x = 1, *p = &x; if (gid == #) { int y = 2; p = &y; *p = 3; } data[gid] = *p;', 99, 3],
  [
    'int x = 1, *p = &x; for (int i = 0; i < #; i++) { int y = i; data[gid] += *p; p = &y; data[gid] += *p; }',
    1,
    2,
  ],
  [
    'int *p = 0; for (int i = 0; i < #; i++) { int a[2] = { i, i }; if (p) data[gid] = p[gid & 1]; p = a; }',
    1,
    2,
  ],
])(
  'a pointer must not outlive its variable, wherever it leads as the kernel runs: %s',
  (body, alive, ended) => {
    const declarations = 'int *pick(int *given, int own) { int y = 2; return own ? &y : given; }';
    expect(errorsIn(body.replace('#', `${alive}`), { declarations })).toEqual([]);
    expect(errorsIn(body.replace('#', `${ended}`), { declarations })).toEqual(['use-after-release 1']);
  },
);

test.each([
  'for (int i = 0; i < 3; i++) { int a[2] = { 1 }, b[2], *p = a, *q = b; for (int k = 0; k < 3; k++) { q[0] = p[0]; int *t = p; p = q; q = t; } data[gid] = *p; }',
  'int *p; for (int i = 0; i < 3; i++) { int x = i, y = 1; p = gid & 1 ? &x : &y; barrier(1); data[gid] = *p; }',
  'int x = 1, *all[2] = { &x, &x }; for (int i = 0; i < 3; i++) { int y = i; all[lid & 1] = &y; barrier(1); data[gid] = *all[0] + *all[1]; }',
  'int *p = (int[]){ 1, 2 }; for (int i = 0; i < 3; i++) { int *q = (int[]){ i, p[i & 1] }; { data[gid] = q[lid & 1]; } }',
  '{ int n = 0, *p = 0; again:; int x = n; if (p) data[gid] = *p; p = &x; if (++n < 3) goto again; }',
])('a variable is alive in %s', (body) => {
  expect(errorsIn(body)).toEqual([]);
});

test('an index that leaves its row in one group of many is seen', () => {
  const source = (last: number) => `kernel void k(global int *out) {
    local int rows[3][4]; int lid = get_local_id(0);
    rows[1][lid] = rows[2][lid] = 1; barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = rows[1][lid + (get_group_id(0) == ${last})]; }`;
  const errors = (last: number) => runKernel(source(last), [2 ** 18], { global: 2 ** 16, local: 4 }).errors;
  expect([errors(2 ** 14), errors(2 ** 14 - 1)]).toEqual([[], ['out-of-bounds 4']]);
});
