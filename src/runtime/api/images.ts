// Creating images, and the queries about them.

import type { ImageLayout } from '../../machine/machine.ts';
import type { Numbers } from '../../spec/api/parameters.ts';
import { CL, constantName } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import type { ClContext } from '../objects/context.ts';
import { SUPPORTED_FORMATS, type ImageFormat } from '../objects/image-format.ts';
import type { ClMemory } from '../objects/memory.ts';
import type { Api, Implementations } from './api.ts';
import { invalidValue } from './checks.ts';
import {
  formatOf,
  hasSlices,
  layoutOf,
  reportedSlicePitch,
  imageBytes,
  packedLayout,
  shapeOf,
  SHAPES,
  wholeImage,
  withPitches,
  type ImageDescriptor,
} from './image-layout.ts';
import { checkCreation, checkMemoryFlags, createMemory, inheritFlags } from './memory.ts';
import { defineQuery } from './query.ts';
import { deviceBox, hostBox, moveBytes, noteHostRead } from './regions.ts';

const badDescriptor = (message: string): ClError => new ClError('CL_INVALID_IMAGE_DESCRIPTOR', message);

/** The layout of the bytes that an image is made from. */
function givenLayout(packed: ImageLayout, descriptor: ImageDescriptor): ImageLayout {
  const { image_row_pitch: row, image_slice_pitch: slice } = descriptor;
  const { rowPitch, slicePitch } = withPitches(
    wholeImage(packed),
    row,
    hasSlices(packed) ? slice : 0,
    'CL_INVALID_IMAGE_DESCRIPTOR',
  );
  if (rowPitch % packed.elementSize !== 0 || slicePitch % rowPitch !== 0) {
    throw badDescriptor(
      `the row pitch must be a multiple of a pixel (${packed.elementSize} bytes), and the slice pitch of the row pitch`,
    );
  }
  return { ...packed, rowPitch, slicePitch };
}

function createImage(
  api: Api,
  handle: number,
  properties: Numbers,
  flags: number,
  format: ImageFormat | null,
  descriptor: ImageDescriptor | null,
  hostPointer: number,
): number {
  const context = api.handles.get('cl_context', handle);
  checkCreation(properties, flags, hostPointer);
  if (!format) throw new ClError('CL_INVALID_IMAGE_FORMAT_DESCRIPTOR', 'the format is NULL');
  if (!descriptor) throw badDescriptor('the descriptor is NULL');
  const packed = packedLayout(format, descriptor);
  if (descriptor.buffer !== 0 || packed.type === CL.CL_MEM_OBJECT_IMAGE1D_BUFFER)
    return createView(api, context, properties, flags, packed, descriptor);
  if (hostPointer === 0 && (descriptor.image_row_pitch !== 0 || descriptor.image_slice_pitch !== 0)) {
    throw badDescriptor('without a host pointer, both pitches must be 0');
  }

  const given = givenLayout(packed, descriptor);
  const usesHost = (flags & CL.CL_MEM_USE_HOST_PTR) !== 0;
  // With the host's own pitches, a mapping can be an address within its array (HPTR-1).
  const layout = usesHost ? given : packed;
  const size = imageBytes(layout);
  const contents = hostPointer === 0 ? undefined : hostBox(api, hostPointer, wholeImage(given));
  if (contents) noteHostRead(api, contents);
  const hostAddress = usesHost ? hostPointer : undefined;
  const image = createMemory(api, context, {
    kind: 'image',
    flags,
    size,
    layout,
    givenLayout: given,
    hostAddress,
    properties: properties && [],
  });
  if (contents) moveBytes(api.runtime, contents, deviceBox(image, wholeImage(layout)));
  return image.handle;
}

/** An image over the bytes of a buffer, or of a 2D image like it. */
function createView(
  api: Api,
  context: ClContext,
  properties: Numbers,
  flags: number,
  packed: ImageLayout,
  descriptor: ImageDescriptor,
): number {
  const parent = api.handles.get('cl_mem', descriptor.buffer, 'CL_INVALID_IMAGE_DESCRIPTOR');
  if (parent.context !== context)
    throw badDescriptor(`${parent} belongs to ${parent.context}, not to ${context}`);
  const original = parent.settings.layout;
  if (
    packed.type !== CL.CL_MEM_OBJECT_IMAGE2D &&
    (original || packed.type !== CL.CL_MEM_OBJECT_IMAGE1D_BUFFER)
  ) {
    throw badDescriptor(`a ${constantName('cl_mem_object_type', packed.type)} cannot be made from ${parent}`);
  }
  if (
    original &&
    (['type', 'width', 'height', 'channelOrder', 'channelType'] as const).some(
      (key) => original[key] !== packed[key],
    )
  ) {
    throw new ClError(
      'CL_INVALID_IMAGE_FORMAT_DESCRIPTOR',
      `an image made from ${parent} must have its type, size and format`,
    );
  }
  const layout = original ?? givenLayout(packed, descriptor);
  const size = imageBytes(layout);
  if (size > parent.size)
    throw new ClError(
      'CL_INVALID_IMAGE_SIZE',
      `the image needs ${size} bytes, and ${parent} has ${parent.size}`,
    );
  return createMemory(api, context, {
    kind: 'image',
    flags: inheritFlags(parent, flags),
    size,
    layout,
    parent,
    properties: properties && [],
  }).handle;
}

