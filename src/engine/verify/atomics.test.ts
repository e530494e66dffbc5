import { describe, expect, test } from 'vitest';
import { run } from '../run.ts';
import { prepareScript, stdoutOf } from '../testing/run-script.ts';
import { checkScript } from './testing/check-script.ts';

const HEADER = `#define ID get_global_id(0)
#define LOAD(i, order) atomic_load_explicit(at + i, memory_order_##order)
#define STORE(i, value, order) atomic_store_explicit(at + i, value, memory_order_##order)
#define FENCE(order) atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_##order, memory_scope_device)
`;

/** Prints `at[0]` and the first two of `out`. */
function programOf(body: string, global: number, local: number): [string, { kernels: string }] {
  const script = `const q = clCreateCommandQueue(context, device, 0), k = kernel('k');
    const arrays = [2, 1024].map((n) => new Int32Array(n));
    const buffers = arrays.map((array) => clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, array.byteLength, array));
    buffers.forEach((buffer, i) => clSetKernelArg(k, i, buffer));
    clEnqueueNDRangeKernel(q, k, null, [${global}], [${local}]);
    buffers.forEach((buffer, i) => clEnqueueReadBuffer(q, buffer, CL_TRUE, 0, 8, arrays[i]));
    console.log(arrays[0][0], arrays[1][0], arrays[1][1]);`;
  return [script, { kernels: `${HEADER}kernel void k(global atomic_int *at, global int *out) { ${body} }` }];
}

async function check(body: string, global = 2, local = 1) {
  const found = await checkScript(...programOf(body, global, local), { budget: 20_000 });
  return { ...found, kinds: found.errors.map(({ kind }) => kind) };
}

describe('litmus tests (OPEN-18)', () => {
  const passing = (release: string, acquire: string) =>
    `if (ID == 0) { STORE(0, 1, relaxed); STORE(1, 1, ${release}); }
    else { out[0] = LOAD(1, ${acquire}); out[1] = LOAD(0, relaxed); }`;
  const buffering = (order: string, between = '') =>
    `STORE(ID, 1, ${order}); ${between}; out[ID] = LOAD(1 - ID, ${order === 'release' ? 'acquire' : order});`;

  test.each([
    ['message passing, relaxed', passing('relaxed', 'relaxed'), '1 1 0', true],
    ['message passing, with no acquire', passing('release', 'relaxed'), '1 1 0', true],
    ['message passing, with release and acquire', passing('release', 'acquire'), '1 1 0', false],
    ['store buffering, with release and acquire', buffering('release'), '1 0 0', true],
    ['store buffering, with acq_rel fences', buffering('relaxed', 'FENCE(acq_rel)'), '1 0 0', true],
    ['store buffering, with seq_cst fences', buffering('relaxed', 'FENCE(seq_cst)'), '1 0 0', false],
    ['store buffering, seq_cst', buffering('seq_cst'), '1 0 0', false],
  ])('%s', async (_, body, weak, allowed) => {
    const { verdict, outputs } = await check(body);
    expect([verdict, outputs.length, outputs.includes(weak)]).toEqual(['correct', allowed ? 4 : 3, allowed]);
  });

  test('a weak outcome has a schedule that replays it', async () => {
    const body = passing('relaxed', 'relaxed');
    const { replay } = (await check(body)).behaviours.find(({ stdout }) => stdout === '1 1 0\n');
    const prepared = await prepareScript(...programOf(body, 2, 1));
    expect(stdoutOf(run(prepared, {}, { ...prepared.scenario.settings, ...replay }))).toBe('1 1 0\n');
  });

  test("a fault that needs an older value is found: Dekker's flags must be seq_cst", async () => {
    const dekker = (store: string, load: string) =>
      `STORE(ID, 1, ${store}); if (!LOAD(1 - ID, ${load})) out[0]++;`;
    expect((await check(dekker('release', 'acquire'))).kinds).toEqual(['work-item-race']);
    expect((await check(dekker('seq_cst', 'seq_cst'))).verdict).toBe('correct');
  });

  test.each([
    ['CLK_LOCAL_MEM_FENCE', ['1 0 0', '1 1 0']],
    ['CLK_GLOBAL_MEM_FENCE', ['1 1 0']],
  ])('a load after barrier(%s)', async (flag, outputs) => {
    const body = `if (ID == 0) STORE(0, 1, relaxed); barrier(${flag}); if (ID == 1) out[0] = LOAD(0, relaxed);`;
    expect(await check(body, 2, 2)).toMatchObject({ verdict: 'correct', outputs });
  });

  test.each([
    ['load buffering', 'out[ID] = LOAD(ID, relaxed); STORE(1 - ID, 1, relaxed);'],
    ['two stores each way', 'STORE(ID, 2, release); STORE(1 - ID, 3, release);'],
  ])('%s is named as uncovered', async (_, body) => {
    expect((await check(body)).uncovered).toEqual([expect.stringContaining('out of program order')]);
  });

  test('a weak compare-exchange may fail with nobody else there, which a loop does not show', async () => {
    const swap = 'atomic_compare_exchange_weak(at, &seen, 7)';
    expect((await check(`int seen = 0; ${swap};`, 1)).outputs).toEqual(['0 0 0', '7 0 0']);
    const looped = await check(`int seen = 0; while (!${swap} && seen == 0);`, 1);
    expect(looped).toMatchObject({ verdict: 'correct', outputs: ['7 0 0'] });
  });
});

