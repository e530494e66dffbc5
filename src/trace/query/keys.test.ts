import { expect, test } from 'vitest';
import { subjectKey, subjectOfKey } from './keys.ts';
import { DEVICE_QUEUE, runOf } from './testing/runs.ts';

const SCRIPT = `${DEVICE_QUEUE}
  for (const queue of [a, b]) clEnqueueNDRangeKernel(queue, spawn, null, [8], [2]);
  clFlush(a); clFinish(b); clFinish(a);`;

test('every command and call has a key that leads back to it', async () => {
  const { trace } = await runOf(SCRIPT);
  expect(trace.commands.length).toBe(18);
  for (const table of ['commands', 'calls'] as const) {
    for (let row = 0; row < trace[table].length; row++) {
      expect(subjectOfKey(trace, subjectKey(trace, { table, row }))).toEqual({ table, row });
    }
  }
});

test('a key names the same child under another schedule', async () => {
  for (const seed of [1, 2, 3]) {
    const { trace } = await runOf(SCRIPT, { driver: 'shuffle', seed });
    const { row } = subjectOfKey(trace, 'host.ts:2#1/5@kernels.cl:6#0')!;
    const { workItem, parent, occurrence } = trace.commands;
    expect([workItem[row], occurrence[parent[row]]]).toEqual([5, 1]);
  }
});

test('a key that is damaged, or from another program, names nothing', async () => {
  const { trace } = await runOf(SCRIPT);
  for (const key of [
    '',
    'call/',
    'host.ts:2#2',
    'host.ts:9#0',
    'host.ts:2#0/8@kernels.cl:6#0',
    'call/host.ts:3#3',
  ]) {
    expect(subjectOfKey(trace, key), key).toBeNull();
  }
});
