import { expect, test } from 'vitest';
import { findings, KERNELS, printed, promises, ran, refuses } from './testing/scripts.ts';

const kernels = `${KERNELS}
  typedef struct { int a; float b; } Pair;
  kernel void values(char c, ushort s, uint u, long l, float f, double d, int3 v, Pair p) {
    printf("%d %u %u %ld %g %g %v3d %d %g\\n", c, s, u, l, f, d, v, p.a, p.b);
  }
  kernel void shared(global const int *restrict in, local int *scratch) { local int own[4]; own[0] = scratch[0] = in == 0; printf("%d\\n", own[0] + scratch[0]); }
  __attribute__((reqd_work_group_size(2, 1, 1))) kernel void pairs(global int *out) { out[get_global_id(0)] = get_local_size(0); }
  kernel void ids(global int *out) { out[get_global_linear_id()] = 10 * get_global_id(1) + get_global_id(0); }`;

promises(
  'ARG-1: an enqueue freezes values and handles, but not contents',
  `
  const q = inOrder(), a = ints(0), b = ints(0), k = kernel('add'), value = new Int32Array([1]);
  const gate = clCreateUserEvent(context);
  clSetKernelArg(k, 0, a);
  clSetKernelArg(k, 1, value);
  value[0] = 50;
  clEnqueueTask(q, k, [gate]);
  clSetKernelArg(k, 1, 2);
  clEnqueueTask(q, k);
  const clone = clCloneKernel(k);
  clSetKernelArg(k, 0, b);
  clEnqueueTask(q, k);
  clEnqueueTask(q, clone);
  clEnqueueWriteBuffer(inOrder(), a, CL_TRUE, 0, 4, new Int32Array([100]));
  clSetUserEventStatus(gate, CL_COMPLETE);
  log(read(q, a), read(q, b));`,
  ['105 2'],
);

test('plain numbers take the type of their parameter', async () => {
  const script = `
    const q = inOrder(), pair = new DataView(new ArrayBuffer(8));
    pair.setInt32(0, 7, true);
    pair.setFloat32(4, 0.25, true);
    launch(q, 'values', [200, -1, 2 ** 32 - 1, -(2n ** 60n) - 1n, 1.5, 1e100, [1, -2, 3.9], pair]);
    launch(q, 'shared', [null, 4]);
    clFinish(q);`;
  expect(await printed(script, { kernels })).toEqual([
    '-56 65535 4294967295 -1152921504606846977 1.5 1e+100 1,-2,3 7 0.25',
    '2',
  ]);
});

test('ARG-2: a callback and the main thread may not set arguments of one kernel object unordered', async () => {
  const rules = async (used: string) => {
    const { findings } = await ran(`
      const q = inOrder(), k = kernel('set'), clone = clCloneKernel(k), e = clEnqueueMarker(q);
      clSetEventCallback(e, CL_COMPLETE, () => clSetKernelArg(${used}, 1, 1));
      clSetKernelArg(k, 1, 2);
      clFinish(q);`);
    return findings.map(({ rule }) => rule);
  };
  expect(await rules('k')).toEqual(['ARG-2']);
  expect(await rules('clone')).toEqual([]);
});

test('ARG-2: an unset argument is named', async () => {
  expect(
    await findings(
      'api-error',
      "const k = kernel('add'); clSetKernelArg(k, 0, ints(1)); clEnqueueTask(inOrder(), k);",
    ),
  ).toEqual([
    "error ARG-2 1: clEnqueueTask fails with CL_INVALID_KERNEL_ARGS: argument 1 (int value) of kernel 'k' has not been set",
  ]);
});

refuses(
  'the errors of clSetKernelArg',
  `const k = kernel('set'), values = kernel('values'), shared = kernel('shared'), buf = ints(1);`,
  {
    CL_INVALID_ARG_INDEX: ['clSetKernelArg(k, 2, 0)', 'clGetKernelArgInfo(k, 2, CL_KERNEL_ARG_NAME)'],
    CL_KERNEL_ARG_INFO_NOT_AVAILABLE: ['clGetKernelArgInfo(k, 0, CL_KERNEL_ARG_NAME)'],
    CL_INVALID_ARG_SIZE: [
      'clSetKernelArg(k, 1, new Float64Array(1))',
      'clSetKernelArg(values, 6, [1, 2])',
      'clSetKernelArg(shared, 1, 0)',
    ],
    CL_INVALID_ARG_VALUE: [
      'clSetKernelArg(k, 1, buf)',
      'clSetKernelArg(values, 7, 1)',
      'clSetKernelArg(shared, 1, buf)',
    ],
    CL_INVALID_MEM_OBJECT: [
      'clSetKernelArg(k, 0, 3)',
      'clSetKernelArg(k, 0, new Int32Array(1))',
      'clSetKernelArg(k, 0, k)',
    ],
    CL_INVALID_CONTEXT: ['clSetKernelArg(k, 0, clCreateBuffer(clCreateContext(null, devices), 0, 4))'],
  },
  { kernels },
);

promises(
  'a range has an offset, uneven groups, or the group size that its kernel requires',
  `
  const q = inOrder(), out = ints(0, 0, 0, 0, 0, 0), k = kernel('ids');
  clSetKernelArg(k, 0, out);
  clEnqueueNDRangeKernel(q, k, [1, 2], [3, 2], [2, 1]);
  log(read(q, out));
  launch(q, 'pairs', [out], 6);
  log(read(q, out));`,
  ['21,22,23,31,32,33', '2,2,2,2,2,2'],
  { kernels },
);

