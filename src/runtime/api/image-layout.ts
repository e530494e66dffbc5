// How an image's pixels lie in memory, and which bytes an origin and a region name.

import type { ImageLayout } from '../../machine/machine.ts';
import type { Struct } from '../../spec/api/types.ts';
import { CL, constantName, type ErrorName } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import type { Box } from '../objects/box.ts';
import { elementSize, type ImageFormat } from '../objects/image-format.ts';
import type { ClMemory } from '../objects/memory.ts';
import { invalidValue, required } from './checks.ts';
import { IMAGE_LIMITS, MAX_ALLOCATION_BYTES } from './device-info.ts';

export type ImageDescriptor = Struct<'cl_image_desc'>;

interface Shape {
  dimensions: number;
  isArray: boolean;
  maxSide: number;
}

export const SHAPES = new Map<number, Shape>([
  [CL.CL_MEM_OBJECT_IMAGE1D, { dimensions: 1, isArray: false, maxSide: IMAGE_LIMITS.side2d }],
  [CL.CL_MEM_OBJECT_IMAGE1D_BUFFER, { dimensions: 1, isArray: false, maxSide: IMAGE_LIMITS.bufferPixels }],
  [CL.CL_MEM_OBJECT_IMAGE1D_ARRAY, { dimensions: 1, isArray: true, maxSide: IMAGE_LIMITS.side2d }],
  [CL.CL_MEM_OBJECT_IMAGE2D, { dimensions: 2, isArray: false, maxSide: IMAGE_LIMITS.side2d }],
  [CL.CL_MEM_OBJECT_IMAGE2D_ARRAY, { dimensions: 2, isArray: true, maxSide: IMAGE_LIMITS.side2d }],
  [CL.CL_MEM_OBJECT_IMAGE3D, { dimensions: 3, isArray: false, maxSide: IMAGE_LIMITS.side3d }],
]);

export const shapeOf = ({ type }: ImageLayout): Shape => SHAPES.get(type)!;

export function hasSlices(layout: ImageLayout): boolean {
  return shapeOf(layout).isArray || shapeOf(layout).dimensions === 3;
}

export const layoutOf = (image: ClMemory): ImageLayout => image.settings.layout!;
export const formatOf = (image: ClMemory): ImageFormat => ({
  image_channel_order: layoutOf(image).channelOrder,
  image_channel_data_type: layoutOf(image).channelType,
});
export const reportedSlicePitch = (layout: ImageLayout): number =>
  hasSlices(layout) ? layout.slicePitch : 0;

/** With no padding between rows or slices. */
export function packedLayout(format: ImageFormat, descriptor: ImageDescriptor): ImageLayout {
  const { image_type: type, image_width: width } = descriptor;
  const size = elementSize(format);
  const shape = SHAPES.get(type);
  if (!shape)
    throw new ClError(
      'CL_INVALID_IMAGE_DESCRIPTOR',
      `${constantName('cl_mem_object_type', type)} is not an image type`,
    );
  if (descriptor.num_mip_levels !== 0 || descriptor.num_samples !== 0) {
    throw new ClError('CL_INVALID_IMAGE_DESCRIPTOR', 'num_mip_levels and num_samples must be 0');
  }
  const height = shape.dimensions > 1 ? descriptor.image_height : 1;
  const depth = shape.dimensions > 2 ? descriptor.image_depth : 1;
  const arraySize = shape.isArray ? descriptor.image_array_size : 1;
  for (const [name, value] of Object.entries({ width, height, depth, 'array size': arraySize })) {
    const limit = name === 'array size' ? IMAGE_LIMITS.layers : shape.maxSide;
    if (!(value >= 1 && value <= limit))
      throw new ClError(
        'CL_INVALID_IMAGE_SIZE',
        `the image's ${name} must be from 1 to ${limit}, not ${value}`,
      );
  }
  const { image_channel_order: channelOrder, image_channel_data_type: channelType } = format;
  return {
    type,
    channelOrder,
    channelType,
    width,
    height,
    depth,
    arraySize,
    elementSize: size,
    rowPitch: width * size,
    slicePitch: height * width * size,
  };
}

export function imageBytes({ slicePitch, depth, arraySize }: ImageLayout): number {
  const bytes = slicePitch * depth * arraySize;
  if (bytes > MAX_ALLOCATION_BYTES)
    throw new ClError(
      'CL_INVALID_IMAGE_SIZE',
      `the image needs ${bytes} bytes, and the device allows ${MAX_ALLOCATION_BYTES}`,
    );
  return bytes;
}

export function wholeImage({
  width,
  height,
  depth,
  arraySize,
  elementSize,
  rowPitch,
  slicePitch,
}: ImageLayout): Box {
  return {
    offset: 0,
    width: width * elementSize,
    rows: height,
    slices: depth * arraySize,
    rowPitch,
    slicePitch,
  };
}

/** The same pixels in the program's own memory, where a pitch of 0 means tightly packed. */
export function withPitches(
  box: Box,
  givenRowPitch: number,
  givenSlicePitch: number,
  error: ErrorName = 'CL_INVALID_VALUE',
): Box {
  const rowPitch = givenRowPitch || box.width;
  const slicePitch = givenSlicePitch || rowPitch * box.rows;
  if (rowPitch < box.width)
    throw new ClError(error, `the row pitch (${rowPitch}) is less than a row of pixels (${box.width} bytes)`);
  if (slicePitch < rowPitch * box.rows)
    throw new ClError(
      error,
      `the slice pitch (${slicePitch}) is less than a slice (${rowPitch * box.rows} bytes)`,
    );
  return { ...box, offset: 0, rowPitch, slicePitch };
}

export function imageBox(
  image: ClMemory,
  givenOrigin: readonly number[] | null,
  givenRegion: readonly number[] | null,
): Box {
  const layout = layoutOf(image);
  const { width, height, depth, arraySize, elementSize, rowPitch, slicePitch } = layout;
  const origin = [0, 1, 2].map((axis) => required(givenOrigin, 'the origin')[axis] ?? 0);
  const region = [0, 1, 2].map((axis) => required(givenRegion, 'the region')[axis] ?? 1);
  // The layers of a 1D array are its second coordinate, yet lie a slice pitch apart.
  const [rowAxis, sliceAxis] = layout.type === CL.CL_MEM_OBJECT_IMAGE1D_ARRAY ? [2, 1] : [1, 2];
  const extent = [width, 1, 1].with(rowAxis, height).with(sliceAxis, depth * arraySize);
  if (
    !extent.every(
      (limit, axis) => origin[axis] >= 0 && region[axis] > 0 && origin[axis] + region[axis] <= limit,
    )
  ) {
    throw invalidValue(
      `a region of ${region.join(' × ')} at (${origin.join(', ')}) is empty or does not lie within ${image}, which is ${extent.join(' × ')}`,
    );
  }
  const offset = origin[0] * elementSize + origin[rowAxis] * rowPitch + origin[sliceAxis] * slicePitch;
  return {
    offset,
    width: region[0] * elementSize,
    rows: region[rowAxis],
    slices: region[sliceAxis],
    rowPitch,
    slicePitch,
  };
}
