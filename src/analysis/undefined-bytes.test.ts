import { expect, test } from 'vitest';
import { checkScript } from '../engine/verify/testing/check-script.ts';
import { errorsOf, runScript } from '../engine/testing/run-script.ts';

// Only the first element of `got` is defined.
const SET_UP = `const q = clCreateCommandQueue(context, device, 0), fresh = clCreateBuffer(context, 0, 400000);
const got = new Int32Array(100000), other = new Int32Array(4), holder = { got, other };
clEnqueueWriteBuffer(q, fresh, CL_TRUE, 0, 4, Int32Array.of(7));
clEnqueueReadBuffer(q, fresh, CL_TRUE, 0, 400000, got);\n`;

test.each([
  ['', 'got[0]', 'got[99999]'],
  [
    'for (let i = 0; i < 40; i++) clEnqueueReadBuffer(q, fresh, CL_TRUE, 0, 8, new Int32Array(2))',
    'got[0]',
    'got[1]',
  ],
  ['other[0] = got[1]; other[1] = got[0]', 'other[1]', 'other[0]'],
  ['holder.other[0] = holder.got[1]; holder.other[1] = holder.got[0]', 'other[1]', 'other[0]'],
  ['got[1] = other[0]', 'got[1]', 'got[2]'],
  ['got[1] = 0xcdcdcdcd', 'got[1]', 'got[2]'],
  ['other.set(got.subarray(0, 2), 1)', 'other[1] + other[3]', 'other[2]'],
  ['const part = got.slice(0, 2); got.fill(0)', 'part[0] + got[1]', 'part[1]'],
  ['const all = new Int32Array(got)', 'all[0]', 'all[5]'],
  ['const part = new Int32Array(got.buffer.slice(0, 8))', 'part[0]', 'part[1]'],
  ['got.copyWithin(1, 0, 2)', 'got[1]', 'got[2]'],
  ['const plain = []', 'plain[0] = got[0]', 'plain[0] = got[1]'],
  ['const floats = new Float32Array(1)', 'floats[0] = got[0]', 'floats[0] = got[1]'],
  ['', 'other[0] = other[got[0] - 7]', 'other[0] = other[got[1] & 1]'],
  [
    'const second = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16, got); clEnqueueReadBuffer(q, second, CL_TRUE, 0, 16, other)',
    'other[0]',
    'other[1]',
  ],
])('OPEN-10: after "%s", %s is defined and %s is not', async (copy, harmless, faulty) => {
  const errorsWith = async (use) => errorsOf(await runScript(`${SET_UP}${copy};\n${use};`));
  expect(await errorsWith(harmless)).toEqual([]);
  expect(await errorsWith(faulty)).toEqual([expect.stringMatching(/^uninitialized-read host.ts:6 /)]);
});

test.each([
  [64, 1, 'correct'],
  [37, 0, 'correct'],
  [37, 1, 'no-fault-found'],
  [40, 1, 'no-fault-found'],
  [32, 1, 'faulty'],
])('OPEN-10: of a bitmap with %i bits, the use of word %i is %s', async (bits, word, expected) => {
  const kernels = `kernel void mark(global uint *map) {
    for (int i = 0; i < ${bits}; i++) map[i / 32] |= 1u << i % 32; }`;
  const { verdict, uncovered } = await checkScript(
    `const q = clCreateCommandQueue(context, device, 0);
    const [map, copy] = [clCreateBuffer(context, 0, 8), clCreateBuffer(context, 0, 8)];
    const [mark, out] = [kernel('mark'), new Uint32Array(2)];
    clSetKernelArg(mark, 0, map);
    clEnqueueNDRangeKernel(q, mark, null, [1]);
    clEnqueueCopyBuffer(q, map, copy, 0, 0, 8);
    clEnqueueReadBuffer(q, copy, CL_TRUE, 0, 8, out);
    console.log(out[${word}] & 1);`,
    { kernels },
  );
  expect(verdict).toBe(expected);
  if (expected === 'no-fault-found') expect(uncovered).toEqual([expect.stringContaining('host.ts:8')]);
});

test.each([
  [0, 'correct'],
  [1, 'faulty'],
  [3, 'correct'],
])(
  'OPEN-10: of an image that two launches wrote in part, the use of pixel %i is %s',
  async (pixel, expected) => {
    const { verdict } = await checkScript(
      `const q = clCreateCommandQueue(context, device, 0);
    const format = { image_channel_order: CL_R, image_channel_data_type: CL_SIGNED_INT32 };
    const image = clCreateImage(context, 0, format, { image_type: CL_MEM_OBJECT_IMAGE2D, image_width: 2, image_height: 2 }, null);
    const [dot, out] = [kernel('dot_at'), new Int32Array(4)];
    clSetKernelArg(dot, 0, image);
    for (const at of [0, 1]) clEnqueueNDRangeKernel(q, dot, [at], [1]);
    for (let i = 0; i < 2; i++) clEnqueueReadImage(q, image, CL_TRUE, [0, i, 0], [2, 1, 1], 0, 0, out.subarray(2 * i));
    console.log(out[${pixel}] + 1);`,
      {
        kernels:
          'kernel void dot_at(write_only image2d_t to) { write_imagei(to, (int2)get_global_id(0), 1); }',
      },
    );
    expect(verdict).toBe(expected);
  },
);
