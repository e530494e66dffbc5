import { expect, test } from 'vitest';
import { nativeScenario } from '../../hosts/native/testing/run-native.ts';
import { scriptScenario } from '../testing/run-script.ts';
import { adviceOn, KERNELS, SET_UP } from './testing/advice-on.ts';

const LAUNCH = 'const filled = clEnqueueNDRangeKernel(a, fill, null, [8]);';

/** `script` starts on line 3, after the launch. */
async function notesOn(script: string) {
  const { verification, advice } = await adviceOn(
    scriptScenario(`${SET_UP}${LAUNCH}\n${script}`, { kernels: KERNELS }),
  );
  expect([verification.verdict, advice.isComplete]).toEqual(['correct', true]);
  return advice.notes.map(({ locations, message }) => `${locations[0].line}: ${message}`);
}

test('clFinish before a blocking read is spare on one queue, and needed across two', async () => {
  const readOn = (queue: string) => `clFinish(a);
clEnqueueReadBuffer(${queue}, buf, CL_TRUE, 0, 32, out);
console.log(out[0]);`;
  expect(await notesOn(readOn('a'))).toEqual([
    expect.stringMatching(
      /^3: correctness does not need this clFinish\. It costs [\d.]+ µs of simulated time/,
    ),
  ]);
  expect(await notesOn(readOn('b'))).toEqual([]);
});

test('of three waits that stand in for each other, one is kept', async () => {
  const notes = await notesOn(`const read = clEnqueueReadBuffer(a, buf, CL_TRUE, 0, 32, out);
clWaitForEvents([read]);
clFinish(a);
console.log(out[0]);`);
  expect(notes.map((note) => parseInt(note))).toEqual([4, 5]);
});

test('a blocking flag is spare if a later wait covers its command', async () => {
  const notes = await notesOn(`clEnqueueWriteBuffer(a, buf, CL_TRUE, 0, 4, new Int32Array([1]));
clEnqueueReadBuffer(a, buf, CL_TRUE, 0, 32, out);
console.log(out[0]);`);
  expect(notes).toEqual([expect.stringMatching(/^3: .* this clEnqueueWriteBuffer to block\./)]);
});

test('a wait that is needed only as a flush is needed', async () => {
  const script = 'clFinish(a);\nclEnqueueReadBuffer(b, buf, CL_TRUE, 0, 32, out, [filled]);';
  expect(await notesOn(script)).toEqual([]);
});

test('the last wait of a program is kept, though nothing reads the result', async () => {
  expect(await notesOn('clFlush(a);\nclFinish(a);')).toEqual([]);
});

test('a wait that settles the output is kept, though no race would follow', async () => {
  const script = `clFlush(a);
clWaitForEvents([filled]);
console.log(clGetEventInfo(filled, CL_EVENT_COMMAND_EXECUTION_STATUS));
clEnqueueReadBuffer(a, buf, CL_TRUE, 0, 32, out);`;
  expect(await notesOn(script)).toEqual([]);
});

test('a wait that a host timer relies on is said to be so, and one after the timer is not', async () => {
  const notes = await notesOn(`const start = performance.now();
clFinish(a);
console.log(performance.now() - start);
clEnqueueReadBuffer(a, buf, CL_TRUE, 0, 32, out);
clFinish(a);`);
  expect(notes).toEqual([
    expect.stringMatching(/^4: correctness does not need this clFinish, but a host timer relies on it\./),
    expect.stringMatching(/^7: correctness does not need this clFinish\./),
  ]);
});

test('a C host is rechecked too', async () => {
  const host = `#include <CL/cl.h>
int main(void) {
  cl_platform_id p; cl_device_id d; int value = 1;
  clGetPlatformIDs(1, &p, 0); clGetDeviceIDs(p, CL_DEVICE_TYPE_ALL, 1, &d, 0);
  cl_context c = clCreateContext(0, 1, &d, 0, 0, 0);
  cl_command_queue q = clCreateCommandQueueWithProperties(c, d, 0, 0);
  cl_mem m = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, 4, &value, 0);
  if (clEnqueueReadBuffer(q, m, CL_TRUE, 0, 4, &value, 0, 0, 0) != CL_SUCCESS) return 2;
  if (clFinish(q) != CL_SUCCESS) return 3;
  return value - 1;
}`;
  const { advice } = await adviceOn(nativeScenario({ 'host.c': host }));
  expect(advice.notes.map(({ locations }) => locations)).toEqual([[{ file: 'host.c', line: 9 }]]);
});
