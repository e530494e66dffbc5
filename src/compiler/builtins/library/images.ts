// Image reads, writes and queries: addressing and filtering as the API specification's chapter on them has it.
//
// Every image is treated as three-dimensional. Its elements are reached through an ordinary global pointer, so the
// machine checks definedness and races as it does for a buffer.

import type { Overload } from '../../../spec/builtins/family.ts';
import { IMAGE_TYPES } from '../../../spec/builtins/memory.ts';
import { type Bodies, eachLane, type Helper, helper, lane } from './notation.ts';
import { FORMAT, HOLDS_SIGNED, HOLDS_UNSIGNED } from './texels.ts';

const FIELDS = ['order', 'type', 'width', 'height', 'depth', 'layers', 'element', 'row', 'slice'] as const;
const info = (...fields: (typeof FIELDS)[number][]): string =>
  fields.map((field) => `__image_info(image, ${FIELDS.indexOf(field)})`).join(', ');

const ITS_FORMAT = info('order', 'type', 'element');
const SHAPE = `(int3)(${info('width', 'height', 'depth')}), (int2)(${info('row', 'slice')})`;
const SHAPE_PARAMETERS = 'global uchar *data, int3 size, int2 pitch';

const onAnyImage = (signature: string): Helper => ({
  names: [],
  signatures: Object.keys(IMAGE_TYPES).map((image) => signature.replace('IMAGE', image)),
});

const ADDRESSING = '(sampler & 14)';
const OUTSIDE = eachLane(3, (i) => `(uint)at.s${i} >= size.s${i}`, ' | ');
const ELEMENT = 'data + (at.x * bytes + at.y * pitch.x + at.z * pitch.y)';

const FAULT = helper('void(global uchar *data, int writes)');

export const IMAGE_HELPERS: Record<string, Helper> = {
  __image_info: onAnyImage('int(IMAGE image, int field)'),
  __image_data: onAnyImage('global uchar *(IMAGE image)'),
  __sampler_bits: helper('int(sampler_t sampler)'),
  __image_outside: helper('void(global uchar *data, int writes, int3 at)'),
  __image_mismatch: FAULT,
  __image_linear: FAULT,
  __image_normalized: FAULT,
  __image_repeat: FAULT,
  __image_infinite: FAULT,
  // From a coordinate as given to one in elements.
  __unnormalize: helper(
    'float(float s, int size, int sampler)',
    `if (!(sampler & CLK_NORMALIZED_COORDS_TRUE)) return s;
     if (${ADDRESSING} == CLK_ADDRESS_REPEAT) s -= floor(s);
     if (${ADDRESSING} == CLK_ADDRESS_MIRRORED_REPEAT) s = fabs(s - 2 * rint(0.5f * s));
     return s * size;`,
  ),
  __address: helper(
    'int(int i, int size, int sampler)',
    `switch (${ADDRESSING}) {
       case CLK_ADDRESS_CLAMP: return i;
       case CLK_ADDRESS_REPEAT: i %= size; return i < 0 ? i + size : i;
       case CLK_ADDRESS_NONE: if (!(sampler & CLK_FILTER_LINEAR) || i < -1 || i > size) return i;
     }
     return clamp(i, 0, size - 1);`,
  ),
  __fetch: helper(
    `uint4(${SHAPE_PARAMETERS}, ${FORMAT}, int sampler, int3 at)`,
    `if (${OUTSIDE}) {
       if (${ADDRESSING} == CLK_ADDRESS_CLAMP) return __colour(order, type, bytes, (uint4)0);
       at = (int3)(${eachLane(3, (i) => `__address(at.s${i}, size.s${i}, sampler)`)});
       if (${OUTSIDE}) { __image_outside(data, 0, at); return 0; }
     }
     return __load_texel(${ELEMENT}, order, type, bytes);`,
  ),
  __put: helper(
    `void(${SHAPE_PARAMETERS}, ${FORMAT}, int3 at, uint4 colour)`,
    `if (${OUTSIDE}) __image_outside(data, 1, at);
     else __store_texel(${ELEMENT}, order, type, bytes, colour);`,
  ),
  // A neighbour with no weight is not read: it may be undefined, or being written.
  __filter: helper(
    `uint4(${SHAPE_PARAMETERS}, ${FORMAT}, int sampler, float3 u)`,
    `if (!(sampler & CLK_FILTER_LINEAR)) return __fetch(data, size, pitch, order, type, bytes, sampler, convert_int3_rtn(u));
     float3 corner = floor(u - 0.5f), far = u - 0.5f - corner;
     float4 sum = 0;
     for (int i = 0; i < (far.z == 0 ? 4 : 8); i++) {
       int3 step = (int3)(i, i >> 1, i >> 2) & 1;
       float3 weights = step == 1 ? far : 1 - far;
       float weight = weights.x * weights.y * weights.z;
       if (weight != 0) {
         int3 at = add_sat(convert_int3(corner), step);
         sum += weight * as_float4(__fetch(data, size, pitch, order, type, bytes, sampler, at));
       }
     }
     return as_uint4(sum);`,
  ),
};

