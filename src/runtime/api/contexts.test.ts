import { expect, test } from 'vitest';
import { DEVICE_NAMES } from '../../scenario/scenario.ts';
import { QUERIES } from '../../spec/api/queries.ts';
import { findings, printed, refuses } from './testing/scripts.ts';

test.each(DEVICE_NAMES)(
  '%s answers every query, and meets the minimums of the full profile',
  async (device) => {
    const script = `
    const info = (name) => clGetDeviceInfo(device, name);
    const answers = [...[${Object.keys(QUERIES.cl_device_info)}].map(info), ...[${Object.keys(QUERIES.cl_platform_info)}].map((name) => clGetPlatformInfo(platform, name))];
    log(answers.filter((answer) => answer === undefined || Number.isNaN(answer)).length, /^OpenCL 3\\.0 /.test(info(CL_DEVICE_VERSION)));
    log(info(CL_DEVICE_MEM_BASE_ADDR_ALIGN) >= 1024, info(CL_DEVICE_LOCAL_MEM_SIZE) >= 32768, info(CL_DEVICE_MAX_MEM_ALLOC_SIZE) >= info(CL_DEVICE_GLOBAL_MEM_SIZE) / 4);
    log(!info(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) || (info(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE) >= 16384 && info(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE) >= 262144 && info(CL_DEVICE_MAX_ON_DEVICE_EVENTS) >= 1024));`;
    expect(await printed(script, { device })).toEqual(['0 true', 'true true true', 'true']);
  },
);

test('a context has the devices of its type, each once', async () => {
  const script = `
    const count = (c) => clGetContextInfo(c, CL_CONTEXT_DEVICES).length;
    log([CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_ALL].map((type) => count(clCreateContextFromType([CL_CONTEXT_PLATFORM, platform, 0], type))));
    log(count(clCreateContext(null, [device, device])), attempt(() => clCreateCommandQueue(clCreateContext(null, [devices[0]]), devices[1], 0)));`;
  expect(await printed(script, { device: 'two-gpus' })).toEqual(['2,1,2', '1 CL_INVALID_DEVICE']);
});

refuses('the errors of platforms, devices and contexts', '', {
  CL_DEVICE_NOT_FOUND: [
    'clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU)',
    'clCreateContextFromType(null, CL_DEVICE_TYPE_ACCELERATOR)',
  ],
  CL_INVALID_DEVICE_TYPE: ['clGetDeviceIDs(platform, 0)', 'clGetDeviceIDs(platform, 64)'],
  CL_INVALID_PLATFORM: [
    'clGetDeviceIDs(device, CL_DEVICE_TYPE_ALL)',
    'clCreateContext([CL_CONTEXT_PLATFORM, device, 0], devices)',
  ],
  CL_INVALID_DEVICE: ['clGetDeviceInfo(null, CL_DEVICE_NAME)', 'clCreateContext(null, [platform])'],
  CL_INVALID_PROPERTY: [
    'clCreateContext([1, 1, 0], devices)',
    'clCreateContext([CL_CONTEXT_INTEROP_USER_SYNC, 2, 0], devices)',
    'clCreateContext([CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM, platform, 0], devices)',
  ],
  CL_INVALID_MEM_OBJECT: ['clGetPipeInfo(ints(0), CL_PIPE_PACKET_SIZE)'],
  CL_INVALID_VALUE: [
    'clCreateContext(null, [])',
    'clGetDeviceInfo(device, CL_PLATFORM_NAME)',
    'clCreateSubDevices(device, [CL_DEVICE_PARTITION_EQUALLY, 1, 0])',
  ],
});

test('a failed probe is a note', async () => {
  expect(
    await findings('api-error', 'attempt(() => clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR));'),
  ).toEqual([
    expect.stringMatching(
      /^note - 1: clGetDeviceIDs fails with CL_DEVICE_NOT_FOUND: the platform has device 'Syncpoint discrete GPU'/,
    ),
  ]);
});

test.each([
  ['clCreatePipe(context, 0, 4, 4)', 'pipes'],
  ['clCreateProgramWithIL(context, new Uint8Array(4), 4)', 'SPIR-V'],
  ['clEnqueueNativeKernel(inOrder(), null, null, 0, null, null)', 'native kernels'],
  ['clCreateFromGLBuffer(context, 0, 1)', 'graphics interop'],
  ['clCreateContext([CL_GL_CONTEXT_KHR, 1, 0], devices)', 'graphics interop'],
  ['clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 4)', 'fine-grained SVM'],
])('%s is refused by name', async (call, feature) => {
  expect(await findings('api-error', call)).toEqual([
    expect.stringMatching(`^error .*: Syncpoint does not support ${feature}$`),
  ]);
});

test.each(DEVICE_NAMES)('what %s reports of itself fits together', async (device) => {
  const script = `
    const info = (name) => clGetDeviceInfo(device, name), has = (name) => info(CL_DEVICE_EXTENSIONS).split(' ').includes('cl_khr_' + name);
    const feature = (name) => info(CL_DEVICE_OPENCL_C_FEATURES).some((each) => each.name === '__opencl_c_' + name);
    const formats = clGetSupportedImageFormats(context, CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D);
    const stores = (order, type) => formats.some((f) => f.image_channel_order === order && f.image_channel_data_type === type);
    const required = [CL_UNORM_INT8, CL_UNORM_INT16, CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32, CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_HALF_FLOAT, CL_FLOAT];
    const q = inOrder(), out = ints(0);
    launch(q, 'enqueues', [out]);
    const holds = {
      formats: required.every((type) => stores(CL_R, type) && stores(CL_RGBA, type)) && stores(CL_BGRA, CL_UNORM_INT8),
      depth: has('depth_images') === stores(CL_DEPTH, CL_FLOAT),
      views: has('image2d_from_buffer') === info(CL_DEVICE_IMAGE_PITCH_ALIGNMENT) > 0,
      writes: has('3d_image_writes') === feature('3d_image_writes'),
      progress: !has('subgroups') || info(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS),
      language: feature('pipes') || info(CL_DEVICE_OPENCL_C_VERSION).startsWith('OpenCL C 1.2 '),
      queues: feature('device_enqueue') === info(CL_DEVICE_MAX_ON_DEVICE_QUEUES) > 0,
      macro: feature('device_enqueue') === (read(q, out)[0] === 1),
    };
    log('broken:' + Object.keys(holds).filter((name) => !holds[name]));`;
  const kernels =
    'kernel void enqueues(global int *out) {\n#ifdef __opencl_c_device_enqueue\n*out = 1;\n#endif\n}';
  expect(await printed(script, { device, kernels })).toEqual(['broken:']);
});
