// Each limit of a run, made small, so that an endless program meets it at once.

import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { BUILD_LIMITS, LIMITS } from '../spec/limits.ts';
import { runScript, stdoutOf } from './testing/run-script.ts';

const SET_UP = `const queue = clCreateCommandQueue(context, device, 0), buffer = clCreateBuffer(context, 0, 1024);
clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES,
  CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE]);
const fill = () => clEnqueueFillBuffer(queue, buffer, new Int32Array(1), 0, 1024);
const launch = (name, size = [1]) => {
  const launched = kernel(name);
  clSetKernelArg(launched, 0, buffer);
  clEnqueueNDRangeKernel(queue, launched, null, size);
  clFinish(queue);
};
fill(); clFinish(queue); console.log('so far');
`;

const kernels = `void again(global int *x, int left) {
  if (left) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ again(x, left - 1); });
  else printf("deepest\\n");
}
kernel void chain(global int *x) { again(x, -1); }
kernel void deep(global int *x) { again(x, 8000); }
kernel void endless(global int *x) { for (uint i = 0; ; i++) x[i % 256] += i; }
kernel void once(global int *x) { for (int i = 0; i < 256; i++) x[i] += i; }`;

function lower(name: keyof typeof LIMITS, value: number) {
  const before = LIMITS[name];
  Object.assign(LIMITS, { [name]: value });
  onTestFinished(() => void Object.assign(LIMITS, { [name]: before }));
}

test.for<[keyof typeof LIMITS, number, string, string]>([
  ['commands', 1000, 'for (;;) fill(), clFinish(queue);', 'more than 1,000 commands'],
  ['pendingCommands', 1000, 'for (;;) fill();', '1,000 commands that are not complete'],
  ['apiCalls', 1000, 'for (;;) clRetainMemObject(buffer);', '1,000 OpenCL calls'],
  ['childDepth', 1000, 'launch("chain");', '1,000 generations'],
  [
    'kernelSteps',
    1e6,
    'launch("endless");',
    '1,000,000 loop steps and work-items, and is still running at kernels.cl:7',
  ],
  ['kernelSteps', 2e9, 'launch("once", [65536, 65536, 65536]);', '2,000,000,000 loop steps and work-items'],
  ['allKernelSteps', 1e4, 'for (;;) launch("once");', 'all kernels together passed the limit of 10,000'],
  ['outputBytes', 2 ** 20, 'for (;;) console.log("x".repeat(999));', 'printed more than 1 MiB'],
  ['deviceMemoryBytes', 2 ** 20, 'for (;;) clCreateBuffer(context, 0, 2 ** 16);', '1 MB of device memory'],
  [
    'transferBytes',
    2 ** 30,
    `const [a, b] = [0, 1].map(() => clCreateBuffer(context, 0, 2 ** 20));
     for (;;) clEnqueueCopyBuffer(queue, a, b, 0, 0, 2 ** 20), clFinish(queue);`,
    'transfers passed the limit of 1 GiB',
  ],
])('%s ends a run by name, and the run so far is kept', async ([name, value, script, message]) => {
  lower(name, value);
  const result = await runScript(SET_UP + script, { kernels });
  expect([result.outcome, result.reason?.message]).toEqual(['over-limit', expect.stringContaining(message)]);
  expect([stdoutOf(result).slice(0, 7), result.trace.commands.completed[0] > 0]).toEqual(['so far\n', true]);
});

test.for<[keyof typeof LIMITS, string, string, number]>([
  ['scriptSteps', 'for (let n = 0; ; ) n++;', 'host.ts', SET_UP.split('\n').length],
  ['kernelSteps', 'launch("endless");', 'kernels.cl', 7],
])('%s points at the endless loop, not at the call before it', async ([name, script, file, line]) => {
  lower(name, 1e6);
  const { reason } = await runScript(SET_UP + script, { kernels });
  expect(reason?.locations).toMatchObject([{ file, line }]);
});

test('a complete command is not pending', async () => {
  lower('pendingCommands', 10);
  const script = `${SET_UP} for (let i = 0; i < 50; i++) fill(), clFinish(queue);`;
  expect((await runScript(script)).outcome).toBe('exited');
});

test('a long chain of children runs on a driver that names each one', async () => {
  const result = await runScript(`${SET_UP} launch('deep');`, { kernels, driver: 'shuffle' });
  expect(stdoutOf(result)).toBe('so far\ndeepest\n');
});

test('a script that nests too deeply is told so', async () => {
  const { findings } = await runScript(`${'['.repeat(1e5)}${']'.repeat(1e5)}`);
  expect(findings[0].message).toContain('nest too deeply');
});

test('docs/limits.md gives every limit its value', () => {
  const UNITS = { MiB: 2 ** 20, GiB: 2 ** 30, million: 1e6, billion: 1e9 };
  const rows = readFileSync('docs/limits.md', 'utf8').matchAll(/\| ([\d,.]+) ?(\w*) +\| `([\w.]+)` +\|$/gm);
  const stated = [...rows].map(([, number, unit, name]) => [
    name,
    number.replaceAll(',', '') * (UNITS[unit] ?? 1),
  ]);
  const { idlePolls, ...rest } = LIMITS;
  expect(Object.fromEntries(stated)).toEqual({
    ...rest,
    ...BUILD_LIMITS,
    'idlePolls.script': idlePolls.script,
    'idlePolls.native': idlePolls.native,
  });
});
