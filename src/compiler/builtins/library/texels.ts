// Reads and writes one element of an image in any format.
//
// An element is up to four bit fields. A colour travels as a uint4 holding the bits of floats or of integers,
// whichever the channel type has. The back end compiles a kernel for its images' formats, so everything that
// follows from FORMAT is worked out before the kernel runs.

import { eachLane, type Helper, helper } from './notation.ts';

/** `bytes` is the size of an element. */
export const FORMAT = 'int order, int type, int bytes';

/** For each order: the components that its four channels store, and the channels that make a colour. */
const ORDERS: Record<string, [stored: string, colour: string]> = {
  R: ['x000', 'x001'],
  A: ['w000', '000x'],
  INTENSITY: ['x000', 'xxxx'],
  LUMINANCE: ['x000', 'xxx1'],
  RG: ['xy00', 'xy01'],
  RA: ['xw00', 'x00y'],
  RGB: ['xyz0', 'xyz1'],
  RGBA: ['xyzw', 'xyzw'],
  BGRA: ['zyxw', 'zyxw'],
  ARGB: ['wxyz', 'yzwx'],
  ABGR: ['wzyx', 'wzyx'],
};

const SOURCES = 'xyzw01';

/** The pattern of the image's order, as a number with one hexadecimal digit for each lane. */
function pattern(column: number): string {
  const digits = (text: string): string => text.replace(/./g, (source) => String(SOURCES.indexOf(source)));
  const choices = Object.entries(ORDERS).map(
    ([name, row]) => `order == CLK_${name} ? 0x${digits(row[column])} : `,
  );
  return `${choices.join('')}0`;
}

const isOneOf = (names: string): string =>
  `(${names.replace(/\w+/g, 'type == CLK_$&').replaceAll(' type', ' | type')})`;

export const HOLDS_SIGNED = isOneOf('SIGNED_INT8 SIGNED_INT16 SIGNED_INT32');
export const HOLDS_UNSIGNED = isOneOf('UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32');

// The packed types have red highest, and no alpha.
const FIELDS = `int is_integer = ${HOLDS_SIGNED} | ${HOLDS_UNSIGNED};
  int is_signed = ${HOLDS_SIGNED} | ${isOneOf('SNORM_INT8 SNORM_INT16')};
  int size = ${isOneOf('SNORM_INT8 UNORM_INT8 SIGNED_INT8 UNSIGNED_INT8')} ? 8
    : ${isOneOf('SIGNED_INT32 UNSIGNED_INT32 FLOAT')} ? 32
    : type == CLK_UNORM_INT_101010 ? 10 : order == CLK_RGB ? 5 : 16;
  int green = size + (type == CLK_UNORM_SHORT_565);
  int4 spare = 32 - (int4)(size, green, size, size);
  int4 shift = order == CLK_RGB ? (int4)(size + green, size, 0, 0) : size * (int4)(0, 1, 2, 3) & 31;
  uint4 greatest = (uint4)UINT_MAX >> spare >> is_signed;`;

export const TEXEL_HELPERS: Record<string, Helper> = {
  __pick: helper(
    'uint(uint4 c, uint one, int source)',
    'source < 2 ? (source ? c.y : c.x) : source < 4 ? (source == 2 ? c.z : c.w) : source == 4 ? 0 : one',
  ),
  __arrange: helper(
    'uint4(uint4 c, uint one, int pattern)',
    `(uint4)(${eachLane(4, (i) => `__pick(c, one, pattern >> ${12 - 4 * i} & 15)`)})`,
  ),
  __colour: helper(
    `uint4(${FORMAT}, uint4 channels)`,
    () => `__arrange(channels, ${HOLDS_SIGNED} | ${HOLDS_UNSIGNED} ? 1 : as_uint(1.0f), ${pattern(1)})`,
  ),
  __load_texel: helper(
    `uint4(global uchar *p, ${FORMAT})`,
    `${FIELDS}
     uint4 words = bytes == 16 ? *(global uint4 *)p : bytes == 8 ? (*(global uint2 *)p).xyxy
       : (uint4)(bytes == 4 ? *(global uint *)p : bytes == 2 ? *(global ushort *)p : *p);
     uint4 high = (size == 16 ? words.xxyy : words) << (spare - shift);
     int4 v = is_signed ? as_int4(high) >> spare : as_int4(high >> spare);
     float4 real = type == CLK_HALF_FLOAT ? (float4)(${eachLane(4, (i) => `__from_half(v.s${i})`)})
       : max(convert_float4(v) / convert_float4(greatest), -1.0f);
     return __colour(order, type, bytes, is_integer | type == CLK_FLOAT ? as_uint4(v) : as_uint4(real));`,
  ),
  __store_texel: helper(
    `void(global uchar *p, ${FORMAT}, uint4 colour)`,
    () => `${FIELDS}
      uint4 c = __arrange(colour, 0, ${pattern(0)});
      int4 whole = is_integer ? as_int4(c) : convert_int4_sat_rte(as_float4(c) * convert_float4(greatest));
      uint4 v = type == CLK_FLOAT ? c
        : type == CLK_HALF_FLOAT ? (uint4)(${eachLane(4, (i) => `__to_half_rte(as_float(c.s${i}))`)})
        : is_integer & !is_signed ? min(c, greatest)
        : as_uint4(clamp(whole, is_signed ? ~as_int4(greatest) : (int4)0, as_int4(greatest)));
      uint4 fields = v << spare >> (spare - shift);
      uint2 pair = size == 32 ? fields.xy : fields.xz | fields.yw;
      uint word = size >= 16 ? pair.x : pair.x | pair.y;
      if (bytes == 16) *(global uint4 *)p = fields;
      else if (bytes == 8) *(global uint2 *)p = pair;
      else if (bytes == 4) *(global uint *)p = word;
      else if (bytes == 2) *(global ushort *)p = word;
      else *p = word;`,
  ),
};
