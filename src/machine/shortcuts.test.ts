// Holds the code that leaves out checks against the code that makes them all, on random kernels with and without faults.

import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { TRUST } from '../compiler/patterns.ts';
import { build } from '../compiler/testing/build.ts';
import { Proofs } from './proofs.ts';
import { Shortcuts } from './shortcuts.ts';
import { type Options, runKernel } from './testing/run-kernel.ts';

const RUNS = Number(process.env.ORACLE_RUNS ?? 150);

const WHOLE_GROUP = 100_000;

afterEach(() => void vi.restoreAllMocks());

const oneOf = (text: string) => fc.constantFrom(...text.split(' ; '));
const mostly = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 6 }, { arbitrary: rare, weight: 1 });

const joined = (template: string, ...parts) =>
  fc.tuple(...parts).map((texts) => texts.reduce((text, part) => text.replace('#', part), template));

/** Any integer, with narrow and wide types and sums that wrap round. */
const { integer } = fc.letrec((tie) => ({
  integer: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: oneOf('x ; x ; y ; z ; i ; i ; l ; g ; k ; k ; j ; m ; n ; w ; 0 ; 1 ; 2 ; -1'), weight: 4 },
    {
      arbitrary: joined('(# # #)', tie('integer'), oneOf('+ ; + ; - ; * ; < ; =='), tie('integer')),
      weight: 4,
    },
    joined(
      '(# #)',
      tie('integer'),
      oneOf('* 2 ; * w ; << n ; + 0x7ffffffc ; * 0x40000001 ; + n / 3 ; + n % 2'),
    ),
    joined('(#)#', oneOf('uint ; uint ; size_t ; long ; uchar ; short'), tie('integer')),
    joined('#((int)#, (int)#)', oneOf('min ; max'), tie('integer'), tie('integer')),
  ),
}));

/** `w` and `h` are the launch's width and height, `k` and `j` count loops, and `n` is an argument near the width. */
const usualIndex = mostly(
  oneOf('i ; i ; i ; y * n + x ; x * h + y ; 2 * i ; 2 * i + 1 ; i + k * w * h ; 3 * i + k ; w * h - 1 - i'),
  oneOf(
    'i + m ; 4 * i + m ; i + 1 ; i - 1 ; i + k ; x ; k ; g ; g * 4 + l ; l * 40 + g ; i + n ; i ^ 1 ; i / 2 ; i * n * 0x10000000 ; ' +
      'y * w + clamp(x + (int)k - 1, 0, w - 1) ; (x > 2 ? i : 0) ; (i << 1) + j ; i - k ; 3 * i + j ; (sum & 3) ; ' +
      '4 * w * h - 1 + (x == n) ; (int)get_local_linear_id() ; i + (uint)n / 2',
  ),
);
const index = fc.oneof({ arbitrary: usualIndex, weight: 4 }, integer);
const usualCondition = oneOf(
  'x < n ; x < n && y < h - 1 ; x > 0 && x < n - 1 ; l == 0 ; x != n ; x == 0 || y == 0 ; i < n ; n > 5 ; ' +
    '(uint)(x - 1) < n ; (uint)(x + k - 2) >= n ; (uint)n > (uint)(x - 3) ; k <= x ; sum & 1 ; !g ; l < 2 ; ' +
    '(x < 2) | (y > 1) ; x * 0x40000000 > 0 ; x + y - k ; (uint)-n > x',
);
const condition = fc.oneof(
  { arbitrary: usualCondition, weight: 2 },
  joined('# # #', integer, oneOf('< ; <= ; > ; >= ; == ; !='), integer),
);
const loop = oneOf(
  'for (int k = 0; k < 3; k++) ; for (int k = 2; k >= 0; k--) ; for (uint k = 3; k > 0; k -= 1) ; ' +
    'for (int j = x; j < n; j += w) ; for (int j = 0; j < l; j++) ; for (int k = 0; k != 2; k++) ; ' +
    'for (int k = 0; k < 2 && x < n; k++) ; for (int k = 1; k < 4; k *= 2) ; for (int j = 0; j < (sum & 1); j++) ; ' +
    'for (uint k = 2; k < 3; k--) ; for (uchar k = 254; k != 1; k++) ; for (long k = 0; k < 2; k++) ; ' +
    'for (int j = k; j < 3 && j >= 0; j++) ; for (int j = l; j > 0; j -= 2) ; for (int k = 0, j = 3; k <= j; k++, j--) ; ' +
    'for (int k = 0x7ffffffe; k > 0; k++) ; for (size_t j = i; j < 3 * w; j += w * h) ; for (int k = x; k < 2; k++) ; ' +
    'for (int d = 0; d < 2; d++, m++) ; for (int d = 0; d < 2; d++, m -= n) ; for (int d = 0; d < 2; d++, a += w, b++)',
);

