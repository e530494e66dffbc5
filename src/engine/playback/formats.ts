// Guesses how a memory object is best shown, from the way that the program uses it.

import type { ImageLayout, NDRange } from '../../machine/machine.ts';
import { channelsOf } from '../../runtime/objects/image-format.ts';
import { SCALAR_BYTES, type Format, type Scalar } from '../../trace/playback/memory-log.ts';

const MOST_LANES = 4;
const INTEGERS: Record<number, Scalar> = { 1: 'char', 2: 'short', 4: 'int' };

export function imageFormat(layout: ImageLayout): Format {
  const { elementSize, rowPitch, slicePitch, height, depth, arraySize } = layout;
  const { components, channel } = channelsOf(layout.channelOrder, layout.channelType);
  const shape = {
    width: Math.ceil(rowPitch / elementSize),
    height: depth * arraySize > 1 ? Math.ceil(slicePitch / rowPitch) : height,
  };
  if (!channel) return { scalar: elementSize === 2 ? 'ushort' : 'uint', lanes: 1, ...shape };
  const integer = `${channel.signed ? '' : 'u'}${INTEGERS[channel.bytes]}` as Scalar;
  const scalar = channel.holds !== 'float' ? integer : channel.bytes === 2 ? 'half' : 'float';
  return { scalar, lanes: elementSize / channel.bytes, channels: components, ...shape };
}

/** For a buffer of `size` bytes behind a parameter such as `float4*`. Undefined for a struct or `void`. */
export function parameterFormat(typeName: string, size: number, range: NDRange): Format | undefined {
  const [, scalar, digits] = /^(?:atomic_)?([a-z]+)(\d*)\*$/.exec(typeName) ?? [];
  if (!Object.hasOwn(SCALAR_BYTES, scalar)) return undefined;
  const format = { scalar: scalar as Scalar, lanes: digits === '3' ? 4 : Number(digits || 1) };
  const [width, height, depth] = range.global;
  const perItem = size / (SCALAR_BYTES[format.scalar] * format.lanes * width * height * depth);
  if (height === 1 || !Number.isInteger(perItem)) return format;
  // A few scalars for each work-item of a grid are most likely a pixel.
  if (perItem === 1 || perItem * format.lanes <= MOST_LANES)
    return { ...format, lanes: perItem * format.lanes, width, height };
  return format;
}
