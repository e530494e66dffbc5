import { expect, test } from 'vitest';
import { errorsIn, runBody } from './testing/errors.ts';

/** Picks parked work-items in a fixed, scattered order. */
function scattered() {
  let turn = 0;
  return (count: number) => (turn += 5) % count;
}

test('PROG-1: waiting for another group is a fault, whether or not this run had to wait', () => {
  const body = `
    if (gid == 0) atomic_store(flags, 1);
    if (gid == 8) while (atomic_load(flags) == 0) {}`;
  expect(errorsIn(body, { groups: 2 })).toEqual(['PROG-1 2']);
  expect(runBody(body, { groups: 2, groupOrder: 'backward' }).hung).toBe(true);
  expect(runBody(body, { groups: 2, groupOrder: 'backward', resident: 2 }).hung).toBe(false);
});

test('PROG-2: a work-item that spins lets the others of its group run', () => {
  const body = `
    tile[lid] = 0; barrier(CLK_LOCAL_MEM_FENCE); int tries = 0;
    if (lid < 7) while (atomic_or(&tile[lid + 1], 0) == 0) tries++;
    atomic_xchg(&tile[lid], 1); data[gid] = 1;`;
  expect(errorsIn(body)).toEqual(['PROG-2 2']);
  expect(runBody(body).data.slice(0, 8)).toEqual(Array(8).fill(1));
});

test('PROG-1, PROG-2: a lock is a fault even if it was always free when asked for', () => {
  const locked = (take: string) => `${take}\ndata[0]++; atomic_store(flags, 0);`;
  expect(errorsIn(locked('while (atomic_exchange(flags, 1)) {}'), { groups: 2 })).toEqual(['PROG-1 1']);
  const swap = 'int free; do free = 0; while (!atomic_compare_exchange_strong(flags, &free, 1));';
  expect(errorsIn(locked(swap))).toEqual(['PROG-2 1']);
});

test.each([
  'int spins = 0; while (!atomic_load(flags)) { spins++; data[gid]++; } data[gid] = spins;',
  'while (!atomic_load(flags)) atomic_inc(data);',
  'while (!atomic_load(flags)) atomic_fetch_add(flags + 1 + lid % 4, 1);',
  'while (!atomic_load(flags)) ((global int *)flags)[7]++;',
  'for (int n = 0; !atomic_load(flags); n++) fresh[n % 64] = n;',
  'for (uint delay = 1; !atomic_load(flags); delay = delay * 3 % 101) for (volatile int i = 0; i < delay; i++) {}',
  'for (int n = 0; ; ) { if (++n % 4 == 0) data[gid] = n; if (atomic_load(flags)) break; }',
  'while (atomic_load(flags) <= data[0] && !atomic_load(flags + 1)) tile[lid] = gid;',

  'int turns[2] = { 0 }; do turns[gid & 1]++; while (!atomic_load(flags));',
])('PROG-1: a wait is a fault whatever else it does: %s', (wait) => {
  const body = `
    if (gid == 0) atomic_store(flags, 1);
    if (gid == 8) { ${wait} }`;
  expect(errorsIn(body, { groups: 2 })).toEqual(['PROG-1 2']);
  expect(runBody(body, { groups: 2, groupOrder: 'backward' }).hung).toBe(true);
  expect(runBody(body, { groups: 2, groupOrder: 'backward', resident: 2 }).hung).toBe(false);
});