function statements(simple) {
  const { block } = fc.letrec((tie) => ({
    block: fc.array(tie('statement'), { minLength: 1, maxLength: 3 }).map((all) => `{\n${all.join('\n')}\n}`),
    statement: fc.oneof(
      { maxDepth: 2 },
      { arbitrary: simple, weight: 4 },
      joined('if (#) #', condition, tie('block')),
      joined('if (#) { # }\nelse { # }', condition, simple, simple),
      joined('# #', loop, tie('block')),
      joined('# { if (#) #; # }', loop, condition, oneOf('break ; continue ; return ; goto end'), simple),
      fc.oneof(
        joined('if (#) m = #;', condition, oneOf('0 ; 1 ; 2 ; l')),
        joined('{ int k = 0; do # while (++k < 3 && #); }', tie('block'), condition),
        joined('{ int k = 0; while (k < 3) { k++; if (#) k++; # } }', condition, simple),
        joined('for (int k = 0; k < 3; k++) { if (#) { # break; } }', condition, simple),
        joined('for (int k = 0, e = 4; k < e; k++) { # if (#) e--; }', simple, condition),
        joined('switch (#) { case 0: # case 1: # break; default: # }', integer, simple, simple, simple),
      ),
    ),
  }));
  return block;
}

const sourceOf = (body) => `global int shared[64];
kernel void k(global int *a, global int *b, global float *c, int n) {
  int x = get_global_id(0), y = get_global_id(1), w = get_global_size(0), h = get_global_size(1);
  int z = get_global_id(2), l = get_local_id(0), g = get_group_id(0), i = (z * h + y) * w + x, k = 0, j = 1, m = 0, sum = x, unset;
  local int tile[16], other[16];
  ${body}
  end:;
}`;

const buffer = fc.record({
  elements: mostly(fc.constant(4), fc.constantFrom(1, 2)),
  access: mostly(fc.constant('read-write'), oneOf('read-only ; write-only')),
  hole: mostly(fc.constant(undefined), fc.tuple(fc.nat(3), fc.constantFrom(1, 4, Infinity))),
});

function outcomeOf(program, buffers, n: number, options) {
  const items = options.global.reduce((a, b) => a * b);
  const memory = buffers.map(({ elements, access, hole }, which) => {
    const data = Int32Array.from(
      { length: elements * items },
      (_, i) => Math.imul(i + which, 0x9e3779b1) >> 3,
    );
    const start = hole && hole[0] * items;
    return { data, access, hole: hole && [start, Math.min(hole[1], data.byteLength - start)] };
  });
  if (options.aliased) memory[0] = memory[1];
  const meanwhile: unknown[] = [];
  // A group that has started counts as whole, so this looks on only where each ends in its first slice.
  const between = (device, allocations, started: number) => {
    if (options.slice !== WHOLE_GROUP) return;
    if (started % 2) meanwhile.push(device.undefinedRanges(allocations[1], 0, allocations[1].size));
    if (started === options.freedAfter) device.free(allocations[started % allocations.length]);
  };
  const { faults, touches, holes, operations } = runKernel(program, [...memory, n], { ...options, between });
  return {
    faults,
    holes: options.freedAfter ? [] : [holes, meanwhile],
    operations,
    touches: touches
      .map(({ allocation, kind, ranges }) => `${allocation.owner.name} ${kind} ${ranges}`)
      .sort(),
    data: memory.map(({ data }) => data.join()),
  };
}

const programOf = (body: string) => build(sourceOf(body), '-cl-std=CL2.0');

/** Yields whether the run had a fault, with each thing that its code trusted. */
function compareOnce(body: string, memory, n: number, options, program = programOf(body)): string[] {
  const starts = vi.spyOn(Shortcuts.prototype, 'noteStart');
  const quick = outcomeOf(program, memory, n, options);
  const [{ code, trustsLocal }] = starts.mock.contexts as Shortcuts[];
  vi.spyOn(Shortcuts.prototype, 'offerFor').mockReturnValue(0);
  vi.spyOn(Proofs.prototype, 'of').mockReturnValue(null);
  const checked = outcomeOf(program, memory, n, options);
  vi.restoreAllMocks();
  expect(quick, body).toEqual(checked);
  const trusted = [...code.trust, ...(trustsLocal ? ['local'] : [])];
  return trusted.map((each) => `${quick.faults.length ? 'faulty' : 'clean'} ${each}`);
}

