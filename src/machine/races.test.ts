import { expect, test } from 'vitest';
import { errorsIn, runBody } from './testing/errors.ts';
import { runKernel } from './testing/run-kernel.ts';

const LOCAL = 'barrier(CLK_LOCAL_MEM_FENCE);';
const GLOBAL = 'barrier(CLK_GLOBAL_MEM_FENCE);';
const BOTH = 'barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);';

test('WG-2, WG-3: a barrier orders only the memory that its flags name', () => {
  const neighbour = (array: string, barrier: string) => `
    tile[lid] = 0; ${BOTH} ${array}[lid] = lid;
    ${barrier}
    fresh[gid] = ${array}[(lid + 1) % 8];`;
  expect(errorsIn(neighbour('tile', ''))).toEqual(['RACE-1 1 3']);
  expect(errorsIn(neighbour('tile', LOCAL))).toEqual([]);
  expect(errorsIn(neighbour('tile', GLOBAL))).toEqual(['WG-3 1 2 3']);
  expect(errorsIn(neighbour('data', LOCAL))).toEqual(['WG-3 1 2 3']);
  expect(errorsIn(neighbour('data', GLOBAL))).toEqual([]);
  expect(errorsIn(neighbour('data', 'mem_fence(CLK_GLOBAL_MEM_FENCE);'))).toEqual(['RACE-1 1 3']);
});

test('a race is told in the names of the kernel', () => {
  const [finding] = runBody(`data[gid] = 1;\n${GLOBAL}\nif (gid == 8) fresh[0] = data[7];`, {
    groups: 2,
  }).findings;
  expect(finding.message).toBe(
    "work-item 8 of 'k' reads element 7 of 'data', and work-item 7, in another work-group, writes it on line 1, " +
      'and nothing orders the two: between work-groups no barrier does, and atomics and fences only with release, acquire and device scope',
  );
});

test('RACE-1: a write races with a read by any of many readers', () => {
  const shared = (barrier: string) => `fresh[gid] = data[0];\n${barrier}\nif (gid == 0) data[0] = 1;`;
  expect(errorsIn(shared(''))).toEqual(['RACE-1 1 3']);
  expect(errorsIn(shared(LOCAL))).toEqual(['WG-3 1 2 3']);
  expect(errorsIn(shared(GLOBAL))).toEqual([]);
  expect(errorsIn(shared(GLOBAL), { groups: 3 })).toEqual(['RACE-1 1 3']);
});

test('RACE-2: stores of the same value race, and repeats are counted', () => {
  expect(errorsIn('*(volatile global int *)data = 1;')).toEqual(['RACE-1 1']);
  expect(runBody('data[0] = 1;', { groups: 100 }).findings.map(({ count }) => count)).toEqual([799]);
});

test('RACE-2: a plain access races with an atomic write, but not a read with an atomic load', () => {
  expect(errorsIn('atomic_inc(data);\nfresh[gid] = data[0];')).toEqual(['RACE-1 1 2']);
  expect(errorsIn(`atomic_inc(data);\n${GLOBAL} fresh[gid] = data[0];`)).toEqual([]);
  expect(errorsIn(`atomic_inc(data);\n${GLOBAL} fresh[gid] = data[0];`, { groups: 2 })).toEqual([
    'RACE-1 1 2',
  ]);
  expect(errorsIn('fresh[gid] = atomic_load(flags) + *(global int *)flags;')).toEqual([]);
});

test('neighbouring bytes, shorts, members and lanes are separate locations', () => {
  expect(errorsIn('((global char *)data)[gid] = 1; ((local short *)tile)[lid] = 1;', { groups: 2 })).toEqual(
    [],
  );
  expect(
    errorsIn('global int2 *p = (global int2 *)data; if (gid == 0) p->x = 1; if (gid == 1) p->y = 1;'),
  ).toEqual([]);
  expect(errorsIn('if (gid == 0) ((global char *)data)[3] = 1;\nif (gid == 1) fresh[0] = data[0];')).toEqual([
    'RACE-1 1 2',
  ]);
  expect(errorsIn('if (gid == 0) *(global int4 *)data = 1;\nif (gid == 1) data[3] = 1;')).toEqual([
    'RACE-1 1 2',
  ]);
});

