import { expect, test } from 'vitest';
import { findings, printed, promises } from './testing/scripts.ts';

promises(
  'LIFE-1: releasing neither waits nor cancels',
  `
  const q = inOrder(), buf = ints(1), k = kernel('add'), out = new Int32Array(1);
  clSetKernelArg(k, 0, buf);
  clSetKernelArg(k, 1, 2);
  clReleaseEvent(clEnqueueTask(q, k));
  const e = clEnqueueReadBuffer(q, buf, CL_FALSE, 0, 4, out);
  clReleaseKernel(k);
  clReleaseMemObject(buf);
  clReleaseCommandQueue(q);
  clReleaseContext(context);
  clWaitForEvents([e]);
  log(out);`,
  ['3'],
);

promises(
  'LIFE-1, LIFE-3: destructors run newest first, once commands and sub-buffers are gone',
  `
  const q = inOrder(), whole = ints(1), sub = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, { origin: 0, size: 4 });
  const done = clCreateUserEvent(context), e = launch(q, 'slow', [sub]);
  clSetMemObjectDestructorCallback(whole, () => { log('older', status(e)); clSetUserEventStatus(done, CL_COMPLETE); });
  clSetMemObjectDestructorCallback(whole, () => log('newer'));
  clReleaseMemObject(whole);
  clFinish(q);
  sleep(1);
  log('parent kept', clGetMemObjectInfo(clGetMemObjectInfo(sub, CL_MEM_ASSOCIATED_MEMOBJECT), CL_MEM_SIZE));
  clReleaseMemObject(sub);
  clWaitForEvents([done]);`,
  ['parent kept 4', 'newer', 'older 0'],
);

promises(
  'LIFE-4: a context lasts until its objects are gone',
  `
  const own = clCreateContext(null, devices), buf = clCreateBuffer(own, 0, 4), done = clCreateUserEvent(context);
  clSetContextDestructorCallback(own, () => { log('deleted'); clSetUserEventStatus(done, CL_COMPLETE); });
  clRetainContext(own);
  log(clGetContextInfo(own, CL_CONTEXT_REFERENCE_COUNT));
  clReleaseContext(own);
  clReleaseContext(own);
  sleep(1);
  log('released');
  clReleaseMemObject(buf);
  clWaitForEvents([done]);`,
  ['2', 'released', 'deleted'],
);

test('LIFE-2: a kernel does not keep its arguments alive, even after an earlier launch', async () => {
  const script = `const q = inOrder(), buf = ints(1), k = kernel('slow'); clSetKernelArg(k, 0, buf); clEnqueueTask(q, k);
    clReleaseMemObject(buf);
    clEnqueueTask(q, k);`;
  expect(await findings('use-after-release', script)).toEqual([
    "error LIFE-2 3,2: clEnqueueTask fails with CL_INVALID_KERNEL_ARGS: buffer 'buf', argument 0 (int* out) of kernel 'k', was released on line 2",
  ]);
});

test.each([
  ['MemObject', 'ints(1)', 'CL_INVALID_MEM_OBJECT: buffer'],
  ['CommandQueue', 'inOrder()', 'CL_INVALID_COMMAND_QUEUE: queue'],
  ['Event', 'clEnqueueMarker(inOrder())', 'CL_INVALID_EVENT: event'],
  ['Kernel', "kernel('set')", 'CL_INVALID_KERNEL: kernel'],
  ['Program', "clCreateProgramWithSource(context, '')", 'CL_INVALID_PROGRAM: program'],
  ['Sampler', 'clCreateSamplerWithProperties(context)', 'CL_INVALID_SAMPLER: sampler'],
  ['Context', 'clCreateContext(null, devices)', 'CL_INVALID_CONTEXT: context'],
])('LIFE-2: a %s dies with its last reference', async (type, create, message) => {
  const script = `const it = ${create}; clRetain${type}(it); clRelease${type}(it);\nclRelease${type}(it);\nclRelease${type}(it);`;
  expect(await findings('use-after-release', script)).toEqual([
    expect.stringMatching(
      `^error LIFE-2 3,2: clRelease${type} fails with ${message} '\\w+' was released on line 2$`,
    ),
  ]);
});

test('LIFE-2: a callback may use an event that it was lent, but not release it', async () => {
  const script = `const q = inOrder(), e = clEnqueueMarker(q);
    clSetEventCallback(e, CL_COMPLETE, (event) => attempt(() => clReleaseEvent(event)));
    clReleaseEvent(e);
    clFinish(q);`;
  expect(await findings('use-after-release', script)).toEqual([expect.stringMatching(/^error LIFE-2 2,3: /)]);
});

test('a bad handle is not taken for a released one, and releasing NULL is only a note', async () => {
  const script = 'const q = inOrder();\nattempt(() => clReleaseMemObject(null));\nclRetainMemObject(q);';
  expect((await findings('api-error', script)).sort()).toEqual([
    "error - 3: clRetainMemObject fails with CL_INVALID_MEM_OBJECT: queue 'q' was given where a memory object is needed",
    'note - 2: clReleaseMemObject fails with CL_INVALID_MEM_OBJECT: NULL was given where a memory object is needed',
  ]);
});

test('LIFE-4: a kernel that nobody waits for may end with its context', async () => {
  const ending = (wait: string) => `const q = inOrder(); launch(q, 'slow', [ints(1)]); ${wait}(q);
    clReleaseContext(context);`;
  expect(await findings('portability', ending('clFlush'))).toEqual([
    "note LIFE-4 2,1: the program releases its context and never waits for kernel 'slow' (host.ts:1), which a driver may then cut short",
  ]);
  expect(await findings('portability', ending('clFinish'))).toEqual([]);
});

promises(
  'LIFE-1: an event keeps its context',
  `
  const own = clCreateContext(null, [device]), event = clCreateUserEvent(own), done = clCreateUserEvent(context);
  clSetContextDestructorCallback(own, () => { log('deleted'); clSetUserEventStatus(done, CL_COMPLETE); });
  clReleaseContext(own);
  sleep(1);
  log(clGetContextInfo(clGetEventInfo(event, CL_EVENT_CONTEXT), CL_CONTEXT_NUM_DEVICES));
  clReleaseEvent(event);
  clWaitForEvents([done]);`,
  ['1', 'deleted'],
);

test('LIFE-2: among many released events, each is known by its own name and lines', async () => {
  const lines = await printed(`const q = inOrder(), all = [];
    for (let i = 0; i < 3; i++) { const a = clEnqueueMarker(q), b = clEnqueueMarker(q); all.push(a, b, clEnqueueMarker(q)); }
    all.slice(0, 6).forEach(clReleaseEvent);
    all.slice(6).forEach(clReleaseEvent);
    for (const event of all.slice(3)) try { status(event); } catch (error) { log(error.message); }`);
  const names = ["event 'a'", "event 'b'", 'the event of line 2'];
  expect(lines).toEqual(
    [3, 4].flatMap((line) => names.map((name) => `clGetEventInfo: ${name} was released on line ${line}`)),
  );
});
