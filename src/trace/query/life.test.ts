import { expect, test } from 'vitest';
import { NEVER } from '../table.ts';
import type { Trace } from '../trace.ts';
import { stretchesOf } from './life.ts';
import { subjectName } from './names.ts';
import { DEVICE_QUEUE, named, runOf } from './testing/runs.ts';

function why(trace: Trace, name: string, state: string) {
  const stretch = stretchesOf(trace, named(trace, name)).find((each) => each.state === state);
  return (
    stretch &&
    [stretch.text, stretch.cause && subjectName(trace, stretch.cause), stretch.end === NEVER && 'forever']
      .filter(Boolean)
      .join(' ')
  );
}

test('a command waits for its flush and then for its wait list, with no gap in its life', async () => {
  const { trace } = await runOf(`
    const blurred = clEnqueueNDRangeKernel(a, blur, null, [4096], [64]);
    const read = clEnqueueReadBuffer(b, pixels, CL_FALSE, 0, 64, data, [blurred]);
    clFlush(a);
    clWaitForEvents([read]);`);

  expect(why(trace, 'blur', 'queued')).toBe('Not flushed until clFlush');
  expect(why(trace, 'blur', 'running')).toMatch(/^64 work-groups on \d+ compute units$/);
  expect(why(trace, 'read pixels', 'queued')).toBe('Not flushed until the implicit flush in clWaitForEvents');
  expect(why(trace, 'read pixels', 'submitted')).toBe('Its wait list names blur');
  expect(why(trace, 'clWaitForEvents', 'blocked')).toBe('The host waits for read pixels');

  const life = stretchesOf(trace, named(trace, 'read pixels'));
  expect([...life.map(({ start }) => start), trace.commands.completed[1]]).toEqual([
    trace.commands.queued[1],
    ...life.map(({ end }) => end),
  ]);
});

test('a hang leads, cause by cause, to the queue that nobody flushed', async () => {
  const { trace } = await runOf(`
    const blurred = clEnqueueNDRangeKernel(a, blur, null, [64], [64]);
    clEnqueueReadBuffer(b, pixels, CL_FALSE, 0, 64, data, [blurred]);
    clFinish(b);`);

  expect(why(trace, 'clFinish', 'blocked')).toBe("The host waits for all of 'b', up to read pixels forever");
  expect(why(trace, 'read pixels', 'submitted')).toBe('Its wait list names blur forever');
  expect(why(trace, 'blur', 'queued')).toBe("Nothing flushes 'a' after this enqueue forever");
});

test('a barrier holds a later command back; busy compute units only delay one', async () => {
  const { trace } = await runOf(`
    clEnqueueNDRangeKernel(loose, blur, null, [4096], [64]);
    clEnqueueNDRangeKernel(loose, meet, null, [4], [4]);
    clEnqueueBarrierWithWaitList(loose);
    clEnqueueReadBuffer(loose, pixels, CL_TRUE, 0, 64, data);`);

  expect(why(trace, 'read pixels', 'submitted')).toBe('Held back by barrier');
  expect(why(trace, 'meet', 'ready')).toBe('The compute units are busy with blur');
});

test('a parent that has ended waits for its children, and they for it', async () => {
  const { trace } = await runOf(
    `${DEVICE_QUEUE} clEnqueueNDRangeKernel(a, spawn, null, [3], [3]); clFinish(a);`,
  );

  expect(why(trace, 'spawn', 'ended')).toMatch(/^Its own work is done; it waits for 3 children, up to /);
  const waiting = stretchesOf(trace, { table: 'commands', row: 1 }).find(
    ({ state }) => state === 'submitted',
  );
  expect(waiting).toMatchObject({ rule: 'DEV-8', cause: named(trace, 'spawn') });
});

test('a user event names the call that set it', async () => {
  const { trace } = await runOf(
    'const gate = clCreateUserEvent(context); clSetUserEventStatus(gate, CL_COMPLETE);',
  );
  expect(why(trace, 'gate', 'submitted')).toBe('Waits to be set by clSetUserEventStatus');
});
