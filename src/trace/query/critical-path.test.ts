import { expect, test } from 'vitest';
import { criticalPath, sharesOf } from './critical-path.ts';
import { commandName } from './names.ts';
import { forRandomRuns } from './testing/graphs.ts';
import { DEVICE_QUEUE, runOf } from './testing/runs.ts';

async function commandsOnPath(script) {
  const { trace } = await runOf(script);
  return criticalPath(trace).flatMap(({ kind, command }) =>
    kind === 'running' ? commandName(trace, command) : [],
  );
}

test('a transfer that a kernel hides is off the path, and one that waits for the kernel is on it', async () => {
  const script = (list) => `const blurred = clEnqueueNDRangeKernel(a, blur, null, [4096], [64]); clFlush(a);
    clEnqueueWriteBuffer(b, other, CL_FALSE, 0, 4, data, ${list}); clFinish(b); clFinish(a);`;
  expect(await commandsOnPath(script('[]'))).toEqual(['blur']);
  expect(await commandsOnPath(script('[blurred]'))).toEqual(['blur', 'write other']);
});

test('busy compute units put an unordered kernel on the path', async () => {
  const script = `clEnqueueNDRangeKernel(a, blur, null, [4096], [64]); clFlush(a);
    clSetKernelArg(meet, 0, other); clEnqueueNDRangeKernel(b, meet, null, [4096], [4]); clFinish(b); clFinish(a);`;
  expect(await commandsOnPath(script)).toEqual(['blur', 'meet']);
});

test('the path runs through the children of a parent, which share one line', async () => {
  const { trace } = await runOf(
    `${DEVICE_QUEUE} clEnqueueNDRangeKernel(a, spawn, null, [64], [16]); clFinish(a);`,
  );
  const running = sharesOf(trace, criticalPath(trace)).filter(({ kind }) => kind === 'running');
  expect(running.map(({ command }) => trace.commands.parent[command]).sort()).toEqual([-1, 0]);
});

test('a run that hangs has none', async () => {
  const { trace } = await runOf('clWaitForEvents([clCreateUserEvent(context)]);');
  expect(criticalPath(trace)).toEqual([]);
});

test('the legs cover the run without a gap, and a command is on the path only while it runs', () =>
  forRandomRuns(({ trace }) => {
    const legs = criticalPath(trace);
    expect([...legs.map(({ start }) => start), trace.end]).toEqual([0, ...legs.map(({ end }) => end)]);
    for (const { command, start, end } of legs.filter(({ kind }) => kind === 'running')) {
      expect(start).toBe(trace.commands.started[command]);
      expect(end).toBeLessThanOrEqual(trace.commands.ended[command]);
    }
  }));
