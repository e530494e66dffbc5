import { expect, test } from 'vitest';
import { search } from './search.ts';
import { summarize } from './summary.ts';
import { named, runOf } from './testing/runs.ts';

const copyBeside = (queue: string) =>
  runOf(`
    const blurred = clEnqueueNDRangeKernel(a, blur, null, [4096], [64]);
    clFlush(a);
    clEnqueueReadBuffer(${queue}, other, CL_TRUE, 0, 64, data);
    clFinish(a);`);

test('a transfer overlaps a kernel only from another queue', async () => {
  const [apart, together] = [(await copyBeside('a')).trace, (await copyBeside('b')).trace];
  const copying = together.commands.ended[1] - together.commands.started[1];

  expect(summarize(apart)).toMatchObject({ hostCommands: 2, peakPending: 2, overlapping: 0 });
  expect(summarize(together)).toMatchObject({ copying, overlapping: copying });
  expect(summarize(apart).longestWaits[0]).toBe(named(apart, 'clEnqueueReadBuffer').row);
});

test('a search matches every word against kinds, names, queues and lines', async () => {
  const { trace } = await copyBeside('b');
  const commands = (query: string) => [...search(trace, query).commands];

  expect(['BLUR', 'blurred', 'read other', 'read pixels', 'host.ts:4', ''].map(commands)).toEqual([
    [0],
    [0],
    [1],
    [],
    [1],
    [0, 1],
  ]);
  expect([...search(trace, 'flush').calls]).toEqual([named(trace, 'clFlush').row]);
});
