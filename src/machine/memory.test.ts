import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Heap } from './heap.ts';
import { GlobalMemory } from './memory.ts';
import { build } from '../compiler/testing/build.ts';
import { createMachine } from './create.ts';

function setUp(source = '') {
  const faults = [];
  const machine = createMachine({ fault: (fault) => faults.push(fault) });
  const linked = build(source, '-cl-std=CL2.0');
  const program = machine.load(linked);
  const start = (allocations, items = 1, kernel = 0) => {
    const args = allocations.map((allocation) => ({ kind: 'pointer', allocation, offset: 0 }));
    const range = { dimensions: 1, offset: [0, 0, 0], global: [items, 1, 1], local: [1, 1, 1] };
    const options = { command: 0, subGroupSize: 1, itemOrder: 'forward', stepAtomics: false };
    return program.bind(linked.kernels[kernel], args).launch(range, options);
  };
  const run = (allocations, items = 1) => {
    const launch = start(allocations, items);
    for (let group = 0; group < items; group++) launch.startGroup(group).run(10_000);
    return launch.finish();
  };
  const buffer = (name, size, address?) => machine.memory.allocate({ name }, size, 'read-write', address);
  return { memory: machine.memory, faults, start, run, buffer };
}

const bytesOf = (...words: number[]) => new Uint8Array(Int32Array.from(words).buffer);

test('OPEN-10: writes, fills and copies keep definedness to the byte', () => {
  const SIZE = 100;
  const step = fc.tuple(
    fc.constantFrom('write', 'fill', 'undefine', 'copy'),
    fc.nat(SIZE),
    fc.nat(SIZE),
    fc.nat(SIZE),
  );
  const property = fc.property(fc.array(step), (steps) => {
    const { memory, buffer } = setUp();
    const target = buffer('b', SIZE);
    const defined = Array(SIZE).fill(false);
    for (const [kind, to, from, wanted] of steps) {
      const size = Math.min(wanted, SIZE - to, kind === 'copy' ? SIZE - from : SIZE);
      if (kind === 'write') memory.write(target, to, new Uint8Array(size));
      if (kind === 'fill') memory.fill(target, to, size, Uint8Array.of(1));
      if (kind === 'undefine') memory.undefine(target, to, size);
      if (kind === 'copy') memory.copy(target, from, target, to, size);
      if (kind === 'copy') defined.copyWithin(to, from, from + size);
      else defined.fill(kind !== 'undefine', to, to + size);
    }
    const edges = [...Array(SIZE + 1).keys()].filter(
      (i) => (defined[i - 1] ?? true) !== (defined[i] ?? true),
    );
    expect(memory.undefinedRanges(target, 0, SIZE)).toEqual(edges);
  });
  fc.assert(property, { seed: 1 });
});

test('OPEN-10: single bits stay defined from launch to launch and through a copy, and a byte once all its bits are', () => {
  const { memory, buffer, run, faults } = setUp(
    'kernel void k(global uint *w, global uint *bits) { *w &= ~*bits; }',
  );
  const [first, second, bits] = [buffer('first', 4), buffer('second', 4), buffer('bits', 4)];
  const clear = (word, mask: number) => {
    memory.write(bits, 0, bytesOf(mask));
    run([word, bits]);
    return memory.undefinedRanges(word, 0, 4);
  };
  expect(clear(first, 0x0f0f)).toEqual([0, 4]);
  memory.copy(first, 0, second, 0, 4);
  expect(clear(second, 0x70f0)).toEqual([1, 4]);
  memory.undefine(second, 0, 4);
  expect(clear(second, 0xf0f0)).toEqual([0, 4]);
  expect(faults).toEqual([]);
});

test('allocations never overlap, however they come and go', () => {
  const property = fc.property(fc.array(fc.integer({ min: -5, max: 900 }), { size: 'medium' }), (steps) => {
    const { memory, buffer } = setUp();
    const live = [];
    steps.forEach((step, i) => {
      if (step % 3 === 0 && live.length)
        memory.free(live.splice(Math.abs(step) % live.length, 1)[0].allocation);
      else if (step > 0)
        memory.fill(
          (live[live.length] = { allocation: buffer('b', step), i }).allocation,
          0,
          step,
          Uint8Array.of(i),
        );
    });
    for (const { allocation, i } of live)
      expect(new Set(memory.read(allocation, 0, allocation.size))).toEqual(new Set([i]));
  });
  fc.assert(property, { seed: 1 });
});

