// Advice on random programs, followed as a user would follow it: by changing the text.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scriptScenario } from '../testing/run-script.ts';
import { adviceOn, KERNELS, SET_UP } from './testing/advice-on.ts';

const STEPS = [
  (queue: string) => `clEnqueueNDRangeKernel(${queue}, fill, null, [8]);`,
  (queue: string) => `clEnqueueReadBuffer(${queue}, buf, CL_FALSE, 0, 32, out);`,
  (queue: string) => `clEnqueueReadBuffer(${queue}, buf, CL_TRUE, 0, 32, out);`,
  (queue: string) => `clEnqueueWriteBuffer(${queue}, buf, CL_TRUE, 0, 32, out);`,
  (queue: string) => `clEnqueueMarkerWithWaitList(${queue});`,
  (queue: string) => `clFinish(${queue});`,
  () => 'console.log(out[0]++);',
];
const programs = fc
  .array(fc.tuple(fc.constantFrom(...STEPS), fc.constantFrom('a', 'b', 'loose')), {
    minLength: 3,
    maxLength: 6,
  })
  .map((steps) => steps.map(([step, queue]) => step(queue)))
  .map((lines) => SET_UP + [STEPS[0]('a'), ...lines, ...['a', 'b', 'loose'].map(STEPS[5])].join('\n'));

const judge = (script: string) => adviceOn(scriptScenario(script, { kernels: KERNELS }));

test('fixes lead to a correct program, which stays so with all its spare waits gone', async () => {
  const seen = { fixes: 0, notes: 0 };
  const holds = async (script: string) => {
    let { verification, advice } = await judge(script);
    while (verification.verdict === 'faulty') {
      const [repair] = Object.values(advice.repairs);
      expect(repair, script).toBeDefined();
      ({ verification, advice } = await judge((script = repair.changes[0].after)));
      expect(verification.verdict).toBe(repair.verdict);
      seen.fixes++;
    }
    const spare = advice.notes.map(({ locations }) => locations[0].line);
    const lines = script
      .split('\n')
      .map((line, i) =>
        spare.includes(i + 1)
          ? line.replace(/^cl(Finish|WaitFor).*/, '').replace('CL_TRUE', 'CL_FALSE')
          : line,
      );
    const lean = (await judge(lines.join('\n'))).verification;
    expect([lean.verdict, lean.own.output]).toEqual(['correct', verification.own.output]);
    seen.notes += spare.length;
  };
  await fc.assert(fc.asyncProperty(programs, holds), { seed: 4, numRuns: 15, endOnFailure: true });
  expect(Math.min(seen.fixes, seen.notes)).toBeGreaterThan(10);
});
