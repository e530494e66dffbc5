import { expect, test } from 'vitest';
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
