// Small random scripts whose callbacks share variables and objects with the main thread, and what each can print.
//
// The model runs the same statements, and lets any thread go on wherever the running one makes a call.

import fc from 'fast-check';
import { enumerate } from './enumerate.ts';

const CALL = 'clGetPlatformIDs();';
const STATEMENTS = [
  'count++;',
  'count++;',
  'count--;',
  'value = 2 * value + 1;',
  'value = count;',
  'list.push(value);',
  'value = list.length;',
  'box.held += 3;',
  'rows[0].push(count);',
  'value = alias.held;',
  'bump();',
];

const statement = fc.constantFrom(...STATEMENTS);
const body = fc.oneof(
  { weight: 3, arbitrary: fc.constant(['count++;']) },
  { weight: 3, arbitrary: fc.tuple(statement) },
  { weight: 1, arbitrary: fc.tuple(statement, statement) },
);

export const callbackPrograms = fc.record({
  /** A call comes between two statements of a thread. */
  callbacks: fc.array(body, { minLength: 2, maxLength: 3 }),
  main: fc.array(statement, { maxLength: 1 }),
  /** It waits until this many callbacks have counted, if there are so many that only count. */
  awaits: fc.nat(3),
});

type Sample = typeof callbackPrograms extends fc.Arbitrary<infer Value> ? Value : never;

const HELPERS = 'const alias = box; function bump() { value += 5; }';
const RESULT = 'JSON.stringify([count, value, list, box, rows])';
const start = () => ({ count: 0, value: 0, list: [], box: { held: 0 }, rows: [[]] });

export function writeCallbacks({ callbacks, main, awaits }: Sample) {
  const all = [...callbacks.flat(), ...main];
  const counts = callbacks.flat().filter((each) => each === 'count++;').length;
  const target = all.includes('count--;') ? -Infinity : Math.min(awaits, counts);
  const script = `const q = clCreateCommandQueue(context, device, 0), e = clEnqueueMarkerWithWaitList(q); clFlush(q);
    let count = 0, value = 0; const list = [], box = { held: 0 }, rows = [[]]; ${HELPERS}
    ${callbacks.map((each) => `clSetEventCallback(e, CL_COMPLETE, () => { ${each.join(CALL)} });`).join('\n')}
    ${main.map((each) => each + CALL)}
    while (count < ${target});
    console.log(JSON.stringify([count, value, [...list], box, rows]));`;

  const outputs = new Set<string>();
  const perform = (code: string, variables: object) => {
    const copy = structuredClone(variables);
    return [copy, new Function('variables', `with (variables) { ${HELPERS} ${code} }`)(copy)];
  };
  const threads = [main, ...callbacks];
  enumerate({ variables: start() as object, next: threads.map(() => 0) }, ({ variables, next }) => {
    if (next[0] === main.length && perform(`return count >= ${target};`, variables)[1])
      outputs.add(perform(`return ${RESULT};`, variables)[1]);
    return threads.flatMap((statements, thread) => {
      const code = statements[next[thread]];
      return code
        ? { variables: perform(code, variables)[0], next: next.with(thread, next[thread] + 1) }
        : [];
    });
  });
  return { script, outputs: [...outputs].sort() };
}
