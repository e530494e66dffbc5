// Which image formats are valid and supported, and how a colour is stored in each.

import { setFloat16 } from '@petamoriken/float16';
import type { Struct } from '../../spec/api/types.ts';
import { CL, constantName } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';

export type ImageFormat = Struct<'cl_image_format'>;

interface Channel {
  bytes: number;
  holds: 'normalized' | 'integer' | 'float';
  signed: boolean;
}

const CHANNELS = new Map<number, Channel>([
  [CL.CL_SNORM_INT8, { bytes: 1, holds: 'normalized', signed: true }],
  [CL.CL_SNORM_INT16, { bytes: 2, holds: 'normalized', signed: true }],
  [CL.CL_UNORM_INT8, { bytes: 1, holds: 'normalized', signed: false }],
  [CL.CL_UNORM_INT16, { bytes: 2, holds: 'normalized', signed: false }],
  [CL.CL_SIGNED_INT8, { bytes: 1, holds: 'integer', signed: true }],
  [CL.CL_SIGNED_INT16, { bytes: 2, holds: 'integer', signed: true }],
  [CL.CL_SIGNED_INT32, { bytes: 4, holds: 'integer', signed: true }],
  [CL.CL_UNSIGNED_INT8, { bytes: 1, holds: 'integer', signed: false }],
  [CL.CL_UNSIGNED_INT16, { bytes: 2, holds: 'integer', signed: false }],
  [CL.CL_UNSIGNED_INT32, { bytes: 4, holds: 'integer', signed: false }],
  [CL.CL_HALF_FLOAT, { bytes: 2, holds: 'float', signed: true }],
  [CL.CL_FLOAT, { bytes: 4, holds: 'float', signed: true }],
]);

/** Types that hold red, green and blue in one value, red highest. */
const PACKED = new Map<number, { bytes: number; bits: number[] }>([
  [CL.CL_UNORM_SHORT_565, { bytes: 2, bits: [5, 6, 5] }],
  [CL.CL_UNORM_SHORT_555, { bytes: 2, bits: [5, 5, 5] }],
  [CL.CL_UNORM_INT_101010, { bytes: 4, bits: [10, 10, 10] }],
]);

const typesWhere = (test: (channel: Channel) => boolean): number[] =>
  [...CHANNELS].filter(([, channel]) => test(channel)).map(([type]) => type);
const ANY_TYPE = [...CHANNELS.keys()];
const BYTE_TYPES = typesWhere(({ bytes }) => bytes === 1);
const REAL_TYPES = typesWhere(({ holds }) => holds !== 'integer');

/** For each order: the colour's components as they are stored, and the channel types that it goes with. */
const ORDERS = new Map<number, { components: string; types: number[] }>([
  [CL.CL_R, { components: 'r', types: ANY_TYPE }],
  [CL.CL_A, { components: 'a', types: ANY_TYPE }],
  [CL.CL_RG, { components: 'rg', types: ANY_TYPE }],
  [CL.CL_RA, { components: 'ra', types: ANY_TYPE }],
  [CL.CL_RGB, { components: 'rgb', types: [...PACKED.keys()] }],
  [CL.CL_RGBA, { components: 'rgba', types: ANY_TYPE }],
  [CL.CL_BGRA, { components: 'bgra', types: BYTE_TYPES }],
  [CL.CL_ARGB, { components: 'argb', types: BYTE_TYPES }],
  [CL.CL_ABGR, { components: 'abgr', types: BYTE_TYPES }],
  [CL.CL_INTENSITY, { components: 'r', types: REAL_TYPES }],
  [CL.CL_LUMINANCE, { components: 'r', types: REAL_TYPES }],
]);

export const SUPPORTED_FORMATS: ImageFormat[] = [...ORDERS].flatMap(([order, { types }]) =>
  types.map((type) => ({ image_channel_order: order, image_channel_data_type: type })),
);