/** The 1.1 calls take the descriptor's fields one by one, and blame a bad pitch on the size. */
function createOldImage(
  api: Api,
  context: number,
  flags: number,
  format: ImageFormat | null,
  fields: Omit<ImageDescriptor, 'image_array_size' | 'num_mip_levels' | 'num_samples' | 'buffer'>,
  hostPointer: number,
): number {
  try {
    return createImage(
      api,
      context,
      null,
      flags,
      format,
      { ...fields, image_array_size: 0, num_mip_levels: 0, num_samples: 0, buffer: 0 },
      hostPointer,
    );
  } catch (error) {
    throw error instanceof ClError && error.errorName === 'CL_INVALID_IMAGE_DESCRIPTOR'
      ? new ClError('CL_INVALID_IMAGE_SIZE', error.message)
      : error;
  }
}

const fromLayout =
  (read: (layout: ImageLayout) => number) =>
  (image: ClMemory): number =>
    read(image.settings.givenLayout ?? layoutOf(image));

const queryImage = defineQuery<'cl_image_info', ClMemory>('cl_image_info', {
  CL_IMAGE_FORMAT: formatOf,
  CL_IMAGE_ELEMENT_SIZE: fromLayout(({ elementSize }) => elementSize),
  CL_IMAGE_ROW_PITCH: fromLayout(({ rowPitch }) => rowPitch),
  CL_IMAGE_SLICE_PITCH: fromLayout(reportedSlicePitch),
  CL_IMAGE_WIDTH: fromLayout(({ width }) => width),
  CL_IMAGE_HEIGHT: fromLayout((layout) => (shapeOf(layout).dimensions > 1 ? layout.height : 0)),
  CL_IMAGE_DEPTH: fromLayout((layout) => (shapeOf(layout).dimensions > 2 ? layout.depth : 0)),
  CL_IMAGE_ARRAY_SIZE: fromLayout((layout) => (shapeOf(layout).isArray ? layout.arraySize : 0)),
  CL_IMAGE_BUFFER: ({ parent }) => parent?.lend() ?? 0,
  CL_IMAGE_NUM_MIP_LEVELS: 0,
  CL_IMAGE_NUM_SAMPLES: 0,
});

export const IMAGE_CALLS = {
  clCreateImage: (api, context, flags, format, descriptor, hostPointer) =>
    createImage(api, context, null, flags, format, descriptor, hostPointer),
  clCreateImageWithProperties: createImage,
  clCreateImage2D(api, context, flags, format, image_width, image_height, image_row_pitch, hostPointer) {
    const fields = {
      image_type: CL.CL_MEM_OBJECT_IMAGE2D,
      image_width,
      image_height,
      image_depth: 0,
      image_row_pitch,
      image_slice_pitch: 0,
    };
    return createOldImage(api, context, flags, format, fields, hostPointer);
  },
  clCreateImage3D(
    api,
    context,
    flags,
    format,
    image_width,
    image_height,
    image_depth,
    image_row_pitch,
    image_slice_pitch,
    hostPointer,
  ) {
    if (image_depth === 1)
      throw new ClError('CL_INVALID_IMAGE_SIZE', 'this call needs a depth of at least 2');
    const fields = {
      image_type: CL.CL_MEM_OBJECT_IMAGE3D,
      image_width,
      image_height,
      image_depth,
      image_row_pitch,
      image_slice_pitch,
    };
    return createOldImage(api, context, flags, format, fields, hostPointer);
  },
  clGetSupportedImageFormats(api, context, flags, type, { capacity }) {
    api.handles.get('cl_context', context);
    checkMemoryFlags(flags & ~CL.CL_MEM_KERNEL_READ_AND_WRITE);
    if (!SHAPES.has(type))
      throw invalidValue(`${constantName('cl_mem_object_type', type)} is not an image type`);
    if (capacity === 0) throw invalidValue('the array is given with room for 0 entries');
    return SUPPORTED_FORMATS;
  },
  clGetImageInfo(api, handle, name, capacity) {
    const image = api.handles.get('cl_mem', handle);
    if (!image.settings.layout) throw new ClError('CL_INVALID_MEM_OBJECT', `${image} is not an image`);
    return queryImage(image, name, capacity);
  },
} satisfies Implementations;