refuses(
  'the errors of a launch',
  `
  const q = inOrder(), buf = ints(0, 0, 0, 0), withBuffer = (...args) => { const k = kernel(...args); clSetKernelArg(k, 0, buf); return k; };
  const k = withBuffer('ids'), uniform = withBuffer('ids', '-cl-uniform-work-group-size'), pairs = withBuffer('pairs');`,
  {
    CL_INVALID_WORK_DIMENSION: [
      'clEnqueueNDRangeKernel(q, k, null, [1, 1, 1, 1])',
      'clEnqueueNDRangeKernel(q, k, null, [])',
    ],
    CL_INVALID_GLOBAL_OFFSET: ['clEnqueueNDRangeKernel(q, k, [2 ** 32 - 1], [2])'],
    CL_INVALID_WORK_GROUP_SIZE: [
      'clEnqueueNDRangeKernel(q, uniform, null, [3], [2])',
      'clEnqueueNDRangeKernel(q, k, null, [4], [0])',
      'clEnqueueNDRangeKernel(q, k, null, [64, 64], [64, 64])',
      'clEnqueueNDRangeKernel(q, pairs, null, [4], [4])',
      'clEnqueueTask(q, pairs)',
    ],
    CL_OUT_OF_RESOURCES: ["launch(q, 'shared', [buf, clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE)])"],
    CL_INVALID_CONTEXT: ['clEnqueueTask(clCreateCommandQueue(clCreateContext(null, devices), device, 0), k)'],
    CL_INVALID_KERNEL: ['clEnqueueTask(q, null)'],
  },
  { kernels },
);

test('a kernel describes its parameters, groups and sub-groups', async () => {
  const script = `
    const k = kernel('shared', '-cl-kernel-arg-info'), arg = (name) => clGetKernelArgInfo(k, 0, name);
    clSetKernelArg(k, 1, 100);
    log(clGetKernelInfo(k, CL_KERNEL_FUNCTION_NAME), clGetKernelInfo(k, CL_KERNEL_NUM_ARGS), arg(CL_KERNEL_ARG_TYPE_NAME), arg(CL_KERNEL_ARG_NAME));
    log(arg(CL_KERNEL_ARG_TYPE_QUALIFIER) === (CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT), arg(CL_KERNEL_ARG_ADDRESS_QUALIFIER) === CL_KERNEL_ARG_ADDRESS_GLOBAL);
    log(clGetKernelWorkGroupInfo(k, null, CL_KERNEL_LOCAL_MEM_SIZE), clGetKernelWorkGroupInfo(kernel('pairs'), device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE));
    log(clGetKernelSubGroupInfo(k, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, [10, 10]), clGetKernelSubGroupInfo(k, device, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, [2]));`;
  expect(await printed(script, { kernels })).toEqual([
    'shared 2 int* in',
    'true true',
    '116 2,1,1',
    '4 64,1,1',
  ]);
});

promises(
  'a kernel that requires a group size can have no larger one',
  "log(clGetKernelWorkGroupInfo(kernel('pairs'), device, CL_KERNEL_WORK_GROUP_SIZE));",
  ['2'],
  { kernels },
);

promises(
  'a launch may use all that the device reports, and no more',
  `const q = inOrder(), sampler = clCreateSampler(context, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
  const take = (count, type, value, types = '') => attempt(() => {
    const p = clCreateProgramWithSource(context, types + 'kernel void k(' + Array.from({ length: count }, (_, i) => type + ' a' + i) + ') {}');
    clBuildProgram(p);
    const k = clCreateKernel(p, 'k');
    for (let i = 0; i < count; i++) clSetKernelArg(k, i, value);
    clEnqueueTask(q, k);
  });
  for (const extra of [0, 1]) {
    const most = (name) => clGetDeviceInfo(device, name) + extra, bytes = most(CL_DEVICE_MAX_PARAMETER_SIZE);
    log(...new Set([
      take(most(CL_DEVICE_MAX_SAMPLERS), 'sampler_t', sampler),
      take(most(CL_DEVICE_MAX_CONSTANT_ARGS), 'constant int *', null),
      take(1, 'Big', new Uint8Array(bytes), 'typedef struct { char c[' + bytes + ']; } Big;'),
      take(1, 'local int *', most(CL_DEVICE_LOCAL_MEM_SIZE)),
    ]));
  }
  clFinish(q);`,
  ['CL_SUCCESS', 'CL_OUT_OF_RESOURCES'],
);

test('DEV-18: a child is refused, and reported, with no local memory or with more than the device has', async () => {
  const script = `
    clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0]);
    const q = inOrder(), k = kernel('parent', '-g'), out = ints(1);
    clSetKernelArg(k, 0, out);
    const most = clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE);
    for (const bytes of [most, most + 1, 0]) {
      clSetKernelArg(k, 1, bytes);
      clEnqueueTask(q, k);
      log(read(q, out));
    }`;
  const kernels = `kernel void parent(global int *out, uint bytes) {
    *out = enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^(local void *p) {}, bytes);
  }`;
  const result = await ran(script, { kernels });
  expect(result.output.map(({ text }) => text).join('')).toBe('0\n-5\n-51\n');
  expect(result.findings.map(({ rule }) => rule)).toContain('DEV-18');
});

promises(
  "DEV-16: the children of two launches of one kernel get each launch's own buffer",
  `
  const q = inOrder(), a = ints(0), b = ints(10), k = kernel('parent', '-cl-std=CL2.0');
  clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES,
    CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE]);
  for (const buffer of [a, b, b]) clSetKernelArg(k, 0, buffer), clEnqueueTask(q, k);
  log(read(q, a), read(q, b));`,
  ['1 12'],
  {
    kernels: `kernel void parent(global int *out) {
      enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ *out += 1; });
    }`,
  },
);
