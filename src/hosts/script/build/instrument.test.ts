import fc from 'fast-check';
import { expect, test } from 'vitest';
import { record } from '../testing/recorded.ts';

const WATCHING = 'const t = new Int32Array([3, 1, 2]); clEnqueueReadBuffer(null, null, CL_FALSE, 0, 12, t);';
const SET_UP = `const log = [], note = (x) => (log.push(x), x), a = [1, 2, [3, 4]], o = { a, n: null, f() { return this.a } }; let v = 0;`;

/** Runs the code both instrumented in QuickJS and as it is in this engine. */
async function expectSameMeaning(body: string) {
  const code = `${SET_UP} let r; try { r = (() => { ${body} })() } catch (e) { r = e.name }
    console.log(JSON.stringify([r, log, a, v, [...t]]));`;
  const expected: string[] = [];
  const inert = {
    clEnqueueReadBuffer() {},
    CL_FALSE: 0,
    console: { log: (line: string) => expected.push(line) },
  };
  new Function(...Object.keys(inert), `'use strict'; ${WATCHING}${code}`)(...Object.values(inert));
  const { lines, buildErrors } = await record(WATCHING + code);
  expect([...buildErrors, ...lines]).toEqual(expected);
}

test.each([
  'v = 1\na[0] = 2\no.f()[1]++\nreturn v',
  'return o.n?.b[0].c',
  'return o.n?.[note(0)].f()',
  'return o?.f()[2]?.[1]',
  'return o["f"]()[0]',
  'return o[note("f")]()',
  'delete a[note(0)]; return typeof[1][note(0)]',
  'a[note(0), 1] = note(5); (a[note(0)]) = 7',
  'outer: for (const x of a) for (;;) { v++; continue outer }',
  'do v++; while (v < 3) a[0] = v',
  'if (v) a[0] = 1; else a[1] = note(2)',
  'switch (v) { case 0: a[0]++\n a[1]++ }',
  'class A { static #n = note(1); x = note(2); get 0() { return A.#n } } class B extends A { f() { return super[0] } } return new B().f()',
  'const c = [Map]; return new c[0]([[1, 2]]).size + new c[note(0)]().size',
  'function* g() { yield* t; a[yield 1] = yield 2 } return [...g()]',
  'const f = (x = a[note(1)], { y = note(3) } = {}) => ({ x, y }); return f()',
  'const f = () => () => {}; const g = function () {}; return [f.name, g.name]',
  'const tag = (s, ...x) => [s.raw, x]; return tag`a${a[0]}b${note(1), 2}`',
  '[a[0], a[1]] = [a[1], a[0]]; ({ 0: t[2], ...o.rest } = a); return o.rest',
  'return [t instanceof Int32Array, t.constructor === Int32Array, t.map((x) => x * 2), Int32Array.name, t.toSorted()]',
  'class V extends Int32Array {} return [new V(2) instanceof V, new V(2).slice() instanceof V]',
  'let n = 0; const s = { get more() { return ++n < 9 } }; while (s.more); return n',
])('the meaning of %j is kept', expectSameMeaning);

test('the meaning of random expressions is kept', async () => {
  const { expression } = fc.letrec<{ expression: string; target: string }>((tie) => {
    const e = tie('expression');
    const form = (parts: fc.Arbitrary<string>[], make: (...parts: string[]) => string) =>
      fc.tuple(...parts).map((values) => make(...values));
    return {
      target: form([fc.constantFrom('a', 't', 'o.a', 'o.f()', 'note(t)', 'a[2]'), e], (x, i) => `${x}[${i}]`),
      expression: fc.oneof(
        { maxDepth: 4, depthSize: 'medium' },
        fc.constantFrom('0', '1', 'v', 'v++'),
        tie('target'),
        form([e], (x) => `note(${x})`),
        form([e], (x) => `o.n?.a[${x}]`),
        form([e], (x) => `o?.a[${x}]`),
        form([e], (x) => `((x) => t[x])(${x})`),
        form([e, e], (x, y) => `(${x}\n, ${y})`),
        form([e, e], (x, y) => `(${x} ? ${y} : 2)`),
        form([tie('target'), e], (x, y) => `(${x} = (${y}) & 3)`),
        form([e], (x) => `Math.max(...t, (${x}) | 0)`),
      ),
    };
  });
  await fc.assert(
    fc.asyncProperty(expression, (code) => expectSameMeaning(`return ${code}`)),
    { seed: 1, numRuns: 150 },
  );
});

test('a call knows its own line, whatever its arguments call', async () => {
  const { calls } = await record(`const make = () =>
    clCreateUserEvent(null);
    clWaitForEvents([
      make(),
      clEnqueueMarker(null)]);
    [null]
      .forEach(clFlush);`);
  expect(calls.map(({ name, line }) => `${name} ${line}`)).toEqual([
    'clCreateUserEvent 2',
    'clEnqueueMarker 5',
    'clWaitForEvents 3',
    'clFlush 7',
  ]);
});

test('objects are named after the outermost variable that receives them when they are made', async () => {
  const { labels } = await record(`const make = () => { const inner = clCreateUserEvent(null); return inner };
    const plain = make(), alias = [plain].at(0), list = [0, 1].map(make), [left, right] = [make(), make()];
    let later; later = make();
    const holder = { field: make() }, slots = [];
    slots[4] = make(); slots.push(make());`);
  expect(labels.slice(1).join(' ')).toBe('plain list[0] list[1] left right later field slots[4] slots[5]');
});

test('an enqueue asks for an event only if the script takes it', async () => {
  const { calls } = await record('clEnqueueTask(null, null); const e = clEnqueueTask(null, null);');
  expect(calls.map(({ args }) => args.at(-1))).toEqual([false, true]);
});
