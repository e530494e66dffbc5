import { expect, test } from 'vitest';
import { DEVICE_QUEUE, runOf } from '../query/testing/runs.ts';
import type { RunResult } from '../result.ts';
import { NONE } from '../table.ts';
import { captionOf } from './caption.ts';
import { holdOn, lineAt, printedAt, queuesAt, stateAt } from './now.ts';
import { Steps, stepsOf } from './steps.ts';

const HAND_OFF = `
  const blurred = clEnqueueNDRangeKernel(a, blur, null, [2], [1]);
  clEnqueueReadBuffer(b, pixels, CL_FALSE, 0, 8, data, [blurred]);
  clFlush(a);
  clFinish(b);
  console.log('done');`;

const stepAt = ({ trace }: RunResult, key: string) => stepsOf(trace).at(stepsOf(trace).indexOfKey(key));

test('each step has a sentence, and causes come before their effects', async () => {
  const result = await runOf(HAND_OFF);
  const steps = stepsOf(result.trace);
  const first = steps.indexOfKey('queued host.ts:2#0');
  const captions = Array.from({ length: steps.length - first }, (_, i) =>
    captionOf(result, steps.at(first + i)),
  );
  expect(captions).toMatchInlineSnapshot(`
    [
      "The host enqueues kernel 'blur' on 'a'.",
      "The host enqueues the read of 'pixels' on 'b'.",
      "The host calls clFlush.",
      "The flush in clFlush submits kernel 'blur' from 'a'.",
      "The host calls clFinish.",
      "The flush in clFinish submits the read of 'pixels' from 'b'.",
      "The host blocks in clFinish, waiting for all of 'b'.",
      "Kernel 'blur' is ready: nothing holds it back.",
      "Kernel 'blur' starts.",
      "Work-group 0 of kernel 'blur' runs on compute unit 0.",
      "Work-group 1 of kernel 'blur' runs on compute unit 1.",
      "Kernel 'blur' is complete.",
      "The read of 'pixels' starts on copy engine 0.",
      "The read of 'pixels' is complete.",
      "The call of clFinish returns, and the host goes on.",
      "The program prints “done”.",
      "The run is over.",
    ]
  `);
});

test('a key names the same step in a fresh list, and under another driver', async () => {
  const script = `${DEVICE_QUEUE}${HAND_OFF}
    clSetEventCallback(clEnqueueNDRangeKernel(a, spawn, null, [2], [1]), CL_COMPLETE, () => clFlush(b));
    clFlush(a);`;
  const { trace } = await runOf(script);
  const [steps, fresh] = [stepsOf(trace), new Steps(trace)];
  for (let index = 0; index < steps.length; index++) expect(fresh.indexOfKey(steps.keyAt(index))).toBe(index);

  const other = await runOf(script, { driver: 'shuffle', seed: 4 });
  expect(captionOf(other, stepAt(other, 'group:1 host.ts:2#0'))).toMatch(/^Work-group 1 of kernel 'blur'/);
});

test.each([
  '',
  'started',
  'started host.ts:99#0',
  'group:7 host.ts:2#0',
  'blocked host.ts:2#0',
  'print host.ts:2#0',
  'constructor',
])('%j names no step', async (key) =>
  expect(stepsOf((await runOf(HAND_OFF)).trace).indexOfKey(key)).toBe(NONE),
);

test('states, queues, the line and the output are those of the step', async () => {
  const result = await runOf(HAND_OFF);
  const { trace } = result;
  const describe = (key: string) => {
    const step = stepAt(result, key);
    const pending = queuesAt(trace, step).map((queue) => queue.pending.length);
    const states = [0, 1].map((command) => stateAt(trace, step, command));
    return [...states, pending.join(''), lineAt(trace, step)?.line, printedAt(trace, step)];
  };
  expect(describe('start')).toEqual([undefined, undefined, '', undefined, 0]);
  expect(describe('queued host.ts:2#0')).toEqual(['queued', undefined, '100', 2, 0]);
  expect(describe('started host.ts:2#0')).toEqual(['running', 'submitted', '110', 5, 0]);
  expect(describe('completed host.ts:2#0')).toEqual(['complete', 'submitted', '010', 5, 0]);
  expect(describe('returned call/host.ts:5#0')).toEqual(['complete', 'complete', '000', 5, 0]);
  expect(describe('print call/host.ts:5#0')).toEqual(['complete', 'complete', '000', 5, 5]);
  expect(holdOn(trace, stepAt(result, 'started host.ts:2#0'), 1)).toMatchObject({
    rule: 'LIST-1',
    cause: { row: 0 },
  });
});

test('one flush of many commands is one step', async () => {
  const result = await runOf('\nfor (let i = 0; i < 50; i++) clEnqueueMarkerWithWaitList(a);\nclFinish(a);');
  expect(captionOf(result, stepAt(result, 'submitted host.ts:2#49'))).toBe(
    "The flush in clFinish submits 50 commands from 'a'.",
  );
  expect(stepAt(result, 'submitted host.ts:2#7').kind).toBe('call');
});
