// Edits in the dialects that are slow to build. repairs.test.ts follows others through a real rebuild.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findHostCall } from './host-call.ts';
import { Patch } from './patch.ts';
import { Source, type Edit } from './source.ts';
import { statementsOf } from './statements.ts';

const edited = (source: Source, edits: Edit[] | undefined) =>
  new Patch(edits!, () => source).changes[0].after;

test('a method of the C++ bindings gives its queue and its flag', () => {
  const source = new Source(
    'a.cpp',
    'void f() {\n  gpus[i]->queue.enqueueReadBuffer(buffer, false, 0, 4, &x);\n}',
  );
  const call = findHostCall(source, 2, 'clEnqueueReadBuffer')!;
  expect(call.spot.queue.flush).toBe('gpus[i]->queue.flush();');
  expect(edited(source, call.madeBlocking())).toContain('(buffer, true, 0');
});

test('a C wait list grows, whatever lies between its arguments', () => {
  const source = new Source(
    'a.c',
    'void f() {\n  CHECK(clEnqueueTask(q, pick("a,)", 2), /* , */\n    1, &first, NULL));\n}',
  );
  expect(edited(source, findHostCall(source, 2, 'clEnqueueTask')!.waitingFor('second'))).toContain(
    '2, (cl_event[]){first, second}, NULL));',
  );
});

test.each([
  ['a macro', '#define RUN clEnqueueTask(q, k, 0, 0, 0)'],
  ['a comment', '// clEnqueueTask(q, k, 0, 0, 0);'],
  ['one of two on a line', 'clEnqueueTask(q, k, 0, 0, 0); clEnqueueTask(r, k, 0, 0, 0);'],
])('a call in %s is left alone', (_, line) => {
  expect(findHostCall(new Source('a.c', `void f() {\n${line}\n}`), 2, 'clEnqueueTask')).toBeUndefined();
});

test('a queue that is picked with a side effect is not named again', () => {
  const source = new Source('a.c', 'void f() { clEnqueueTask(queues[n++], k, 0, 0, 0); }');
  expect(findHostCall(source, 1, 'clEnqueueTask')!.spot).toBeUndefined();
});

test.each([
  ['"kernel void k() {\\n"\n"  a();\\n"\n"}";', '"  b();\\n"\n"  a();\\n"'],
  ['{"kernel void k() {\\n",\n"  a();\\n",\n"}"};', '"  b(); a();\\n",'],
  ['R"cl(kernel void k() {\n  a();\n})cl";', '\n  b();\n  a();\n'],
  ['TEXT(kernel void k() {\n  a();\n});', '\n  b();\n  a();\n'],
])('a statement goes into the kernel %j', (literal, expected) => {
  const kernel = new Source('a.cpp', `auto text = ${literal}\nint main() { puts("{"); }`).kernelAt(2);
  const [statement] = kernel.around(kernel.offsetOf(2));
  expect(edited(kernel, kernel.beside(statement, 'before', 'b();'))).toContain(expected);
});

test('any text splits into statements that lie within it', () => {
  const pieces = fc.constantFrom(...'{}()[];=\n "', 'if', 'else ', 'do ', 'for', 'case x:', 'try', '=>', 'x');
  const holds = (parts: string[], isScript: boolean) => {
    const code = parts.join('');
    return statementsOf(code, isScript).every(({ start, end }) => start <= end && end <= code.length);
  };
  fc.assert(fc.property(fc.array(pieces, { maxLength: 40, size: 'max' }), fc.boolean(), holds), {
    seed: 1,
    numRuns: 2000,
  });
});

test('the C++ bindings get an event and a wait list, after the arguments that were left out', () => {
  const source = new Source('a.cpp', 'void f() {\n  q.enqueueNDRangeKernel(k, cl::NullRange, 8);\n}');
  const call = findHostCall(source, 2, 'clEnqueueNDRangeKernel')!;
  expect(edited(source, call.event('done').edits)).toContain(
    'cl::Event done;\n  q.enqueueNDRangeKernel(k, cl::NullRange, 8, cl::NullRange, nullptr, &done);',
  );
  expect(edited(source, call.waitingFor('e'))).toContain(
    'std::vector<cl::Event> wait_list{e};\n  q.enqueueNDRangeKernel(k, cl::NullRange, 8, cl::NullRange, &wait_list);',
  );
});

test.each([
  ['a.c', 'clEnqueueTask(q, k, 3, (cl_event[]){two[0], two[1], e}, NULL);'],
  ['a.cpp', 'cl_event wait_list[] = {two[0], two[1], e}; clEnqueueTask(q, k, 3, wait_list, NULL);'],
])('a wait list in %s is made longer', (file, expected) => {
  const source = new Source(file, 'void f() { clEnqueueTask(q, k, 2, two, NULL); }');
  expect(edited(source, findHostCall(source, 1, 'clEnqueueTask')!.waitingFor('e'))).toContain(expected);
});