function imageTypeOf({ parameters }: Overload): { dimensions: number; array: boolean } {
  return IMAGE_TYPES[parameters[0].type.split(' ').at(-1) as keyof typeof IMAGE_TYPES];
}

/** The leading arguments of the helpers above, and the three coordinates. An array's layer is clamped. */
function locate(
  overload: Overload,
  coordinate: (text: string, axis: number) => string,
  unused: string,
): { shape: string; at: string } {
  const { width } = overload;
  const { dimensions, array } = imageTypeOf(overload);
  const layer = `clamp(convert_int_rte(${lane('coord', width, dimensions)}), 0, ${info('layers')} - 1)`;
  return {
    shape: `__image_data(image)${array ? ` + ${layer} * ${info('slice')}` : ''}, ${SHAPE}`,
    at: eachLane(3, (i) => (i < dimensions ? coordinate(lane('coord', width, i), i) : unused)),
  };
}

function typeCheck({ name }: Overload): string {
  const suits = name.endsWith('ui')
    ? HOLDS_UNSIGNED
    : name.endsWith('i')
      ? HOLDS_SIGNED
      : `!(${HOLDS_SIGNED} | ${HOLDS_UNSIGNED})`;
  return `int type = ${info('type')};
    if (!${suits}) __image_mismatch(__image_data(image), ${Number(name.startsWith('write'))});`;
}

/** IMG-1. */
function samplerCheck(floating: boolean, filters: boolean): string {
  const normalized = '(bits & CLK_NORMALIZED_COORDS_TRUE)';
  const fault = (problem: string, when: string): string =>
    `if (${when}) __image_${problem}(__image_data(image), 0);`;
  return [
    filters ? '' : `${fault('linear', 'bits & CLK_FILTER_LINEAR')} bits &= ~CLK_FILTER_LINEAR;`,
    floating ? '' : fault('normalized', normalized),
    fault('repeat', `!${normalized} && (bits & 14) >= CLK_ADDRESS_REPEAT`),
  ].join('');
}

/** IMG-1. A vector's spare lane may hold anything. */
function coordinateCheck(overload: Overload): string {
  const { dimensions, array } = imageTypeOf(overload);
  const finite = eachLane(
    dimensions + Number(array),
    (i) => `(fabs(${lane('coord', overload.width, i)}) < INFINITY)`,
    ' & ',
  );
  return `if (!(${finite})) __image_infinite(__image_data(image), 0);`;
}

function read(overload: Overload): string {
  const floating = overload.element === 'float';
  const unnormalize = (s: string, axis: number): string =>
    `__unnormalize(${s}, ${info(FIELDS[2 + axis])}, bits)`;
  const { shape, at } = floating ? locate(overload, unnormalize, '0.5f') : locate(overload, String, '0');
  const colour = floating
    ? `__filter(${shape}, ${ITS_FORMAT}, bits, (float3)(${at}))`
    : `__fetch(${shape}, ${ITS_FORMAT}, bits, (int3)(${at}))`;
  const filters = overload.name === 'read_imagef' && floating;
  const bits =
    overload.parameters.length === 3 ? `__sampler_bits(sampler); ${samplerCheck(floating, filters)}` : '0;';
  return `${typeCheck(overload)} ${floating ? coordinateCheck(overload) : ''}
    int bits = ${bits}
    return as_${overload.result}(${colour});`;
}

function write(overload: Overload): string {
  const { shape, at } = locate(overload, String, '0');

  return `${typeCheck(overload)} __put(${shape}, ${ITS_FORMAT}, (int3)(${at}), as_uint4(color));`;
}

export const IMAGES: Bodies = {
  read_image: read,
  write_image: write,
  get_image_width: info('width'),
  get_image_height: info('height'),
  get_image_depth: info('depth'),
  get_image_array_size: info('layers'),
  get_image_channel_order: info('order'),
  get_image_channel_data_type: info('type'),
  get_image_dim: ({ result }) =>
    result === 'int2'
      ? `(int2)(${info('width', 'height')})`
      : `(int4)(${info('width', 'height', 'depth')}, 0)`,
};