test('an index that only looks like one element per work-item still races', () => {
  const races = (body: string, options = { groups: 2 }) => runBody(body, options).errors.length > 0;
  expect(races('data[2 * gid] = data[2 * gid + 1]; fresh[15 - gid] = 1;')).toBe(false);
  for (const body of [
    'data[2 * gid] = data[2 * gid + 2];',
    'data[gid] = data[2 * gid];',
    'data[gid] = data[gid + get_work_dim()];',
    'data[lid] = 1;',
    'data[gid - lid] = 1;',
    'data[gid - 8 * group] = 1;',
    'data[gid - gid] = 1;',
    'data[gid << 30] = 1;',
    'vstore2(1, 0, data + gid);',
    'int i = gid; if (i == 3) i = 4; data[i] = 1;',
  ]) {
    expect(races(body), body).toBe(true);
  }
  expect(races('data[gid] = 1;', { global: [4, 2], local: [4, 1] })).toBe(true);
});

test('one buffer passed twice races with itself', () => {
  const source =
    'kernel void shift(global const int *in, global int *out) { int i = get_global_id(0); out[i] = in[i ^ 1]; }';
  const [a, b] = [new Int32Array(8), new Int32Array(8)];
  expect(runKernel(source, [a, b], { global: 8 }).errors).toEqual([]);
  expect(runKernel(source, [a, a], { global: 8 }).errors).toEqual(['work-item-race 1']);
});

const order = (name: string, scope = 'device') => `memory_order_${name}, memory_scope_${scope}`;

/** Whichever of two work-items takes the second ticket reads what the other wrote before taking the first. */
function handOver(ticket: string, { partner = 8, before = '', after = '', array = 'data' } = {}) {
  return `
    if (gid != 0 && gid != ${partner}) return; ${array}[gid != 0] = 1; ${before}
    int ticket = ${ticket};
    ${after} if (ticket == 1) fresh[0] = ${array}[gid == 0];`;
}
const ticket = (how: string) => `atomic_fetch_add_explicit(flags, 1, ${how})`;

test('ATOM-2, ATOM-8: only release and acquire publish plain data', () => {
  const errors = (how: string) => errorsIn(handOver(how), { groups: 2 });
  expect(errors(ticket(order('acq_rel')))).toEqual([]);
  expect(errors('atomic_fetch_add(flags, 1)')).toEqual([]);
  for (const weak of ['relaxed', 'acquire', 'release'])
    expect(errors(ticket(order(weak)))).toEqual(['RACE-1 1 3']);
  expect(errors('atomic_inc((global int *)flags)')).toEqual(['RACE-1 1 3']);
});

test('ATOM-2: a release covers nothing that comes after it', () => {
  const body = `
    if (gid % 8) return; if (atomic_fetch_add(flags, 1) == 0) data[0] = 1;
    else fresh[0] = data[0];`;
  expect(errorsIn(body, { groups: 2 })).toEqual(['RACE-1 1 2']);
});

test("ATOM-2: a release sequence goes on through another's read-modify-write, and ends at another's store", () => {
  const body = (middle: string) => `
    if (gid == 0) { data[0] = 1; atomic_store_explicit(flags, 1, ${order('release')}); }
    if (gid == 1) ${middle}(flags, 2, ${order('relaxed')});
    if (gid == 2 && atomic_load_explicit(flags, ${order('acquire')}) == 2) fresh[0] = data[0];`;
  expect(runBody(body('atomic_exchange_explicit')).errors).toEqual([]);
  expect(runBody(body('atomic_store_explicit')).errors).toEqual(['work-item-race 3 1']);
});

