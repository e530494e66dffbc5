import { describe, expect, test } from 'vitest';
import { checkScript } from './testing/check-script.ts';

const SET_UP = `const q = clCreateCommandQueue(context, device, 0);
const later = (callback) => { clSetEventCallback(clEnqueueMarkerWithWaitList(q), CL_COMPLETE, callback); clFlush(q); };
`;

const check = (script: string) => checkScript(SET_UP + script, {}, { budget: 100_000 });

describe('many callbacks (OPEN-12)', () => {
  test.each([
    ['spins', '', 20],
    ['sleeps', 'sleep(1)', 6],
  ])('that only count, while the main thread %s, are proved from one order', async (_, pause, count) => {
    const found = await check(`let arrived = 0;
      for (let i = 0; i < ${count}; i++) later(() => { arrived++; });
      while (arrived < ${count}) ${pause};
      console.log(arrived);`);
    expect(found).toMatchObject({ verdict: 'correct', outputs: [`${count}`] });
    expect(found.schedules).toBeLessThan(count + 10);
  });

  test('may all have counted before the loop begins', async () => {
    const found = await check(`let arrived = 0, waited = false;
      for (let i = 0; i < 2; i++) later(() => { arrived++; });
      while (arrived < 2) waited = true;
      console.log(waited);`);
    expect(found).toMatchObject({ verdict: 'correct', outputs: ['false', 'true'] });
  });

  test('may count twice between two turns of a loop that keeps what it reads', async () => {
    const found = await check(`let arrived = 0, last = -1;
      for (let i = 0; i < 3; i++) later(() => { arrived++; });
      for (let now; (now = arrived) < 3; ) last = now;
      console.log(last);`);
    expect(found).toMatchObject({ verdict: 'correct', outputs: ['-1', '0', '1', '2'] });
  });

  test('that share no variable have no order to try', async () => {
    const found = await check(`const gates = [];
      for (let i = 0; i < 20; i++) {
        const gate = clCreateUserEvent(context);
        gates.push(gate);
        later(() => clSetUserEventStatus(gate, CL_COMPLETE));
      }
      clWaitForEvents(gates);`);
    expect([found.verdict, found.schedules < 10]).toEqual(['correct', true]);
  });

  test('a wait for a count that others may pass can miss it', async () => {
    const found = await check(`let arrived = 0;
      for (let i = 0; i < 3; i++) later(() => { arrived++; });
      while (arrived !== 2);`);
    expect(found.verdict).toBe('faulty');
  });
});

test.each([
  ['an alias', 'const list = [], other = list;', 'other.push(1)', 'list.length'],
  ['a parameter', 'const list = [], add = (to) => to.push(1);', 'add(list)', 'list.length'],
  ['a method', 'class Box { n = 0; bump() { this.n++; } } const box = new Box();', 'box.bump()', 'box.n'],
  ['a built-in', 'const box = { n: 0 };', 'Object.assign(box, { n: 1 })', 'box.n'],
  [
    'a bound method',
    'const list = [], add = list.push.bind(list);',
    '[0].forEach(add)',
    'Math.sign(list.length)',
  ],
  ['a pattern', 'let n = 0;', '[n] = [1]', 'n'],
  ['a pattern of members', 'const box = { n: 0 };', '({ a: box.n } = { a: 1 })', 'box.n'],
  ['a handle', 'const e = clCreateUserEvent(context);', 'e.seen = 1', 'e.seen ?? 0'],
  ['a map', 'const map = new Map();', 'map.set(0, 0)', 'map.size'],
  [
    'a visitor',
    'const list = [0]; let same; list.forEach((_, __, all) => { same = all; });',
    'list.pop()',
    '1 - same.length',
  ],
  ['a getter', 'const box = { n: 0, get self() { return this; } }, same = box.self;', 'box.n = 1', 'same.n'],
  [
    "an object's own `get`",
    'const box = { n: 0, get() { return this; } }, same = box.get();',
    'box.n = 1',
    'same.n',
  ],
  ['a borrowed method', 'const list = [];', '[0].forEach(list.push, list)', 'Math.sign(list.length)'],
  ["a function's property", 'function f() {}', 'f.n = 1', "Number('n' in f)"],
  ['a generator', 'let n = 0; function* step() { n = 1; yield; } const it = step();', 'it.next()', 'n'],
])("a callback's change through %s may come between any two reads", async (_, declare, change, read) => {
  // More outcomes than the few shuffled runs could show by luck.
  const found = await check(`${declare} later(() => { ${change}; }); let seen = 0;
    for (let i = 0; i < 6; i++) { clFinish(q); seen += ${read}; }
    console.log(seen);`);
  expect(found).toMatchObject({ verdict: 'correct', outputs: ['0', '1', '2', '3', '4', '5', '6'] });
});

describe('a callback that could be interrupted (OPEN-11)', () => {
  const releasing = (
    body: string,
  ) => `const other = clCreateCommandQueue(context, device, 0); let done = false;
    later(() => { ${body} });
    while (!done);
    clReleaseCommandQueue(other);`;

  test('is correct if it says so last', async () => {
    const body = 'clEnqueueMarkerWithWaitList(other); clEnqueueMarkerWithWaitList(other); done = true;';
    expect((await check(releasing(body))).verdict).toBe('correct');
  });

  test('or if the main thread uses the same queue and then only waits for it', async () => {
    const { verdict } = await check(`let done = false;
      later(() => { clEnqueueMarkerWithWaitList(q); done = true; });
      clEnqueueMarkerWithWaitList(q);
      while (!done);
      clFinish(q);`);
    expect(verdict).toBe('correct');
  });

  test('is not called correct if it goes on after saying so', async () => {
    const { verdict, uncovered } = await check(
      releasing('done = true;\nclEnqueueMarkerWithWaitList(other);'),
    );
    expect([verdict, uncovered]).toEqual([
      'no-fault-found',
      ['what another thread may do just before host.ts:5 (OPEN-11)'],
    ]);
  });

  test('nor if a loop could end between two of its changes', async () => {
    const { verdict } = await check(`let begun = 0, ended = 0, done = 0;
      later(() => { begun++; clRetainContext(context); ended++; done++; });
      while (begun === ended && !done);
      console.log(done);`);
    expect(verdict).toBe('no-fault-found');
  });

  test('nor if it flushes a queue that may be gone by then', async () => {
    expect((await check(releasing('done = true; clFlush(other);'))).verdict).toBe('no-fault-found');
  });
});

test('a transfer behind a user event is ordered by whoever sets it, also in a run where nobody does', async () => {
  const kinds = async (flush: string, gate: string) => {
    const { findings } =
      await check(`const other = clCreateCommandQueue(context, device, 0), data = new Int32Array(4);
      const [from, to] = [0, 1].map(() => clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16, data));
      const gate = clCreateUserEvent(context);
      const read = clEnqueueReadBuffer(other, from, CL_FALSE, 0, 16, data);
      clSetEventCallback(read, ${gate}, () => clSetUserEventStatus(gate, CL_COMPLETE)); ${flush}
      clEnqueueMarkerWithWaitList(q, [gate]);
      clEnqueueWriteBuffer(q, to, CL_TRUE, 0, 16, data); clFinish(other);`);
    return findings
      .filter(({ severity }) => severity === 'error')
      .map(({ kind }) => kind)
      .sort();
  };
  expect(await kinds('clFlush(other);', 'CL_COMPLETE')).toEqual([]);
  expect(await kinds('', 'CL_COMPLETE')).toEqual(['missing-flush']);
  expect(await kinds('', 'CL_SUBMITTED')).toEqual(['command-race', 'missing-flush']);
});
