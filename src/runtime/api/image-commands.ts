// Reading, writing, filling, copying and mapping images.

import type { ApiArguments } from '../../spec/api/index.ts';
import type { Numbers } from '../../spec/api/parameters.ts';
import { CL } from '../../spec/constants.ts';
import { byteCount } from '../../trace/ranges.ts';
import { ClError } from '../cl-error.ts';
import { encodeColor, formatName } from '../objects/image-format.ts';
import type { Api, Implementations } from './api.ts';
import { invalidValue, required } from './checks.ts';
import { Enqueue } from './enqueue.ts';
import { formatOf, hasSlices, layoutOf, reportedSlicePitch, imageBox, withPitches } from './image-layout.ts';
import { enqueueMap } from './mapping.ts';
import { deviceBox, deviceSpan, hostBox, type DeviceRegion } from './regions.ts';
import { enqueueFill, enqueueMove, memoryFor } from './transfer.ts';

function pixels(enqueue: Enqueue, handle: number, origin: Numbers, region: Numbers): DeviceRegion {
  const image = memoryFor(enqueue, handle, 'image');
  return deviceBox(image, imageBox(image, origin, region));
}

/** The packed bytes in a buffer that a region of pixels is copied to or from. */
function packedIn(
  enqueue: Enqueue,
  handle: number,
  offset: number,
  { memory: image, ranges }: DeviceRegion,
): DeviceRegion {
  const buffer = memoryFor(enqueue, handle, 'buffer');
  if (image.parent === buffer && layoutOf(image).type === CL.CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    throw new ClError('CL_INVALID_MEM_OBJECT', `${image} was made from ${buffer}`);
  }
  return deviceSpan(buffer, offset, byteCount(ranges));
}

function transferImage(writes: boolean): (api: Api, ...args: ApiArguments<'clEnqueueReadImage'>) => number {
  return (
    api,
    queue,
    handle,
    blocking,
    origin,
    region,
    rowPitch,
    slicePitch,
    pointer,
    waitList,
    wantsEvent,
  ) => {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const image = memoryFor(enqueue, handle, 'image');
    const box = imageBox(image, origin, region);
    if (slicePitch !== 0 && !hasSlices(layoutOf(image)))
      throw invalidValue(`${image} has no slices, so the slice pitch must be 0`);
    const device = deviceBox(image, box);
    const host = hostBox(api, pointer, withPitches(box, rowPitch, slicePitch));
    return writes
      ? enqueueMove(enqueue, CL.CL_COMMAND_WRITE_IMAGE, host, device, blocking)
      : enqueueMove(enqueue, CL.CL_COMMAND_READ_IMAGE, device, host, blocking);
  };
}

export const IMAGE_COMMAND_CALLS = {
  clEnqueueReadImage: transferImage(false),
  clEnqueueWriteImage: transferImage(true),
  clEnqueueFillImage(api, queue, image, color, origin, region, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const target = pixels(enqueue, image, origin, region);
    return enqueueFill(
      enqueue,
      CL.CL_COMMAND_FILL_IMAGE,
      target,
      encodeColor(formatOf(target.memory), required(color, 'the colour')),
    );
  },
  clEnqueueCopyImage(api, queue, source, target, sourceOrigin, targetOrigin, region, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const from = pixels(enqueue, source, sourceOrigin, region);
    const to = pixels(enqueue, target, targetOrigin, region);
    const [sourceFormat, targetFormat] = [from, to].map(({ memory }) => formatName(formatOf(memory)));
    if (sourceFormat !== targetFormat)
      throw new ClError(
        'CL_IMAGE_FORMAT_MISMATCH',
        `${from.memory} is ${sourceFormat}, but ${to.memory} is ${targetFormat}`,
      );
    return enqueueMove(enqueue, CL.CL_COMMAND_COPY_IMAGE, from, to);
  },
  clEnqueueCopyImageToBuffer(api, queue, image, buffer, origin, region, offset, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const from = pixels(enqueue, image, origin, region);
    return enqueueMove(
      enqueue,
      CL.CL_COMMAND_COPY_IMAGE_TO_BUFFER,
      from,
      packedIn(enqueue, buffer, offset, from),
    );
  },
  clEnqueueCopyBufferToImage(api, queue, buffer, image, offset, origin, region, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const to = pixels(enqueue, image, origin, region);
    return enqueueMove(
      enqueue,
      CL.CL_COMMAND_COPY_BUFFER_TO_IMAGE,
      packedIn(enqueue, buffer, offset, to),
      to,
    );
  },
  clEnqueueMapImage(
    api,
    queue,
    image,
    blocking,
    flags,
    origin,
    region,
    wantsRowPitch,
    wantsSlicePitch,
    waitList,
    wantsEvent,
  ) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const mapped = pixels(enqueue, image, origin, region);
    const layout = layoutOf(mapped.memory);
    if (!wantsRowPitch || (!wantsSlicePitch && hasSlices(layout))) {
      throw invalidValue(`the pointer for the ${wantsRowPitch ? 'slice' : 'row'} pitch is NULL`);
    }
    const mapping = enqueueMap(enqueue, CL.CL_COMMAND_MAP_IMAGE, mapped, flags, blocking);
    return { ...mapping, image_row_pitch: layout.rowPitch, image_slice_pitch: reportedSlicePitch(layout) };
  },
} satisfies Implementations;
