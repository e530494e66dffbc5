import { expect, test } from 'vitest';
import { findings, printed, promises, refuses } from './testing/scripts.ts';

const SET_UP = `
  const q = inOrder(), O = [0, 0, 0], count = (n) => Int32Array.from({ length: n }, (_, i) => i);
  const format = (image_channel_order, image_channel_data_type) => ({ image_channel_order, image_channel_data_type }), INT = format(CL_R, CL_SIGNED_INT32);
  const create = (image_type, fields, flags = 0, host = null, f = INT) => clCreateImage(context, flags, f, { image_type, ...fields }, host);
  const flat = (flags, host, f) => create(CL_MEM_OBJECT_IMAGE2D, { image_width: 2, image_height: 2 }, flags, host, f);
  const pixels = (image, origin, region) => { const out = new Int32Array(region[0] * region[1] * region[2]); clEnqueueReadImage(q, image, CL_TRUE, origin, region, 0, 0, out); return out; };`;

const kernels = `
  kernel void line(read_only image1d_t in, global int *out) { out[0] = read_imagei(in, 1).x; }
  kernel void lines(read_only image1d_array_t in, global int *out) { out[0] = read_imagei(in, (int2)(1, 2)).x; }
  kernel void plane(read_only image2d_t in, global int *out) { out[0] = read_imagei(in, (int2)(1, 2)).x; }
  kernel void planes(read_only image2d_array_t in, global int *out) { out[0] = read_imagei(in, (int4)(1, 2, 1, 0)).x; }
  kernel void volume(read_only image3d_t in, global int *out) { out[0] = read_imagei(in, (int4)(1, 2, 1, 0)).x; }
  kernel void sample(read_only image2d_t in, sampler_t s, global int *out) { out[0] = read_imagei(in, s, (float2)(1.25f, 0.75f)).x; }
  kernel void paint(write_only image2d_t out, float4 colour) { write_imagef(out, (int2)(0, 0), colour); }`;

test.each([
  ['line', 'IMAGE1D', '{ image_width: 3 }', [1, 0, 0], 1],
  [
    'lines',
    'IMAGE1D_ARRAY',
    '{ image_width: 3, image_array_size: 3, image_row_pitch: 16, image_slice_pitch: 32 }',
    [1, 2, 0],
    17,
  ],
  ['plane', 'IMAGE2D', '{ image_width: 3, image_height: 3, image_row_pitch: 16 }', [1, 2, 0], 9],
  [
    'planes',
    'IMAGE2D_ARRAY',
    '{ image_width: 3, image_height: 3, image_array_size: 2, image_row_pitch: 16, image_slice_pitch: 64 }',
    [1, 2, 1],
    25,
  ],
  [
    'volume',
    'IMAGE3D',
    '{ image_width: 3, image_height: 3, image_depth: 2, image_row_pitch: 16 }',
    [1, 2, 1],
    21,
  ],
])('the host and the kernel %s find the same pixel of a padded %s', async (name, type, fields, at, value) => {
  const script = `${SET_UP}
    for (const flags of [CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR]) {
      const image = create(CL_MEM_OBJECT_${type}, ${fields}, flags, count(32)), out = ints(0);
      launch(q, '${name}', [image, out]);
      const mapped = clEnqueueMapImage(q, image, CL_TRUE, CL_MAP_READ, [${at}], [1, 1, 1]);
      log(read(q, out), pixels(image, [${at}], [1, 1, 1]), new Int32Array(mapped)[0]);
    }`;
  expect(await printed(script, { kernels })).toEqual(Array(2).fill(`${value} ${value} ${value}`));
});