test.each([
  `int ticket = atomic_fetch_add(flags, 1), now;
   while ((now = atomic_load(flags + 1)) != ticket) for (int i = 0; i < 9 * (ticket - now); i++) data[gid + 1]++;
   data[0]++; atomic_fetch_add(flags + 1, 1);`,
  `if (lid == 0) { atomic_fetch_add(flags, 1);
   while (atomic_load(flags) < get_num_groups(0)) atomic_fetch_add(flags + 1, 1); } barrier(2);`,
  `if (gid == 0) atomic_fetch_add(flags, 1);
   if (gid == 8) while (atomic_fetch_sub(flags, 1) <= 0) atomic_fetch_add(flags, 1);`,
  `if (gid == 0) atomic_store(flags, 1);
   while (!work_group_any(atomic_load(flags))) { data[gid]++; atomic_fetch_add(flags + 1, 1); }`,
  `if (gid == 0) atomic_store(flags, 1); int seen;
   do { if (lid == 0) { tile[0] = atomic_load(flags); atomic_inc(data); } barrier(1); seen = tile[0]; barrier(1); } while (!seen);`,
])('PROG-1: locks and barriers made of counters are faults: %s', (body) => {
  const { errors } = runBody(body, { groups: 2, groupOrder: 'backward' });
  expect(errors).toEqual(['forward-progress 2']);
});

test.each([
  `if (lid == 0) { int own = atomic_inc(data), sum = 1;
   for (int i = own; i > 0; ) { int seen = atomic_or(data + i, 0); if (seen) sum += seen, i--; } atomic_xchg(data + own + 1, sum); }`,
  `if (gid == 0) atomic_inc(data); if (gid == 8)
   for (;;) { int left = atomic_or(data, 0); if (left > 0 && atomic_cmpxchg(data, left, left - 1) == left) break; }`,
  `if (lid == 0) for (int done = 0, tries = 1; !done; tries++)
   if (!atomic_xchg(data, 1)) { atomic_add(data + 1, tries); atomic_xchg(data, 0); done = 1; }`,
])('PROG-1: a search or a retry that can also wait is a fault: %s', (body) => {
  expect(errorsIn(body.replace('\n', ''), { groups: 2, groupOrder: 'forward' })).toEqual(['PROG-1 1']);
});

test.each([
  'for (int n = 0; ; n++) if (n % 10 == 3 && atomic_load(flags)) break;',
  'ulong n = 0; while ((n++ & 63) || !atomic_load(flags)) {}',
  'for (int n = 0; ; ) if (++n == 100) { n = 0; if (atomic_load(flags)) break; }',
])('PROG-1: a wait is a fault if it polls only on some turns: %s', (wait) => {
  const body = `if (gid == 0) atomic_store(flags, 1); if (gid == 8) { ${wait} }`;
  const options = { groups: 2, groupOrder: 'backward' };
  expect(runBody(body, options)).toMatchObject({ errors: ['forward-progress 1'], hung: true });
  expect(runBody(body, { ...options, resident: 2 }).hung).toBe(false);
});

test('a flag that a barrier has made visible is not waited for', () => {
  expect(
    errorsIn(
      'if (gid == 0) atomic_store(flags, 1); barrier(CLK_GLOBAL_MEM_FENCE); while (!atomic_load(flags)) {}',
    ),
  ).toEqual([]);
});

test('a whole group can wait for another through a barrier', () => {
  const body = `
    if (gid == 8) atomic_store(flags, 1); int seen;
    do { if (lid == 0) tile[0] = atomic_load(flags); barrier(1); seen = tile[0]; barrier(1); } while (!seen);`;
  const { findings, hung } = runBody(body, { groups: 2 });
  expect([findings.map(({ rule }) => rule), hung]).toEqual([['PROG-1'], true]);
});

