// Reads and writes one element of an image in any format.
//
// A colour travels as a uint4 holding the bits of floats or of integers, whichever the channel type has.
// The back end compiles a kernel for its images' formats, so branches on `order` and `type` cost nothing.

import { eachLane, type Helper, helper } from './notation.ts';

/** For each order: the components that its channels store, and the colour that channels 0 to 3 then make. */
const ORDERS: Record<string, [stored: string, colour: string]> = {
  R: ['x', 'c.x, 0, 0, one'],
  Rx: ['x', 'c.x, 0, 0, one'],
  DEPTH: ['x', 'c.x, 0, 0, one'],
  A: ['w', '0, 0, 0, c.x'],
  INTENSITY: ['x', 'c.xxxx'],
  LUMINANCE: ['x', 'c.xxx, one'],
  RG: ['xy', 'c.xy, 0, one'],
  RGx: ['xy', 'c.xy, 0, one'],
  RA: ['xw', 'c.x, 0, 0, c.y'],
  RGB: ['xyz', 'c.xyz, one'],
  RGBx: ['xyz', 'c.xyz, one'],
  RGBA: ['xyzw', 'c'],
  BGRA: ['zyxw', 'c.zyxw'],
  ARGB: ['wxyz', 'c.yzwx'],
  ABGR: ['wzyx', 'c.wzyx'],
};

interface Channel {
  stored: string;
  /** From the stored value `v` to the colour's bits. */
  decode: string;
  /** From the colour's bits `v` to the stored value. */
  encode: string;
}

const normalized = (stored: string, greatest: number): Channel => ({
  stored,
  decode: `as_uint(max(v / ${greatest}.0f, -1.0f))`,
  encode: `convert_${stored}_sat_rte(as_float(v) * ${greatest})`,
});

const integer = (stored: string): Channel => ({
  stored,
  decode: 'v',
  encode: `convert_${stored}_sat(${stored.startsWith('u') ? 'v' : '(int)v'})`,
});

const CHANNELS: Record<string, Channel> = {
  SNORM_INT8: normalized('char', 127),
  SNORM_INT16: normalized('short', 32767),
  UNORM_INT8: normalized('uchar', 255),
  UNORM_INT16: normalized('ushort', 65535),
  SIGNED_INT8: integer('char'),
  SIGNED_INT16: integer('short'),
  SIGNED_INT32: integer('int'),
  UNSIGNED_INT8: integer('uchar'),
  UNSIGNED_INT16: integer('ushort'),
  UNSIGNED_INT32: integer('uint'),
  HALF_FLOAT: { stored: 'ushort', decode: 'as_uint(__from_half(v))', encode: '__to_half_rte(as_float(v))' },
  FLOAT: { stored: 'uint', decode: 'v', encode: 'v' },
};

/** Types that pack red, green and blue into one value, red highest. */
const PACKED: Record<string, { stored: string; bits: number[] }> = {
  UNORM_SHORT_565: { stored: 'ushort', bits: [5, 6, 5] },
  UNORM_SHORT_555: { stored: 'ushort', bits: [5, 5, 5] },
  UNORM_INT_101010: { stored: 'uint', bits: [10, 10, 10] },
};

function cases<T>(table: Record<string, T>, statement: (entry: T) => string): string {
  return Object.entries(table)
    .map(([name, entry]) => `case CLK_${name}: ${statement(entry)}`)
    .join('\n');
}

function fields(
  bits: number[],
  text: (shift: number, mask: number, index: number) => string,
  separator?: string,
): string {
  const shifts = [bits[1] + bits[2], bits[2], 0];
  return eachLane(3, (i) => text(shifts[i], (1 << bits[i]) - 1, i), separator);
}

function channelCount(): string {
  return `${Object.entries(ORDERS)
    .map(([name, [stored]]) => `order == CLK_${name} ? ${stored.length} : `)
    .join('')}0`;
}

export const TEXEL_HELPERS: Record<string, Helper> = {
  __colour: helper(
    'uint4(uint4 c, int order, int type)',
    () => `uint one = type >= CLK_SIGNED_INT8 && type <= CLK_UNSIGNED_INT32 ? 1 : as_uint(1.0f);
      switch (order) { ${cases(ORDERS, ([, colour]) => `return (uint4)(${colour});`)} }
      return c;`,
  ),
  // Orders with an `x` have no alpha either, but their border is transparent.
  __border_colour: helper(
    'uint4(int order, int type)',
    'order >= CLK_Rx && order <= CLK_RGBx ? (uint4)0 : __colour((uint4)0, order, type)',
  ),
  __load_channel: helper('uint(global uchar *p, int type, int i)', () => {
    const load = ({ stored, decode }: Channel): string =>
      `return ${decode.replace(/\bv\b/, `((global ${stored} *)p)[i]`)};`;
    return `switch (type) { ${cases(CHANNELS, load)} } return 0;`;
  }),
  __store_channel: helper('void(global uchar *p, int type, int i, uint v)', () => {
    const store = ({ stored, encode }: Channel): string => `((global ${stored} *)p)[i] = ${encode}; return;`;
    return `switch (type) { ${cases(CHANNELS, store)} }`;
  }),
  __load_texel: helper('uint4(global uchar *p, int order, int type)', () => {
    const unpack = cases(
      PACKED,
      ({ stored, bits }) => `v = *(global ${stored} *)p;
        return as_uint4((float4)(${fields(bits, (shift, mask) => `(v >> ${shift} & ${mask}) / ${mask}.0f`)}, 1));`,
    );
    return `uint v;
      switch (type) { ${unpack} }
      int count = ${channelCount()};
      return __colour((uint4)(${eachLane(4, (i) => `count > ${i} ? __load_channel(p, type, ${i}) : 0`)}), order, type);`;
  }),
  __store_texel: helper('void(global uchar *p, int order, int type, uint4 c)', () => {
    const field = (shift: number, mask: number, i: number): string =>
      `min(convert_uint_sat_rte(as_float(c.s${i}) * ${mask}), ${mask}u) << ${shift}`;
    return `switch (type) {
        ${cases(PACKED, ({ stored, bits }) => `*(global ${stored} *)p = ${fields(bits, field, ' | ')}; return;`)}
      }
      switch (order) { ${cases(ORDERS, ([stored]) => `c = c.${stored.padEnd(4, 'x')}; break;`)} }
      int count = ${channelCount()};
      ${eachLane(4, (i) => `if (count > ${i}) __store_channel(p, type, ${i}, c.s${i});`, ' ')}`;
  }),
};