test('ATOM-4: fences order through a relaxed atomic, within their scope', () => {
  const fence = (how: string) => `atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, ${how});`;
  const errors = (before: string, after: string, partner = 8) =>
    errorsIn(handOver(ticket(order('relaxed')), { before, after, partner }), { groups: 2 });
  expect(errors(fence(order('release')), fence(order('acquire')))).toEqual([]);
  expect(errors(fence(order('release')), '')).toEqual(['RACE-1 1 3']);
  expect(errors('', fence(order('acquire')))).toEqual(['RACE-1 1 3']);
  const legacy = 'mem_fence(CLK_GLOBAL_MEM_FENCE);';
  expect(errors(legacy, legacy, 7)).toEqual([]);
  expect(errors(legacy, legacy, 8)).toEqual(['RACE-1 1 3']);
});

test('ATOM-5: atomics race unless their scopes include each other', () => {
  const count = (scope: string, index: string) =>
    `atomic_fetch_add_explicit(flags + ${index}, 1, ${order('relaxed', scope)});`;
  expect(errorsIn(count('work_group', 'group'), { groups: 2 })).toEqual([]);
  expect(errorsIn(count('work_group', '0'), { groups: 2 })).toEqual(['ATOM-5 1']);
  expect(errorsIn(count('sub_group', 'get_sub_group_id()'))).toEqual([]);
  expect(errorsIn(count('sub_group', '0'))).toEqual(['ATOM-5 1']);
  expect(errorsIn(handOver(ticket(order('acq_rel', 'work_group')), { partner: 7 }))).toEqual([]);
});

test('RACE-3: an edge in global memory orders local memory only if it is seq_cst', () => {
  const errors = (name: string) => errorsIn(handOver(ticket(order(name)), { partner: 7, array: 'tile' }));
  expect(errors('seq_cst')).toEqual([]);
  expect(errors('acq_rel')).toEqual(['RACE-3 1 3']);
});

test("happens-before is transitive through barriers: the last group may read every group's work", () => {
  const body = (first: string) => `
    data[gid] = gid; ${first}
    if (lid == 0) tile[0] = ${ticket(order('acq_rel'))}; ${BOTH}
    if (tile[0] == 3) fresh[lid] = data[lid] + data[lid + 8] + data[lid + 16] + data[lid + 24];`;
  expect(errorsIn(body(GLOBAL), { groups: 4 })).toEqual([]);
  expect(errorsIn(body(''), { groups: 4 })).toEqual(['RACE-1 1 3']);
});

test('SG-2, SG-3: a sub-group has no lockstep, and its barrier orders only itself', () => {
  const swap = (barrier: string, distance: number) => `
    tile[lid] = 0; ${LOCAL} tile[lid] = lid; ${barrier}
    data[gid] = tile[lid ^ ${distance}];`;
  const barrier = 'sub_group_barrier(CLK_LOCAL_MEM_FENCE);';
  expect(errorsIn(swap('', 1))).toEqual(['RACE-1 1 2']);
  expect(errorsIn(swap(barrier, 1))).toEqual([]);
  expect(errorsIn(swap(barrier, 4))).toEqual(['SG-2 1 2']);
});

test('AMB-13: a collective orders no memory', () => {
  expect(
    errorsIn('data[gid] = 1; int n = work_group_reduce_add(1);\nfresh[gid] = data[gid ^ 1] + n;'),
  ).toEqual(['RACE-1 1 2']);
});

test('WG-5: an async copy needs a barrier before it and a wait after it', () => {
  const wait = 'wait_group_events(1, &copied);';
  const inwards = (between: string, end: string) => `
    event_t copied = async_work_group_copy(tile, data, 8, 0); ${between}
    fresh[gid] = tile[7 - lid]; ${end}`;
  expect(errorsIn(inwards(wait, ''))).toEqual([]);
  expect(errorsIn(inwards(LOCAL, wait))).toEqual(['WG-5 1 2']);
  expect(errorsIn('async_work_group_copy(tile, data, 8, 0);')).toEqual(['WG-5 1']);
  const outwards = (barrier: string) => `
    tile[lid] = lid; ${barrier}
    event_t copied = async_work_group_strided_copy(data, tile, 8, 2, 0); ${wait} tile[lid] = 0;`;
  expect(errorsIn(outwards(LOCAL))).toEqual([]);
  expect(errorsIn(outwards(''))).toEqual(['WG-5 1 2']);
  expect(runBody(outwards(LOCAL)).data.slice(0, 6)).toEqual([0, 0, 1, 0, 2, 0]);
});

