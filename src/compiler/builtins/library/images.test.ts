import { expect, test } from 'vitest';
import { runKernel } from '../../../machine/testing/run-kernel.ts';
import { elementSize, encodeColor, SUPPORTED_FORMATS } from '../../../runtime/objects/image-format.ts';
import { CL, constantName } from '../../../spec/constants.ts';
import { evaluate } from '../testing/evaluate.ts';

function image(
  data,
  { width = 1, height = 1, depth = 1, arraySize = 1, order = CL.CL_R, type = CL.CL_FLOAT },
) {
  const size = data.byteLength / (width * height * depth * arraySize);
  const pitches = { elementSize: size, rowPitch: size * width, slicePitch: size * width * height };
  return {
    data,
    layout: { channelOrder: order, channelType: type, width, height, depth, arraySize, ...pitches },
  };
}

const ramp = (count) => Float32Array.from({ length: count }, (_, i) => 10 * (i + 1));

function read(type, argument, sampler, coordinates, part = '.x') {
  const declarations = `const sampler_t s = ${sampler.replace(/\w+/g, 'CLK_$&')};`;
  const calls = coordinates.map((coordinate) => `read_imagef(image, s, ${coordinate})${part}`);
  return evaluate(calls, { declarations, parameters: `${type} image`, args: [argument] }).join(', ');
}

test.each([
  ['ADDRESS_CLAMP_TO_EDGE | FILTER_NEAREST', '10, 10, 20, 40, 40'],
  ['ADDRESS_CLAMP | FILTER_NEAREST', '0, 10, 20, 0, 0'],
  ['ADDRESS_REPEAT | FILTER_NEAREST', '30, 10, 20, 10, 20'],
  ['ADDRESS_MIRRORED_REPEAT | FILTER_NEAREST', '20, 10, 20, 40, 30'],
  ['ADDRESS_CLAMP_TO_EDGE | FILTER_LINEAR', '10, 10, 17.5, 40, 40'],
  ['ADDRESS_CLAMP | FILTER_LINEAR', '0, 5, 17.5, 20, 0'],
  ['ADDRESS_REPEAT | FILTER_LINEAR', '30, 25, 17.5, 25, 20'],
  ['ADDRESS_MIRRORED_REPEAT | FILTER_LINEAR', '20, 10, 17.5, 40, 30'],
])('%s', (modes, expected) => {
  const coordinates = ['-0.375f', '0.0f', '0.3125f', '1.0f', '1.375f'];
  const row = image(ramp(4), { width: 4 });
  expect(read('image1d_t', row, `NORMALIZED_COORDS_TRUE | ${modes}`, coordinates)).toBe(expected);
});

test('filtering blends every dimension, but never the layers of an array', () => {
  const sampler = 'ADDRESS_CLAMP_TO_EDGE | FILTER_LINEAR';
  const centres = ['(float4)(1, 1, 1, 0)', '(float4)(1, 1, 0.4f, 0)', '(float4)(0.5f, 0.5f, 9, 0)'];
  expect(read('image3d_t', image(ramp(8), { width: 2, height: 2, depth: 2 }), sampler, centres)).toBe(
    '45, 25, 50',
  );
  expect(
    read('image2d_array_t', image(ramp(8), { width: 2, height: 2, arraySize: 2 }), sampler, centres),
  ).toBe('65, 25, 50');
  expect(
    read('image1d_array_t', image(ramp(4), { width: 2, arraySize: 2 }), sampler, ['(float2)(1, 1)']),
  ).toBe('35');
});

test('the border is opaque only where the image has no alpha', () => {
  const border = (order, count) =>
    read('image2d_t', image(ramp(count), { order }), 'ADDRESS_CLAMP | FILTER_NEAREST', ['(int2)(0, -1)'], '');
  expect([border(CL.CL_RG, 2), border(CL.CL_RA, 2), border(CL.CL_INTENSITY, 1)]).toEqual([
    '0 0 0 1',
    '0 0 0 0',
    '0 0 0 0',
  ]);
});

function findings(statement) {
  const source = `kernel void test(read_write image2d_t image) { ${statement}; }`;
  const { findings } = runKernel(source, [image(ramp(6), { width: 2, height: 3 })]);
  return findings.map(({ kind, message, fix }) => `${kind}: ${message}; ${fix}`);
}

test('a work-item needs an image fence to read back its own write', () => {
  const [write, read] = ['write_imagef(image, (int2)(1, 2), 1.0f)', 'read_imagef(image, (int2)(1, 2))'];
  const fence = (flag) => `atomic_work_item_fence(${flag}, memory_order_acq_rel, memory_scope_work_item)`;
  const loop = (body) => `for (int i = 0; i < 2; i++) { ${body}; }`;
  for (const body of [
    `${write}; ${read}`,
    `${write}; barrier(CLK_LOCAL_MEM_FENCE); ${read}`,
    loop(`${read}; ${write}`),
    `${write}; write_imagef(image, (int2)0, 1.0f); ${read}`,
  ])
    expect(findings(body), body).toEqual([expect.stringContaining('no image fence between')]);
  for (const body of [
    `${read}; ${write}`,
    `${write}; read_imagef(image, (int2)(1, 1))`,
    `${write}; ${fence('CLK_IMAGE_MEM_FENCE')}; ${read}`,
    loop(`work_group_barrier(CLK_IMAGE_MEM_FENCE); ${read}; ${write}`),
  ])
    expect(findings(body), body).toEqual([]);
});

