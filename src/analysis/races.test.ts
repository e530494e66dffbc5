import { expect, test } from 'vitest';
import { checkScript } from '../engine/verify/testing/check-script.ts';
import { KERNELS, ran } from '../runtime/api/testing/scripts.ts';

async function errorsIn(script: string, kernels = '') {
  const { findings, outcome } = await ran(script, { kernels: KERNELS + kernels });
  expect(outcome).toBe('exited');
  return findings.filter(({ severity }) => severity === 'error');
}
const rulesIn = async (script: string, kernels?: string) =>
  (await errorsIn(script, kernels)).map(({ rule }) => rule);

test.each([
  [
    'pointer = clEnqueueMapBuffer(q, pin, CL_TRUE, CL_MAP_WRITE, 0, 8)',
    'clEnqueueUnmapMemObject(q, pin, pointer)',
  ],
  [
    'pointer = clEnqueueMapBuffer(q, pin, CL_TRUE, CL_MAP_READ, 0, 8)',
    'clEnqueueUnmapMemObject(q, pin, pointer)',
  ],
  [
    'clEnqueueSVMMap(q, CL_TRUE, CL_MAP_WRITE, (pointer = clSVMAlloc(context, 0, 8, 0)), 8)',
    'clEnqueueSVMUnmap(q, pointer)',
  ],
])('MAP-2: a write from a mapping must be over before the unmap: %s', async (map, unmap) => {
  const script = (
    queue: string,
  ) => `const q = inOrder(), other = inOrder(), pin = ints(1, 2), buf = ints(0, 0);
    let pointer; ${map};
    clEnqueueWriteBuffer(${queue}, buf, CL_FALSE, 0, 8, pointer);
    ${unmap}; clFinish(q); clFinish(other);`;
  expect(await rulesIn(script('other'))).toEqual(['MAP-2']);
  expect(await rulesIn(script('q'))).toEqual([]);
});

test('HPTR-3: a buffer is read into its own array only while no command uses it', async () => {
  const script = (list: string) => `const q = outOfOrder(), array = new Int32Array(2);
    const own = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 8, array);
    const copied = clEnqueueCopyBuffer(q, own, ints(0, 0), 0, 0, 8);
    clEnqueueReadBuffer(q, own, CL_TRUE, 0, 8, array, ${list}); clFinish(q);`;
  expect(await rulesIn(script('[]'))).toEqual(['HPTR-3']);
  expect(await rulesIn(script('[copied]'))).toEqual([]);
});

test("ATOM-5: a work-group's scope does not reach another launch", async () => {
  const script = "const q = outOfOrder(); launch(q, 'count', []); launch(q, 'count', []); clFinish(q);";
  const kernels = (scope: string) => `global atomic_int total = ATOMIC_VAR_INIT(0);
    kernel void count() { atomic_fetch_add_explicit(&total, 1, memory_order_relaxed, memory_scope_${scope}); }`;
  expect(await rulesIn(script, kernels('work_group'))).toEqual(['ATOM-5']);
  expect(await rulesIn(script, kernels('device'))).toEqual([]);
});

test.each([
  ['acq_rel', 'no-fault-found'],
  ['relaxed', 'faulty'],
])('OPEN-18: children that hand over through a counter of order %s get %s', async (order, verdict) => {
  const kernels = `kernel void top(global int *parts, global atomic_int *done) {
    int own = get_global_id(0);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{
      parts[own] = 1;
      if (atomic_fetch_add_explicit(done, 1, memory_order_${order}, memory_scope_device) == 1) parts[2] = parts[0] + parts[1];
    });
  }`;
  const script = `const q = clCreateCommandQueue(context, device, 0), top = kernel('top');
    clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES,
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT]);
    for (const i of [0, 1]) clSetKernelArg(top, i, clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 12, new Int32Array(3)));
    clEnqueueNDRangeKernel(q, top, null, [2], [1]); clFinish(q);`;
  expect((await checkScript(script, { kernels })).verdict).toBe(verdict);
});

test('a kernel that overtakes the write of its input is told of the race, and not to fill the buffer', async () => {
  const script = `const q = inOrder(), upload = inOrder(), buf = clCreateBuffer(context, 0, 4);
    clEnqueueWriteBuffer(upload, buf, CL_FALSE, 0, 4, new Int32Array(1));
    launch(q, 'add', [buf, 1]); clFinish(q); clFinish(upload);`;
  expect(await rulesIn(script)).toEqual(['QUEUE-3']);
});

test.each([
  [
    "const q = outOfOrder(), buf = ints(0); for (const i of [1, 2]) launch(q, 'set', [buf, i]); clFinish(q);",
    "before an earlier one from the same line has finished writing them: 'q' is an out-of-order queue",
    "put the earlier one's event in the later one's wait list",
  ],
  [
    `const q = inOrder(), out = new Int32Array(1), done = clEnqueueReadBuffer(q, ints(1), CL_FALSE, 0, 4, out);
    clSetEventCallback(done, CL_RUNNING, () => out[0]); clFinish(q);`,
    'a callback for CL_RUNNING may run before the command is complete',
    'register the callback for CL_COMPLETE',
  ],
  [
    `const q = inOrder(), out = new Int32Array(1), first = clEnqueueMarkerWithWaitList(q);
    clEnqueueReadBuffer(q, ints(1), CL_FALSE, 0, 4, out);
    clSetEventCallback(first, CL_COMPLETE, () => out[0]); clFinish(q);`,
    "a callback reads 4 bytes of 'out'",
    "do this in a callback of that command's event",
  ],
])('a race is put in words that fit its cause: %#', async (script, message, fix) => {
  expect(await errorsIn(script)).toMatchObject([
    { message: expect.stringContaining(message), fix: expect.stringContaining(fix) },
  ]);
});