describe('many contenders in one state (OPEN-18)', () => {
  const TICKET = 'atomic_fetch_add(at, 1)';
  const BOTH = 'barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);';
  const lastGroup = (last: number, barrier: string) => `local int last; out[2 + ID] = 1; ${barrier}
    if (get_local_id(0) == 0) last = ${TICKET} == ${last}; ${BOTH}
    if (last && get_local_id(0) == 1) for (int i = 0; i < 512; i++) out[0] += out[2 + i];`;

  test.each([
    ['a queue of jobs', `for (int job; (job = ${TICKET}) < 1000; ) out[job] = job + 5;`, '1512 5 6'],
    ['the last work-item', `out[2 + ID] = 1; if (${TICKET} == 511) out[0] = out[2] + out[513];`, '512 2 0'],
    ['the last group', lastGroup(31, BOTH), '32 512 0'],
    [
      'a queue of jobs for groups',
      `local int job; for (;;) { if (get_local_id(0) == 0) job = ${TICKET}; ${BOTH}
        if (job >= 60) break; out[16 * job + get_local_id(0)] = 3; ${BOTH} }`,
      '92 3 3',
    ],
    ['a flag', 'atomic_cmpxchg((global int *)at, 0, 4); out[ID] = ID;', '4 0 1'],
  ])('%s is proved from one order', async (_, body, output) => {
    const found = await check(body, 512, 16);
    expect(found).toMatchObject({ verdict: 'correct', outputs: [output] });
    expect(found.schedules).toBeLessThan(6);
  });

  test.each([
    ['two jobs share a cell', `for (int job; (job = ${TICKET}) < 2; ) out[0] += job;`],
    ['the first reads what work-item 0 wrote', `out[2 + ID] = 1; if (${TICKET} == 0) out[0] = out[2];`],
    [
      'a write follows the ticket',
      `int ticket = ${TICKET}; out[2 + ticket] = 1; if (ticket == 7) out[0] = out[2];`,
    ],
    ['one winner alone overruns', `if (${TICKET} == 0 && ID == 5) out[1024] = 1;`],
  ])('%s, which one order can hide', async (_, body) => {
    expect((await check(body, 8, 8)).verdict).toBe('faulty');
  });
});

test('OPEN-15: a scope of one sub-group is tried with sub-groups of every size', async () => {
  const body = 'atomic_fetch_add_explicit(at, 1, memory_order_relaxed, memory_scope_sub_group);';
  expect((await check(body, 8, 8)).kinds).toEqual(['work-item-race']);
});

describe('retry loops (OPEN-18)', () => {
  const SET_UP =
    'global int *p = (global int *)at; global atomic_float *f = (global atomic_float *)at; int v = ID % 7 + out[2];';
  const sum = (term: string) => `int old = atomic_or(p, 0), assumed;
    do { assumed = old; old = atomic_cmpxchg(p, assumed, as_int(as_float(assumed) + ${term})); } while (old != assumed);`;
  const weakly = (next: string) =>
    `int old = LOAD(0, relaxed); while (!atomic_compare_exchange_weak(at, &old, ${next}));`;
  const bits = (value: number) => new Int32Array(Float32Array.of(value).buffer)[0];

  test.each([
    ['a sum of floats that is exact', sum('0.25f * v'), bits(766.75)],
    [
      'one that reads again for each try',
      'union { int i; float f; } old, next; do { old.i = atomic_add(p, 0); next.f = old.f - (v + 1); } while (atomic_cmpxchg(p, old.i, next.i) != old.i);',
      bits(-4091),
    ],
    [
      'a guarded maximum',
      'int old = atomic_load(at); while (old < v && !atomic_compare_exchange_weak(at, &old, v));',
      6,
    ],
    ['a minimum', weakly('min(old, -v)'), -6],
    [
      'a maximum of floats',
      'float old = atomic_load(f); while (!atomic_compare_exchange_strong(f, &old, fmax(old, (float)v)));',
      bits(6),
    ],
    ['a bit operation', weakly('old | 1 << v'), 127],
  ])('%s is proved from one order', async (_, body, result) => {
    const found = await check(SET_UP + body, 1024, 64);
    expect(found).toMatchObject({ verdict: 'correct', outputs: [`${result} 0 0`] });
  });

  test.each([
    ['a sum that is rounded', sum('(ID ? 1.0f : 16777216.0f)'), 2],
    ['an operation that does not commute', weakly('2 * old + v'), 6],
    ['a loop whose last read is used', `${sum('1.0f')} if (ID == 0) out[0] = old;`, 3],
    [
      'a loop that gives up',
      'int old = atomic_load(at); if (!atomic_compare_exchange_strong(at, &old, old + 1)) return;',
      3,
    ],
    [
      'a loop that counts its tries',
      'int old = atomic_load(at), n = 0; while (!atomic_compare_exchange_strong(at, &old, old + 1)) n++; if (ID == 0) out[0] = n;',
      3,
    ],
    [
      'a maximum that stores something else',
      'int old = atomic_load(at); while (old <= v && !atomic_compare_exchange_strong(at, &old, 4 - v));',
      3,
    ],
  ])('%s has its orders tried', async (_, body, outcomes) => {
    const found = await checkScript(...programOf(SET_UP + body, 3, 3));
    expect([found.verdict, found.outputs.length, found.schedules > 6]).toEqual(['correct', outcomes, true]);
  });
});