test("SVM-4: a kernel follows the host's pointers between allocations, until they are freed", () => {
  const { memory, buffer, run, faults } = setUp(`
    typedef struct Node { int value; global struct Node *next; } Node;
    kernel void sum(global Node *head) { for (global Node *n = head->next; n; n = n->next) head->value += n->value; }`);
  const [head, tail] = [buffer('head', 8, 0x1000), buffer('tail', 16, 0x1008)];
  memory.write(head, 0, bytesOf(1, 0x1010));
  memory.write(tail, 0, bytesOf(20, 0, 300, 0x1008));
  const { touches } = run([head]);
  expect([...memory.read(head, 0, 4)]).toEqual([...bytesOf(321)]);
  expect(touches.map(({ allocation, kind }) => `${allocation.owner.name} ${kind}`)).toEqual([
    'head read',
    'head write',
    'tail read',
  ]);
  expect(faults).toEqual([]);
  memory.free(tail);
  run([head]);
  expect(faults).toMatchObject([{ kind: 'freed', element: { name: 'tail' } }]);
});

test('launches that take turns keep their races apart, and see what the other has defined', () => {
  const { memory, buffer, start, faults } = setUp(`
    kernel void fill(global int *a) { a[get_global_id(0) % 2] = 1; }
    kernel void use(global int *a) { if (a[get_global_id(0)] != 1) a[3] = 0; }`);
  const shared = buffer('a', 16);
  const [fill, use] = [start([shared], 3), start([shared], 2, 1)];
  for (const group of [0, 1]) for (const launch of [fill, use]) launch.startGroup(group).run(100);
  expect([faults, memory.undefinedRanges(shared, 0, 16)]).toEqual([[], [8, 16]]);
  fill.startGroup(2).run(100);
  expect(faults).toMatchObject([{ kind: 'race', kernel: 'fill', earlier: { item: { global: [0] } } }]);
  expect(fill.finish().touches).toMatchObject([{ kind: 'write', ranges: [0, 8] }]);
});

test('SUB-1, SUB-2: a sub-buffer has its own bounds, and may not be used beside its parent', () => {
  const { memory, buffer, run, faults } = setUp(
    'kernel void k(global int *a, global int *b) { a[32] = 1; b[0] = 2; }',
  );
  const parent = buffer('parent', 512);
  const part = (origin: number, size: number) =>
    memory.window({ name: 'part' }, parent, origin, size, 'read-write');
  expect(run([part(0, 256), part(256, 256)]).touches.map(({ ranges }) => ranges)).toEqual([
    [128, 132],
    [256, 260],
  ]);
  run([part(0, 128), part(256, 256)]);
  run([parent, part(128, 128)]);
  expect(faults.map(({ kind }) => kind)).toEqual(['out-of-bounds', 'overlap']);
});

test('an address leads to the live buffer that it lies in or just past, and never to a freed one', () => {
  const heap = new Heap();
  const step = fc.tuple(fc.boolean(), fc.constantFrom(1, 128, 256, 4096, 4224, 20_000), fc.nat());
  fc.assert(
    fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
      heap.reset();
      const memory = new GlobalMemory(heap);
      const [live, addresses] = [[], []];
      for (const [allocates, size, which] of steps) {
        if (allocates || live.length === 0) {
          live.push(memory.allocate({ name: 'buffer' }, size, 'read-write'));
          addresses.push(live.at(-1).address, live.at(-1).address + size);
        } else memory.free(live.splice(which % live.length, 1)[0]);
      }
      for (const at of addresses)
        expect(memory.find(at)).toBe(
          live.find(({ address, size }) => address <= at && at <= address + size) ?? null,
        );
    }),
    { seed: 1 },
  );
});
