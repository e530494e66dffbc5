import { expect, test } from 'vitest';
import { errorsIn, runBody } from './testing/errors.ts';
import { runKernel } from './testing/run-kernel.ts';

const messages = (body: string, options = {}) =>
  runBody(body, options).findings.map(({ message }) => message);

test('an access outside its object is reported and does no harm', () => {
  expect(messages('data[gid + 57] = 1;')).toEqual([
    "work-item 7 of 'k' writes element 64 of 'data', which has 64 elements",
  ]);
  expect(errorsIn('data[gid + 56] = 1;')).toEqual([]);
  expect(errorsIn('tile[lid - 1] = 1;')).toEqual(['out-of-bounds 1']);
  expect(errorsIn('if (!gid) vstore4(1, 0, data + 61);')).toEqual(['out-of-bounds 1']);
  const { data, errors } = runBody(
    'int a[2] = { 1, 2 }, b[2] = { 3, 4 }; a[2 + gid] = 9; data[gid] = b[0] + b[1];',
  );
  expect([data[0], errors]).toEqual([7, ['out-of-bounds 1']]);
});

test('a fault counts in the elements that the object was declared with', () => {
  expect(messages('struct { int a, b; } pairs[2]; pairs[gid].b = 1;')[0]).toContain(
    "element 2 of 'pairs', which has 2 elements",
  );
  expect(messages('local int rows[2][4]; rows[lid][3] = 1;')[0]).toContain(
    "[2][3] of local 'rows', which has 2 by 4 elements",
  );
});

test('a stored pointer cannot overrun into a neighbour', () => {
  const body = 'struct { global int *p; } s = { data + (fresh - data) };\nif (!gid) *s.p = 1;';
  expect(messages(body)[0]).toMatch(/writes element \d+ of 'data', which has 64 elements/);
  expect(messages('if (!gid) *(global int *)0 = 1;')).toEqual([
    "work-item 0 of 'k' writes through a null pointer",
  ]);
});

test('BUF-1: kernels obey CL_MEM_READ_ONLY and CL_MEM_WRITE_ONLY', () => {
  const errors = (body: string, access: string) =>
    runKernel(`kernel void k(global int *p) { ${body} }`, [{ data: new Int32Array(2), access }]).findings.map(
      ({ rule }) => rule,
    );
  expect(errors('p[0] = 1;', 'read-only')).toEqual(['BUF-1']);
  expect(errors('if (p[0]) p[1] = 1;', 'read-only')).toEqual([]);
  expect(errors('p[0] += 1;', 'write-only')).toEqual(['BUF-1']);
  expect(errors('atomic_inc(p);', 'write-only')).toEqual(['BUF-1']);
  expect(errors('p[0] = 1;', 'write-only')).toEqual([]);
});

test('OPEN-10: an undefined value is reported where it is used', () => {
  for (const use of [
    'if (x) data[gid] = 1;',
    'printf("%d", x);',
    'data[gid] = x + 1;',
    'atomic_add(data, x);',
    'data[gid] = tile[x & 1];',
  ]) {
    expect(errorsIn(`tile[lid] = 0; barrier(1); int x = fresh[gid];\n${use}`)).toEqual(['OPEN-10 1 2']);
    expect(errorsIn(`tile[lid] = 0; barrier(1); int x;\n${use}`)).toEqual(['OPEN-10 1 2']);
  }
  expect(messages('int sum;\nfor (int i = 0; i < 4; i++) sum += i;\ndata[gid] = sum;')).toEqual([
    "work-item 0 of 'k' stores a result computed from 'sum', which was never given a value",
  ]);
});

test('OPEN-10: copying or dropping an undefined value is no use of it', () => {
  const clean = [
    'data[gid] = fresh[gid];',
    'tile[lid] = fresh[gid]; barrier(1); data[gid] = tile[7 - lid];',
    'int guess = fresh[gid] * 2; data[gid] = gid > 99 ? guess : 0;',
    'int4 v; v.xy = 1; v *= 2; data[gid] = v.y;',
    'struct { char c; int a, b; } s, t; s.a = 1; t = s; data[gid] = t.a + 1;',
    'int x; if (gid & 1) x = 1; if (gid & 1) data[gid] = x + 1;',
    'int sums[2] = { 0 }; for (int i = 0; i < 2; i++) sums[i] += i ? fresh[gid] : 1; data[gid] = sums[0];',
    'if (lid < 5) tile[lid] = 1; barrier(1); int left = lid ? tile[lid - 1] : 0; barrier(1); tile[lid] += left; if (lid < 5) data[gid] = tile[lid];',
    'int a[2]; if (gid & 1) data[gid] = a[gid & 1]; else for (int i = 0; i < 2; i++) a[i]++;',
    'fresh[gid] = 1; data[gid] = fresh[gid] + 1;',
    'int x; if (lid == 2) x = 1; data[gid] = work_group_broadcast(x, 2) + 1;',
    'data[gid] = select(fresh[gid], 1, gid + 1) + 1;',
  ];
  for (const body of clean) expect(errorsIn(body), body).toEqual([]);
});