test('WG-3: a sub-group barrier or a fence orders images and buffers each by its own flag', () => {
  const layout = {
    channelOrder: 0x10b0,
    channelType: 0x10d9,
    width: 4,
    height: 1,
    depth: 1,
    arraySize: 1,
    elementSize: 4,
    rowPitch: 16,
    slicePitch: 16,
  };
  const rules = (body: string) =>
    runKernel(
      `kernel void k(read_write image2d_t image, global int *data, global atomic_int *flag) { int id = get_global_id(0); ${body} }`,
      [{ data: new Int32Array(4), layout }, new Int32Array(8), new Int32Array(1)],
      { global: 4 },
    ).findings.map(({ kind }) => kind);
  const memories = {
    CLK_IMAGE_MEM_FENCE: [
      'write_imagei(image, (int2)(0, 0), 1);',
      'data[4] = read_imagei(image, (int2)(0, 0)).x;',
    ],
    CLK_GLOBAL_MEM_FENCE: ['data[0] = 1;', 'data[4] = data[0];'],
  };
  for (const [own, [write, read]] of Object.entries(memories)) {
    for (const flag of Object.keys(memories)) {
      const expected = flag === own ? [] : ['work-item-race'];
      const fence = `atomic_work_item_fence(${flag}, memory_order_acq_rel, memory_scope_work_group);`;
      const relaxed = 'memory_order_relaxed';
      expect(rules(`if (id == 0) ${write} sub_group_barrier(${flag}); if (id == 1) ${read}`)).toEqual(
        expected,
      );
      expect(
        rules(`if (id == 0) { ${write} ${fence} atomic_store_explicit(flag, 1, ${relaxed}); }
          if (id == 1 && atomic_load_explicit(flag, ${relaxed})) { ${fence} ${read} }`),
      ).toEqual(expected);
    }
  }
});

test('WG-3: a work-group barrier with the scope of a sub-group orders global memory only within each', () => {
  const swap = (memory: string, distance: number) =>
    errorsIn(
      `${memory}[lid] = 1; work_group_barrier(3, memory_scope_sub_group); fresh[lid] = ${memory}[lid ^ ${distance}];`,
    );
  expect([swap('data', 1), swap('data', 4), swap('tile', 4)]).toEqual([[], ['SG-2 1'], []]);
});

test('a race says which promise is missing', () => {
  const advice = (body: string, options = {}) =>
    runBody(body, options).findings.map(({ rule, fix }) => `${rule}: ${fix}`);
  expect(
    advice('tile[lid] = 1; sub_group_barrier(CLK_LOCAL_MEM_FENCE);\ndata[gid] = lid > 3 ? tile[0] : 0;'),
  ).toEqual(['SG-2: use barrier(CLK_LOCAL_MEM_FENCE) where work-items of different sub-groups hand data on']);
  expect(
    advice(
      'data[gid] = 1; tile[lid] = 1; sub_group_barrier(CLK_LOCAL_MEM_FENCE);\nif (lid == 1) fresh[0] = data[0];',
    ),
  ).toEqual([
    'RACE-3: add CLK_GLOBAL_MEM_FENCE to the fences or the sub-group barrier, or use seq_cst atomics',
  ]);
  expect(advice('if (gid == 0) atomic_inc(data);\nif (gid == 8) data[1] = data[0];', { groups: 2 })).toEqual([
    'RACE-1: make the plain read atomic too, or split the kernel into two launches',
  ]);
});

test('the other line of a race is named even where a buffer is used on hundreds of lines', () => {
  const stores = Array.from(
    { length: 300 },
    (_, i) => `if (gid == data[63] + ${i === 280 ? 0 : 99}) data[0] = 1;`,
  );
  const [{ locations }] = runBody(`${stores.join('\n')}\nif (gid == 1) fresh[0] = data[0];`).findings;
  expect(locations.map(({ line }) => line)).toEqual([301, 28, 281]);
});
