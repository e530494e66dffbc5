// Vector loads and stores, halves, and async copies.

import type { Overload } from '../../../spec/builtins/family.ts';
import { ROUND_TO_INTEGER, roundingOf } from './conversions.ts';
import { type Bodies, eachLane, type Helper, helper, lane } from './notation.ts';

/** The aligned forms give a vector of three the room of four. */
function element({ name, width }: Overload, index: number): string {
  return `offset * ${width === 3 && name.includes('a_half') ? 4 : width} + ${index}`;
}

function asyncCopy(dstStride: string, srcStride: string): string {
  return `__async_copy(dst, src, sizeof(gentype), num_gentypes, ${dstStride}, ${srcStride}, event)`;
}

export const MEMORY: Bodies = {
  vload: (load) => `(gentype)(${eachLane(load.width, (i) => `p[${element(load, i)}]`)})`,
  vstore: (store) =>
    eachLane(store.width, (i) => `p[${element(store, i)}] = ${lane('data', store.width, i)};`, ' '),
  vload_half: (load) =>
    `(floatn)(${eachLane(load.width, (i) => `__from_half(((const SPACE ushort *)p)[${element(load, i)}])`)})`,
  vstore_half: (store) => {
    const convert = `__to_half_${roundingOf(store.name) ?? 'rte'}`;
    return eachLane(
      store.width,
      (i) => `((SPACE ushort *)p)[${element(store, i)}] = ${convert}(${lane('data', store.width, i)});`,
      ' ',
    );
  },
  async_work_group_copy: asyncCopy('1', '1'),
  // The stride applies to the side that is in global memory.
  async_work_group_strided_copy: ({ parameters }) =>
    parameters[0].type.includes('global') ? asyncCopy('stride', '1') : asyncCopy('1', 'stride'),
  prefetch: ';',
};

/** When a finite value that is too large becomes infinite, not the greatest half. */
const OVERFLOWS = { rte: '1', rtz: '0', rtp: 'x > 0', rtn: 'x < 0' };

export const MEMORY_HELPERS: Record<string, Helper> = {
  __async_copy: helper(
    'event_t(void *dst, const void *src, uint size, uint count, uint dst_stride, uint src_stride, event_t event)',
  ),
  __from_half: helper(
    'float(uint bits)',
    `uint magnitude = (bits & 0x7fff) << 13;
     float x = magnitude >= 0x7c00 << 13 ? as_float(magnitude | 0x7f800000) : as_float(magnitude) * 0x1p112f;
     return bits & 0x8000 ? -x : x;`,
  ),
  ...Object.fromEntries(
    Object.entries(OVERFLOWS).map(([mode, overflows]) => [
      `__to_half_${mode}`,
      helper(
        'ushort(double x)',
        `if (x != x) return 0x7e00;
         int sign = signbit(x) << 15;
         if (isinf(x)) return sign | 0x7c00;
         int e = max((int)(as_long(x) >> 52 & 2047) - 1023, -14);
         int bits = ((e + 14) << 10) + (int)fabs(${ROUND_TO_INTEGER[mode]}(x * __power_of_two(10 - e)));
         return sign | min(bits, 0x7bff + (${overflows}));`,
      ),
    ]),
  ),
};