promises(
  'pixels move between images, buffers, the host and mappings',
  `${SET_UP}
  const a = create(CL_MEM_OBJECT_IMAGE2D, { image_width: 3, image_height: 2 }), b = flat(), buf = ints(0, 0, 0, 0, 0);
  clEnqueueWriteImage(q, a, CL_TRUE, O, [3, 2, 1], 16, 0, count(8));
  clEnqueueCopyImage(q, a, b, [1, 0, 0], O, [2, 2, 1]);
  clEnqueueCopyImageToBuffer(q, b, buf, O, [2, 2, 1], 4);
  clEnqueueCopyBufferToImage(q, buf, a, 12, O, [1, 2, 1]);
  const mapped = clEnqueueMapImage(q, a, CL_TRUE, CL_MAP_WRITE, [2, 0, 0], [1, 2, 1]);
  new Int32Array(mapped)[mapped.image_row_pitch / 4] = 99;
  clEnqueueUnmapMemObject(q, a, mapped);
  log(read(q, buf), pixels(a, O, [3, 2, 1]));`,
  ['0,1,2,5,6 5,1,2,6,5,99'],
);

promises(
  'an image made from a buffer shares its bytes',
  `${SET_UP}
  const buffer = ints(1, 2, 3, 4), image = create(CL_MEM_OBJECT_IMAGE1D_BUFFER, { image_width: 3, buffer });
  clEnqueueFillImage(q, image, [-7, 0, 0, 0], [1, 0, 0], [2, 1, 1]);
  log(read(q, buffer), clGetImageInfo(image, CL_IMAGE_HEIGHT), clGetMemObjectInfo(image, CL_MEM_ASSOCIATED_MEMOBJECT) === buffer);`,
  ['1,-7,-7,4 0 true'],
);

test('a fill stores what write_imagef stores, in every format that takes floats', async () => {
  const script = `${SET_UP}
    const colour = [0.5, -0.3, 1.5, 0.1], one = [1, 1, 1];
    const formats = clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE2D).filter((f) =>
      (f.image_channel_data_type < CL_SIGNED_INT8 || f.image_channel_data_type > CL_UNSIGNED_INT32) &&
      (f.image_channel_data_type === CL_UNORM_INT8 || f.image_channel_order === CL_RGBA || f.image_channel_order === CL_RGB));
    const stored = (f, store) => { const image = flat(0, null, f), out = new Uint8Array(16); store(image); clEnqueueReadImage(q, image, CL_TRUE, O, one, 0, 0, out); return out.join(); };
    const differ = formats.filter((f) => stored(f, (image) => clEnqueueFillImage(q, image, colour, O, one)) !== stored(f, (image) => launch(q, 'paint', [image, colour])));
    log(formats.length, JSON.stringify(differ));`;
  expect(await printed(script, { kernels })).toEqual(['18 []']);
});

promises(
  'a sampler reaches the kernel with its modes',
  `${SET_UP}
  const out = ints(0), sampler = clCreateSamplerWithProperties(context, [CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_REPEAT, 0]);
  launch(q, 'sample', [flat(CL_MEM_COPY_HOST_PTR, count(4)), sampler, out]);
  log(read(q, out), clGetSamplerInfo(sampler, CL_SAMPLER_NORMALIZED_COORDS));`,
  ['2 1'],
  { kernels },
);