export function formatName(format: ImageFormat): string {
  return `${constantName('cl_channel_order', format.image_channel_order)} with ${constantName('cl_channel_type', format.image_channel_data_type)}`;
}

/** The components as they are stored, and what each holds. A packed type has no channel of whole bytes. */
export function channelsOf(order: number, type: number): { components: string; channel?: Channel } {
  return { components: ORDERS.get(order)!.components, channel: CHANNELS.get(type) };
}

/** The bytes of one pixel. Throws for a format that is malformed or unsupported. */
export function elementSize(format: ImageFormat): number {
  const { image_channel_order: order, image_channel_data_type: type } = format;
  const layout = ORDERS.get(order);
  if (layout?.types.includes(type))
    return PACKED.get(type)?.bytes ?? CHANNELS.get(type)!.bytes * layout.components.length;
  const named =
    order >= CL.CL_R && order <= CL.CL_ABGR && type >= CL.CL_SNORM_INT8 && type <= CL.CL_UNORM_INT_101010_2;
  if (!named || (layout && (CHANNELS.has(type) || PACKED.has(type)))) {
    throw new ClError('CL_INVALID_IMAGE_FORMAT_DESCRIPTOR', `${formatName(format)} is not an image format`);
  }
  throw new ClError('CL_IMAGE_FORMAT_NOT_SUPPORTED', `the device has no images of ${formatName(format)}`);
}

/** One pixel of a fill colour, given as C's 16 bytes or as plain numbers. */
export function encodeColor(format: ImageFormat, color: Uint8Array | readonly number[]): Uint8Array {
  const channel = CHANNELS.get(format.image_channel_data_type);
  const values = color instanceof Uint8Array ? decodeColor(color, channel) : color;
  const components = Array.from(
    ORDERS.get(format.image_channel_order)!.components,
    (name) => values['rgba'.indexOf(name)] ?? 0,
  );
  const pixel = new DataView(new ArrayBuffer(elementSize(format)));
  if (channel) {
    components.forEach((value, index) => storeChannel(pixel, index * channel.bytes, channel, value));
  } else {
    const { bytes, bits } = PACKED.get(format.image_channel_data_type)!;
    const packed = bits.reduce(
      (high, width, index) => (high << width) | normalize(components[index], width, false),
      0,
    );
    storeInteger(pixel, 0, bytes, packed);
  }
  return new Uint8Array(pixel.buffer);
}

function decodeColor(bytes: Uint8Array, channel: Channel | undefined): ArrayLike<number> {
  const copy = new Uint8Array(16);
  copy.set(bytes.subarray(0, 16));
  if (channel?.holds !== 'integer') return new Float32Array(copy.buffer);
  return channel.signed ? new Int32Array(copy.buffer) : new Uint32Array(copy.buffer);
}

function storeChannel(
  pixel: DataView,
  offset: number,
  { bytes, holds, signed }: Channel,
  value: number,
): void {
  if (holds !== 'float')
    storeInteger(
      pixel,
      offset,
      bytes,
      (holds === 'integer' ? saturate : normalize)(value, bytes * 8, signed),
    );
  else if (bytes === 2) setFloat16(pixel, offset, value, true);
  else pixel.setFloat32(offset, value, true);
}

function storeInteger(pixel: DataView, offset: number, bytes: number, value: number): void {
  for (let byte = 0; byte < bytes; byte++) pixel.setUint8(offset + byte, value >> (8 * byte));
}

function saturate(value: number, bits: number, signed: boolean): number {
  const limit = 2 ** (signed ? bits - 1 : bits);
  return Math.min(Math.max(value, signed ? -limit : 0), limit - 1);
}

/** Rounds ties to even, as write_imagef does. */
function normalize(value: number, bits: number, signed: boolean): number {
  const scaled = Math.fround(Math.fround(value) * (2 ** (signed ? bits - 1 : bits) - 1));
  const rounded = Math.round(scaled);
  return saturate(rounded - scaled === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded, bits, signed);
}