test.each([
  ['float sums[4];', 'for (int i = 0; i < 4; i++) sums[i] += i;', 'data[gid] = sums[gid & 3];'],
  [
    'int x;',
    'tile[lid] = x + 1; barrier(1);',
    'int y = tile[7 - lid]; barrier(1); tile[lid] = 2 * y; if (tile[lid]) data[gid] = 1;',
  ],
  [
    'barrier(1);',
    'tile[lid]++; barrier(1);',
    'event_t e = async_work_group_copy(data, tile, 8, 0); wait_group_events(1, &e);',
  ],
])(
  'OPEN-10: a result that rested in local or private memory is reported where it was stored: %s %s',
  (...lines) => {
    const { findings } = runBody(lines.join('\n'));
    expect(findings.map(({ kind, locations }) => `${kind} ${locations[0].line}`)).toEqual([
      'uninitialized-read 2',
    ]);
  },
);

test('a copy stays undefined, in every address space and lane by lane', () => {
  expect(errorsIn('data[gid] = fresh[gid];\nif (data[gid]) tile[lid] = 1;')).toEqual(['OPEN-10 2']);
  expect(errorsIn('int a[2]; a[gid & 1] = 1;\nif (a[1]) data[gid] = 1;')).toEqual(['OPEN-10 2']);
  const lanes = (space: string, array: string, lane: string) =>
    `local int2 pair; if (gid) return; int2 v; v.x = 1; ${space} int2 *p = (${space} int2 *)${array}; *p = v; v = *p; if (v.${lane}) data[9] = 1;`;
  for (const [space, array] of [
    ['global', 'data'],
    ['local', '&pair'],
  ]) {
    expect(errorsIn(lanes(space, array, 'x'))).toEqual([]);
    expect(errorsIn(lanes(space, array, 'y'))).toHaveLength(1);
  }
});

test('WG-6: local memory starts undefined in every group', () => {
  expect(errorsIn('atomic_inc(&tile[lid]);')).toEqual(['WG-6 1']);
  expect(errorsIn('atomic_xchg(&tile[lid], 0); atomic_inc(&tile[lid]);')).toEqual([]);
  expect(errorsIn('if (group == 0) tile[lid] = 1;\ndata[gid] = tile[lid] + 1;', { groups: 2 })).toEqual([
    'WG-6 2',
  ]);
  expect(runBody('data[gid] = tile[lid];').data[0]).toBe(0xcdcdcdcd | 0);
});

test('a work-item that reads back its own write has touched the bytes in both ways', () => {
  const { touches } = runBody('data[gid] = 1; tile[lid] = data[gid];');
  expect(touches.map(({ kind, ranges }) => `${kind} ${ranges}`)).toEqual(['read 0,32', 'write 0,32']);
});

test('touched ranges are exact across the pages of a large buffer', () => {
  const source =
    'kernel void k(global char *p) { int i = get_global_id(0); if (i % 1000 != 999 && i != 15) p[i] = 1; }';
  const [{ ranges }] = runKernel(source, [9000], { global: 3072, local: 64 }).touches;
  expect(ranges).toEqual([0, 15, 16, 999, 1000, 1999, 2000, 2999, 3000, 3072]);
});

test('a launch reports exactly the bytes that it touched, and a line that did', () => {
  const body = `
    if (gid > 99) data[0] = 1;
    if (gid < 2) data[3 * gid + 1] = ((global char *)fresh)[gid + 5];
    atomic_fetch_add(flags + 2, 1);`;
  const touches = runBody(body).touches.map(
    (touch) => `${touch.allocation.owner.name} ${touch.kind} ${touch.ranges} ${touch.location.line}`,
  );
  expect(touches).toEqual(['data write 4,8,16,20 2', 'flags atomic-write 8,12 3', 'fresh read 5,7 2']);
});

test.each(['global', 'local', 'private'])(
  'a generic pointer may be cast to %s only if it points there',
  (space) => {
    const pointers = { global: 'data', local: 'tile + 8', private: '&own', none: 'gid > 99 ? data : 0' };
    for (const [points, pointer] of Object.entries(pointers))
      expect(errorsIn(`int own, *p = ${pointer}; data[gid] = (${space} int *)p != 0;`), points).toEqual(
        [space, 'none'].includes(points) ? [] : ['api-error 1'],
      );
  },
);

test('a broadcast may not name a work-item past the end of a row', () => {
  expect(errorsIn('work_group_broadcast(gid, get_local_size(0) - 1, 0);')).toEqual([]);
  expect(errorsIn('work_group_broadcast(gid, get_local_size(0), 0);')).toContain('api-error 1');
});

test.each([
  ['atomic_int own; atomic_int *p = flags; if (#) p = &own; atomic_store(p, 1);', '0', 'gid'],
  ['atomic_work_item_fence(#, memory_order_acquire, memory_scope_device);', 'CLK_GLOBAL_MEM_FENCE', '0'],
  [
    'atomic_work_item_fence(#, memory_order_acq_rel, memory_scope_work_item);',
    'CLK_IMAGE_MEM_FENCE',
    'CLK_GLOBAL_MEM_FENCE',
  ],
  ['if (!gid) atomic_store_explicit(flags, 1, memory_order_relaxed, memory_scope_#);', 'device', 'work_item'],
  [
    'event_t e = async_work_group_strided_copy(tile, data, 8, #, 0); wait_group_events(1, &e);',
    '2',
    'data[0]',
  ],
])('a built-in may not be called as OpenCL C leaves undefined: %s', (body, defined, misused) => {
  expect(errorsIn(body.replace('#', defined))).toEqual([]);
  expect(errorsIn(body.replace('#', misused))).toEqual(['api-error 1']);
});