function compare(
  bodies,
  launches: fc.Arbitrary<Options & { global: number[] }>,
  numRuns: number,
  runsEach: number,
): Set<string> {
  const seen = new Set<string>();
  const run = fc.tuple(fc.tuple(buffer, buffer, buffer), fc.integer({ min: -2, max: 1 }), launches);
  const property = fc.property(
    bodies,
    fc.array(run, { minLength: runsEach, maxLength: runsEach }),
    (body: string, runs) => {
      const program = programOf(body);
      // The later launches meet the proofs and modules that the earlier ones have left.
      for (const [memory, more, options] of runs)
        for (const kind of compareOnce(body, memory, options.global[0] + more, options, program))
          seen.add(kind);
    },
  );
  fc.assert(property, { seed: Number(process.env.ORACLE_SEED ?? 1), numRuns, endOnFailure: true });
  return seen;
}

const orders = {
  itemOrder: fc.constantFrom('forward', 'forward', 'backward', 3),
  groupOrder: fc.constantFrom('forward', 'backward'),
  resident: fc.constantFrom(1, 3),
  slice: fc.constantFrom(WHOLE_GROUP, WHOLE_GROUP, 5, 30),
};

test('what a launch proves of its buffers changes no result, finding, touch or duration', () => {
  const action = oneOf(
    'sum += a[@] ; sum += a[@] ; b[@] = sum ; b[@] += 1 ; b[@] = a[@] ; c[@] = c[@] * 0.5f + sum ; ' +
      'c[@] = a[@] ; sum -= b[@] ; b[@] = unset ; ((global char *)b)[@] = a[@] ; sum += vload2(@, a).y ; ' +
      'shared[@] = sum ; sum += shared[@] ; (l ? a : b)[@] = 2 ; vstore3((int3)sum, @, b) ; sum += ((global short *)b)[@]',
  );
  const simple = fc.tuple(action, index).map(([text, at]) => `${text.replaceAll('@', at)};`);
  const launches = fc
    .record({
      ...orders,
      local: fc.constantFrom([4, 1, 1], [8, 1, 1], [4, 2, 1], [1, 1, 1], [3, 2, 1], [8, 2, 1], [2, 1, 2]),
      groups: fc.constantFrom([1, 1, 1], [3, 1, 1], [3, 1, 1], [2, 2, 1], [3, 3, 1], [2, 1, 2]),
      offset: mostly(fc.constant([0, 0, 0]), fc.constantFrom([1, 0, 0], [0, 1, 0], [0, 0, 1])),
      inSmallerGroup: mostly(fc.constant(0), fc.constant(1)),
      aliased: mostly(fc.constant(false), fc.constant(true)),
      freedAfter: mostly(fc.constant(undefined), fc.constantFrom(1, 2, 3)),
      mostGroups: fc.constantFrom(undefined, undefined, undefined, 1, 5, 7),
    })
    .map((options) => ({
      ...options,
      global: options.local.map((size, d) => size * options.groups[d] + (d ? 0 : options.inSmallerGroup)),
    }));
  const seen = compare(statements(simple), launches, RUNS, 2);
  for (const flags of [0, TRUST.defined, TRUST.defined | TRUST.flat, TRUST.whole])
    expect([...seen]).toEqual(expect.arrayContaining([`clean ${flags}`, `faulty ${flags}`]));
  expect(seen).toContain(`clean ${TRUST.defined | TRUST.apart}`);
}, 600_000);

test('a group stands for the others in local memory only if they can have no fault there', () => {
  const place = mostly(
    oneOf('l ; l ; l ; 7 - l ; (l + k) % 8'),
    oneOf('l + 1 ; l + g / 300 ; l / 2 ; l + (a[i] & 8) ; (x < 3000 ? l : 0) ; l + (x == n) * 9'),
  );
  const action = oneOf(
    'sum += tile[@] ; tile[@] = sum ; tile[@] += other[l] ; other[@] = a[i] ; barrier(CLK_LOCAL_MEM_FENCE) ; ' +
      'barrier(CLK_LOCAL_MEM_FENCE) ; barrier(CLK_GLOBAL_MEM_FENCE) ; if (g == 400) tile[0] = 1 ; ' +
      'if (x < n) barrier(CLK_LOCAL_MEM_FENCE) ; if (x >= n) other[0] = l ; if (g < 300) other[l + 8] = 0 ; ' +
      'sum += ((local int (*)[8])tile)[k & 0][@] ; atomic_add(&((global int (*)[8])b)[g][@], tile[l]) ; ' +
      'switch (g) { case 400: other[@] = 2; } ; if (a[i] == a[4000]) tile[@] = 3',
  );
  const simple = fc.tuple(action, place).map(([text, at]) => `${text.replaceAll('@', at)};`);
  const bodies = statements(simple).map((body) =>
    `tile[l] = l; other[l] = 1; barrier(CLK_LOCAL_MEM_FENCE); ${body}
      barrier(CLK_LOCAL_MEM_FENCE); b[i] = sum + tile[7 - l] + other[l];`.replaceAll('k <= x', 'k <= l'),
  );
  const launches = fc.record({ ...orders, local: fc.constant([8, 1]), global: fc.constant([4160, 1]) });
  expect(compare(bodies, launches, RUNS / 3, 1)).toContain('clean local');
}, 600_000);

