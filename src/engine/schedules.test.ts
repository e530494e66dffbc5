// A link may hold any schedule. Whatever it says, the run is a legal one.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CONFORMING_DRIVERS } from '../scenario/scenario.ts';
import { run } from './run.ts';
import { simulate } from './simulate.ts';
import { errorsOf, prepareScript, stdoutOf } from './testing/run-script.ts';

const SCRIPT = `const queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
const out = new Int32Array(1), buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, out), count = kernel('count');
clSetKernelArg(count, 0, buffer);
const counted = clEnqueueNDRangeKernel(queue, count, null, [8]);
clSetEventCallback(counted, CL_COMPLETE, () => {});
clGetEventInfo(counted, CL_EVENT_COMMAND_EXECUTION_STATUS);
clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, out, [counted]);
console.log(out[0]);`;
const kernels = 'kernel void count(global int *n) { if (atomic_inc(n) > get_local_size(0) + 8) *n = 0; }';
const KINDS = [
  'submit',
  'pace',
  'poll',
  'callback',
  'group-size',
  'group-order',
  'residency',
  'atomic',
  'in-place',
];
const VERBS = ['submit', 'start', 'group', 'finish', 'callback'];

test('no choice or move, however wrong, changes the answer of a correct program', async () => {
  const prepared = await prepareScript(SCRIPT, { kernels });
  const { settings } = prepared.scenario;
  const met = simulate(prepared.program!, { ...settings, schedule: { stepped: true, choices: {} } });
  const names = met.choices.points.map(({ name }) => name);
  expect(names.length).toBeGreaterThan(2);
  const keys = [
    'host.ts:4#0',
    'host.ts:4#0 0',
    'host.ts:4#0 -1',
    'host.ts:7#0',
    'host.ts:4#0/9@x:1#0',
    '*',
    '',
    'constructor',
  ];
  const phrases = (verbs: string[]) =>
    fc.tuple(fc.constantFrom(...verbs), fc.constantFrom(...keys)).map((words) => words.join(' '));
  const schedules = fc.record(
    {
      stepped: fc.boolean(),
      choices: fc.dictionary(
        fc.oneof(fc.constantFrom(...names, '__proto__'), phrases(KINDS), fc.string()),
        fc.oneof(fc.nat(8), fc.maxSafeNat()),
      ),
      moves: fc.array(fc.oneof(fc.constantFrom('host', 'host-until-blocked', 'rest'), phrases(VERBS)), {
        maxLength: 6,
      }),
    },
    { requiredKeys: ['stepped', 'choices'] },
  );
  fc.assert(
    fc.property(fc.constantFrom(...CONFORMING_DRIVERS), schedules, (driver, schedule) => {
      const result = run(prepared, {}, { ...settings, driver, schedule });
      expect([result.outcome, stdoutOf(result), errorsOf(result)]).toEqual(['exited', '8\n', []]);
    }),
    { seed: 7, numRuns: 300 },
  );
});