test('lock-free retries, work queues and bounded waits are no fault', () => {
  const bodies = [
    'int old; do old = atomic_add(data, 0); while (atomic_cmpxchg(data, old, old + 2) != old);',
    'int old = atomic_load(flags); while (!atomic_compare_exchange_weak(flags, &old, old + 1)) {}',
    'for (int job; (job = atomic_inc(data)) < 40; ) fresh[job] = job;',
    'for (int i = 0; i < 20 && !atomic_load(flags); i++) {}',
    'if (gid == 0) atomic_store(flags, 1); else for (int i = 0; i < 3; i++) if (atomic_load(flags)) break;',
    'while (atomic_load(flags) < 30) atomic_fetch_add(flags, 1);',
    'for (int n = 0; n < 500; n++) if (n % 4 == 0 && atomic_load(flags)) break;',
    'for (int n = 0; ; n++) if (n % 4 == 0 && atomic_fetch_add(flags, 1) > 200) break;',
    'for (int n = -300; n % 7 != 3 && !atomic_load(flags); n++) {}',
    'for (int n = 1; (n % 13 || n % 17) && !atomic_load(flags); n++) {}',
    'for (int n = 0; !atomic_load(flags); ) if (++n == 9) atomic_store(flags, 1);',
    'for (int n = 0; !atomic_load(flags + lid % 2); ) if (++n == 9) atomic_store(flags + gid % 2, 1);',
    'for (volatile global int *p = data + gid; !*p; ) if (++data[16 + gid] == 9) *p = 1;',
    'while (!atomic_load(flags) && data[gid] < 9) data[gid]++;',
    'int n[2] = { 0 }; while (!atomic_load(flags) && n[gid & 1] < 9) n[gid & 1]++;',
    'bool late = false; for (int n = 0; !atomic_load(flags) && !late; n++) if (n == 9) late = true;',
    'for (int n = 0; !work_group_any(atomic_load(flags) || n == 9); n++) {}',
    `int n = 0, done; do { if (lid == 0) tile[0] = ++n > 9; barrier(1); done = ((volatile local int *)tile)[0]; barrier(1); } while (!done);`,
  ];
  for (const body of bodies) {
    expect(errorsIn(body, { groups: 2 }), body).toEqual([]);
    expect(runBody(body, { groups: 2, resident: 2, choose: scattered() })).toMatchObject({
      errors: [],
      hung: false,
    });
  }
});

test('OPEN-18: the order of atomics matters unless they commute and their results are unused', () => {
  const matters = (body: string) => runBody(body, { groups: 2 }).orderSensitive !== null;
  expect(matters('atomic_inc(data); atomic_sub(data, 3); atomic_max(data + 1, gid);')).toBe(false);
  expect(matters('fresh[gid] = atomic_inc(data + gid);')).toBe(false);
  expect(matters('fresh[gid] = atomic_inc(data);')).toBe(true);
  expect(matters('atomic_inc(data); atomic_max(data, 3);')).toBe(true);
  expect(matters('atomic_xchg(data, gid);')).toBe(true);
  expect(matters('atomic_xchg(data, 1); atomic_store(flags, 1);')).toBe(false);
  expect(matters('if (gid & 1) atomic_store(flags, 1); else atomic_store(flags, 0);')).toBe(true);
  expect(matters('fresh[gid] = atomic_xchg(data, 1);')).toBe(true);
});

test('OPEN-18: stepped atomics happen in the order that is chosen', () => {
  const tickets = (choose) => runBody('data[gid + 1] = atomic_inc(data);', { choose }).data.slice(1, 9);
  expect(tickets(() => 0)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(tickets((count) => count - 1)).toEqual([7, 6, 5, 4, 3, 2, 1, 0]);
  const refuse = () => expect.unreachable('commuting atomics are no choice');
  expect(runBody('atomic_inc(data);', { choose: refuse }).data[0]).toBe(8);
});

test('ATOM-7: a load cannot release, a store cannot acquire, and a failure is no stronger than a success', () => {
  const swap = (orders: string) =>
    `int e = 0; atomic_compare_exchange_strong_explicit(flags, &e, 1, ${orders});`;
  expect(errorsIn('data[gid] = atomic_load_explicit(flags, memory_order_release);')).toEqual(['ATOM-7 1']);
  expect(errorsIn('atomic_store_explicit(flags, 1, memory_order_acq_rel);')).toEqual(['ATOM-7 1']);
  expect(errorsIn(swap('memory_order_relaxed, memory_order_acquire'))).toEqual(['ATOM-7 1']);
  expect(errorsIn(swap('memory_order_acq_rel, memory_order_acquire'))).toEqual([]);
});