test.each([
  ['if (x < n) b[x] = a[x] + b[x];', true],
  ['for (int k = i; k < 4 * w * h; k += w * h) b[k] = a[k];', true],
  ['if (x >= n) return; b[x * h + y] = a[y * n + x];', true],
  ['for (int d = -1; d <= 1; d++) sum += a[clamp(i + d, 0, w * h - 1)]; b[i] = sum;', true],
  ['if (l == 0) b[g] = a[x];', true],
  ['b += x; for (int d = 0; d < 4; d++, a += w, b += w) *b = a[x];', true],
  ['b[x] = a[x + 4 * w - 1];', false],
  ['b[x] = b[x + 1] + a[0];', false],
])('the accesses of %s are placed beforehand: %s', (body, isPlaced) => {
  const starts = vi.spyOn(Shortcuts.prototype, 'noteStart');
  const buffers = [0, 1, 2].map(() => new Int32Array(256));
  const { faults } = runKernel(sourceOf(body), [...buffers, 61], { global: 64, local: 16 });
  const [{ code }] = starts.mock.contexts as Shortcuts[];
  expect(code.trust.every((flags) => flags === TRUST.whole)).toBe(isPlaced);
  expect(faults.length > 0).toBe(!isPlaced);
});

test.each([
  'for (int d = 0; d < 4; d++) { if (d > 1) k++; b[4 * i + k] = 1; }',
  'for (int d = 0; d < 2; d++) { b[4 * i + k] = 1; for (int e = 0; e < 2; e++) k++; }',
  'while (k < 3) k++; b[4 * i + k] = 1;',
  'do b[4 * i + k] = 1; while (++k < 3);',
  'tile[l] = 1; if (g != 500) barrier(CLK_LOCAL_MEM_FENCE); b[i] = tile[7 - l];',
  'tile[l] = 1; barrier(g == 500 ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE); b[i] = tile[7 - l];',
  'tile[l] = 1; int past = tile[l + 8]; if (g == 500) b[i] = past + 1;',
  'tile[l + 16 * (a[i] == a[4000])] = 1;',
  'for (int d = 0; d < g / 500 + 1; d++) tile[l + d] = 1;',
  'tile[l] = 1; atomic_add(&((global int (*)[8])b)[l][g == 500 ? 8 : 0], tile[l]);',
  'typedef struct { int v; } S; tile[l] = 0; ((global S *)b)[i + tile[l]] = ((global S (*)[8])a)[l][g / 60];',
])('nothing is missed in %s', (body) => {
  const memory = [0, 1, 2].map(() => ({ elements: 4, access: 'read-write' }));
  compareOnce(body, memory, 0, { global: [4160, 1], local: [8, 1] });
});

test.each([
  ['x < 3 ? 1 : 0', true],
  ['x < 3 ? 1 : 2', false],
])('a loop that goes on while %s has the accesses of only three work-items: %s', (test, isPlaced) => {
  const offers = vi.spyOn(Shortcuts.prototype, 'offerFor');
  const buffers = [0, 1, 2].map(() => new Int32Array(3));
  runKernel(sourceOf(`while (${test}) b[x] = 1;`), [...buffers, 0], { global: 8, mostGroups: 0 });
  expect(offers).toHaveLastReturnedWith(isPlaced ? TRUST.whole : 0);
});

test('an abandoned launch has touched what its groups did, in three dimensions', () => {
  const body = 'b[(get_global_id(2) * h + y) * w + x] = 1;';
  const memory = [0, 1, 2].map(() => ({ elements: 4, access: 'read-write' }));
  for (const groupOrder of ['forward', 'backward']) {
    for (const mostGroups of [2, 3, 7, 9, 14, 22]) {
      const options = { global: [6, 3, 3], local: [2, 1, 1], groupOrder, mostGroups };
      expect(compareOnce(body, memory, 0, options)).toEqual([`clean ${TRUST.whole}`]);
    }
  }
});
