// Children as the runtime runs them.

import { expect, test } from 'vitest';
import { errorsOf, runScript, stdoutOf } from '../engine/testing/run-script.ts';

const HOST = `
  const queue = clCreateCommandQueue(context, device, 0);
  clCreateCommandQueueWithProperties(context, device, [
    CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
  ]);
  clEnqueueNDRangeKernel(queue, kernel('parent'), null, [2], [2]);
  clFinish(queue);`;

const runParent = (setUp: string, rest: string) =>
  runScript(HOST, {
    kernels: `kernel void parent() { int id = get_global_id(0); ${setUp}
      if (enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(2, 2), ${rest})) printf("refused"); }`,
  });

test('DEV-16, DEV-18: each child gets its own captures and fresh local memory', async () => {
  const result = await runParent(
    'char c = -id; double d = id + 0.5; int2 v = id; struct { short a[3]; } s = { { 1, 2, id } }; constant char *text = "ab" + id;',
    `^(local void *room) {
      local int *shared = room; shared[get_local_id(0)] = 10; barrier(CLK_LOCAL_MEM_FENCE);
      if (get_local_id(0)) printf("%d %g %d %d %s %d\\n", c, d, v.y, s.a[2], text, shared[0]);
    }, 8u`,
  );
  expect(errorsOf(result)).toEqual([]);
  expect(stdoutOf(result).trim().split('\n').sort()).toEqual(['-1 1.5 1 1 b 10', '0 0.5 0 0 ab 10']);
});

test('OPEN-10: an undefined value stays so when it is captured', async () => {
  const messages = async (block: string) =>
    (await runParent('long x; if (id) x = 1;', block)).findings
      .filter(({ severity }) => severity === 'error')
      .map(({ message }) => message);
  expect(await messages('^{ if (id) printf("%ld", x); }')).toEqual([]);
  expect(await messages('^{ printf("%ld", x); }')).toEqual([
    expect.stringContaining("prints 'x', which was never given a value"),
  ]);
});

test.each([
  ['int3 v; v.xz = 1;', 'v.z', 'v.y'],
  ['struct { char c; long a, b; } v; v.c = v.b = 1;', '(int)v.b + v.c', '(int)v.a'],
  ['struct { short a[9]; } v; v.a[id] = 1;', 'v.a[id]', 'v.a[id + 1]'],
])('OPEN-10: what is captured stays undefined part by part: %s', async (setUp, defined, undefinedPart) => {
  const errors = async (part: string) => errorsOf(await runParent(setUp, `^{ printf("%d", ${part}); }`));
  expect(await errors(defined)).toEqual([]);
  expect(await errors(undefinedPart)).toEqual([expect.stringContaining('uninitialized-read')]);
});