test('without an addressing mode, a coordinate past the end of a row is out of bounds', () => {
  expect(findings('write_imagef(image, (int2)(1, 2), read_imagef(image, (int2)(1, 0)))')).toEqual([]);
  expect(findings('write_imagef(image, (int2)(2, 0), 1.0f)')).toEqual([
    "out-of-bounds: work-item 0 of 'test' writes pixel (2, 0) of 'image', whose size is 2 by 3; test the coordinates against the image's size",
  ]);
  expect(findings('read_imagef(image, (int2)(-1, 1))')).toEqual([
    expect.stringContaining('reads pixel (-1, 1)'),
  ]);
});

test('a function for another channel type is an error', () => {
  expect(findings('read_imageui(image, (int2)0)')).toEqual([
    "api-error: work-item 0 of 'test' reads 'image' with a function that is undefined for its channel type, CL_FLOAT; use read_imagef, or create the image with another channel type",
  ]);
});

test.each([
  ['f', 'int', 'ADDRESS_CLAMP | FILTER_NEAREST', []],
  ['f', 'float', 'NORMALIZED_COORDS_TRUE | ADDRESS_REPEAT | FILTER_LINEAR', []],
  ['i', 'float', 'NORMALIZED_COORDS_TRUE | ADDRESS_MIRRORED_REPEAT | FILTER_NEAREST', []],
  ['f', 'int', 'ADDRESS_CLAMP | FILTER_LINEAR', ['a linear filter']],
  ['i', 'float', 'ADDRESS_CLAMP | FILTER_LINEAR', ['a linear filter']],
  ['f', 'int', 'NORMALIZED_COORDS_TRUE | ADDRESS_REPEAT | FILTER_NEAREST', ['integer coordinates']],
  ['f', 'int', 'ADDRESS_REPEAT | FILTER_NEAREST', ['a repeating sampler']],
  ['f', 'float', 'ADDRESS_MIRRORED_REPEAT | FILTER_NEAREST', ['a repeating sampler']],
])('IMG-1: read_image%s at a %s with %s', (suffix, coordinate, sampler, causes) => {
  const source = `const sampler_t s = ${sampler.replace(/\w+/g, 'CLK_$&')};
    kernel void test(image1d_t image) { read_image${suffix}(image, s, (${coordinate})0); }`;
  const type = suffix === 'f' ? CL.CL_FLOAT : CL.CL_SIGNED_INT32;
  expect(runKernel(source, [image(ramp(2), { width: 2, type })]).findings).toMatchObject(
    causes.map((cause) => ({ rule: 'IMG-1', message: expect.stringContaining(`it uses ${cause}`) })),
  );
});

test.each([
  ['NAN, 0, 0, 0', 1],
  ['0, -INFINITY, 0, 0', 1],
  ['0, 0, INFINITY, 0', 1],
  ['FLT_MAX, 0, 0, NAN', 0],
])('IMG-1: the coordinates of a read must be finite: %s', (coordinates, count) => {
  const source = `const sampler_t s = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    kernel void test(image2d_array_t image) { read_imagef(image, s, (float4)(${coordinates})); }`;
  expect(runKernel(source, [image(ramp(2), { width: 2 })]).findings).toMatchObject(
    Array(count).fill({ rule: 'IMG-1', message: expect.stringContaining('infinite or NaN') }),
  );
});

test('in every format, a kernel stores what the host fills, and reading it back changes nothing', () => {
  for (const format of SUPPORTED_FORMATS) {
    const { image_channel_order: order, image_channel_data_type: type } = format;
    const name = constantName('cl_channel_type', type);
    const [suffix, colour] = name.includes('UNSIGNED')
      ? ['ui', Uint32Array.of(7, 300, 70000, 1)]
      : name.includes('SIGNED')
        ? ['i', Int32Array.of(-7, 300, -70000, 1)]
        : ['f', Float32Array.of(0.3, -0.6, 1.5, 0.5)];
    const [first, second] = [0, 1].map(() => new Uint8Array(elementSize(format)));
    const source = `kernel void test(read_write image2d_t a, write_only image2d_t b, ${{ f: 'float', i: 'int', ui: 'uint' }[suffix]}4 colour) {
      write_image${suffix}(a, (int2)0, colour);
      atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
      write_image${suffix}(b, (int2)0, read_image${suffix}(a, (int2)0));
    }`;
    const { errors } = runKernel(source, [
      image(first, { order, type }),
      image(second, { order, type }),
      colour,
    ]);
    const filled = encodeColor(format, [...colour]);
    expect([errors, first, second], `${name} in order ${order}`).toEqual([[], filled, filled]);
  }
});