refuses(
  'the errors of images and samplers',
  `${SET_UP} const image = flat(), host = count(16), k = kernel('plane');`,
  {
    CL_INVALID_IMAGE_FORMAT_DESCRIPTOR: [
      'flat(0, null, null)',
      'flat(0, null, format(CL_RGB, CL_FLOAT))',
      'flat(0, null, format(1, 2))',
    ],
    CL_IMAGE_FORMAT_NOT_SUPPORTED: ['flat(0, null, format(CL_sRGBA, CL_UNORM_INT8))'],
    CL_INVALID_IMAGE_DESCRIPTOR: [
      'create(CL_MEM_OBJECT_BUFFER, { image_width: 1 })',
      'create(CL_MEM_OBJECT_IMAGE1D, { image_width: 1, image_row_pitch: 4 })',
      'create(CL_MEM_OBJECT_IMAGE1D_BUFFER, { image_width: 1 })',
      'create(CL_MEM_OBJECT_IMAGE1D, { image_width: 2, image_row_pitch: 4 }, CL_MEM_COPY_HOST_PTR, host)',
    ],
    CL_INVALID_IMAGE_SIZE: [
      'create(CL_MEM_OBJECT_IMAGE2D, { image_width: 1 })',
      'clCreateImage2D(context, 0, INT, 20000, 1, 0)',
      'clCreateImage2D(context, 0, INT, 1, 1, 4)',
      'clCreateImage3D(context, 0, INT, 1, 1, 1, 0, 0)',
    ],
    CL_INVALID_VALUE: [
      'pixels(image, [1, 0, 0], [2, 1, 1])',
      'pixels(image, O, [1, 1, 2])',
      'clEnqueueReadImage(q, image, CL_TRUE, O, [1, 1, 0], 0, 0, host)',
      'clEnqueueReadImage(q, image, CL_TRUE, O, [1, 1, 1], 0, 16, host)',
      'clCreateSampler(context, CL_FALSE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST)',
      'clCreateSampler(context, CL_TRUE, CL_ADDRESS_NONE, 3)',
    ],
    CL_IMAGE_FORMAT_MISMATCH: [
      'clEnqueueCopyImage(q, image, flat(0, null, format(CL_R, CL_FLOAT)), O, O, [1, 1, 1])',
    ],
    CL_MEM_COPY_OVERLAP: ['clEnqueueCopyImage(q, image, image, O, O, [1, 1, 1])'],
    CL_INVALID_MEM_OBJECT: [
      'read(q, image)',
      'pixels(ints(1), O, [1, 1, 1])',
      'clGetImageInfo(ints(1), CL_IMAGE_WIDTH)',
      'clSetKernelArg(k, 0, ints(1))',
      'clSetKernelArg(k, 1, image)',
      "clSetKernelArg(kernel('line'), 0, image)",
    ],
    CL_INVALID_ARG_VALUE: [
      'clSetKernelArg(k, 0, flat(CL_MEM_WRITE_ONLY))',
      "clSetKernelArg(kernel('paint'), 0, flat(CL_MEM_READ_ONLY))",
    ],
    CL_INVALID_SAMPLER: ["clSetKernelArg(kernel('sample'), 1, image)"],
  },
  { kernels },
);

promises(
  'an image reports the pitches that it was given, and a host pointer only if it was given one',
  `${SET_UP}
  const padded = create(CL_MEM_OBJECT_IMAGE3D, { image_width: 1, image_height: 1, image_depth: 2, image_row_pitch: 8, image_slice_pitch: 16 }, CL_MEM_COPY_HOST_PTR, count(8));
  log(clGetImageInfo(padded, CL_IMAGE_ROW_PITCH), clGetImageInfo(padded, CL_IMAGE_SLICE_PITCH), pixels(padded, O, [1, 1, 2]));
  const view = (buffer) => create(CL_MEM_OBJECT_IMAGE1D_BUFFER, { image_width: 4, buffer });
  const over = view(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 16, count(4)));
  log(clGetMemObjectInfo(over, CL_MEM_HOST_PTR), attempt(() => view(over)));`,
  ['8 16 0,4', '0 CL_INVALID_IMAGE_DESCRIPTOR'],
);

test('ARG-3: one image may be two arguments only with the same access', async () => {
  const twice = (name: string) =>
    findings(
      'api-error',
      `${SET_UP} const image = flat(); launch(q, '${name}', [image, image]); clFinish(q);`,
      {
        kernels: `typedef write_only image2d_t Target;
        kernel void compare(read_only image2d_t a, read_only image2d_t b) {}
        kernel void blur(read_only image2d_t in, Target out) {}`,
      },
    );
  expect(await twice('compare')).toEqual([]);
  expect(await twice('blur')).toEqual([
    expect.stringMatching(/^error ARG-3 .*read_only 'in' and as the write_only 'out'/),
  ]);
});

refuses(
  "an image's type is checked through a typedef",
  SET_UP,
  { CL_INVALID_MEM_OBJECT: ["clSetKernelArg(kernel('k'), 0, flat())"] },
  { kernels: 'typedef image3d_t Volume; kernel void k(Volume v) {}' },
);
