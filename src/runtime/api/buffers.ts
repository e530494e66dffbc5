// Buffers and sub-buffers, and the commands on them.

import type { ApiArguments } from '../../spec/api/index.ts';
import type { Numbers } from '../../spec/api/parameters.ts';
import { CL } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import type { Box } from '../objects/box.ts';
import type { MemorySettings } from '../objects/memory.ts';
import type { Api, Implementations } from './api.ts';
import { invalidValue, required } from './checks.ts';
import { BASE_ALIGNMENT_BYTES, MAX_ALLOCATION_BYTES } from './device-info.ts';
import { Enqueue } from './enqueue.ts';
import { enqueueMap } from './mapping.ts';
import { checkCreation, createMemory, inheritFlags } from './memory.ts';
import { deviceBox, deviceSpan, hostBox, hostSpan, moveBytes, noteHostRead } from './regions.ts';
import { findSvm } from './svm.ts';
import { checkPattern, enqueueFill, enqueueMove, memoryFor } from './transfer.ts';

function createBuffer(
  api: Api,
  handle: number,
  properties: Numbers,
  flags: number,
  size: number,
  hostPointer: number,
): number {
  const context = api.handles.get('cl_context', handle);
  checkCreation(properties, flags, hostPointer);
  if (!(size > 0 && size <= MAX_ALLOCATION_BYTES)) {
    throw new ClError(
      'CL_INVALID_BUFFER_SIZE',
      `a buffer has from 1 to ${MAX_ALLOCATION_BYTES} bytes, not ${size}`,
    );
  }
  const settings: MemorySettings = { kind: 'buffer', flags, size, properties: properties && [] };
  if (hostPointer === 0) return createMemory(api, context, settings).handle;

  const usesHost = (flags & CL.CL_MEM_USE_HOST_PTR) !== 0;
  const svm = findSvm(api, hostPointer);
  const origin = hostPointer - (svm?.hostAddress ?? 0);
  if (svm && origin + size > svm.size)
    throw new ClError('CL_INVALID_BUFFER_SIZE', `${size} bytes reach past the end of ${svm}`);
  if (svm && usesHost) {
    const over = createMemory(api, context, { ...settings, parent: svm, origin });
    (svm.buffers ??= []).push(over);
    return over.handle;
  }

  const contents = hostSpan(api, hostPointer, size);
  noteHostRead(api, contents);
  if (usesHost) settings.hostAddress = hostPointer;
  const buffer = createMemory(api, context, settings);
  moveBytes(api.runtime, contents, deviceSpan(buffer, 0, size));
  return buffer.handle;
}

/** A pitch of 0 means tightly packed. */
function rectangle(
  side: string,
  origin: Numbers,
  region: Numbers,
  givenRowPitch: number,
  givenSlicePitch: number,
): Box {
  const [x, y = 0, z = 0] = required(origin, `the ${side} origin`);
  const [width, rows = 1, slices = 1] = required(region, 'the region');
  if (!(width > 0 && rows > 0 && slices > 0))
    throw invalidValue(`the region is ${width} × ${rows} × ${slices}, and none of those may be 0`);
  const rowPitch = givenRowPitch || width;
  const slicePitch = givenSlicePitch || rows * rowPitch;
  if (rowPitch < width)
    throw invalidValue(
      `the ${side} row pitch (${rowPitch}) is less than a row of the region (${width} bytes)`,
    );
  if (slicePitch < rows * rowPitch || slicePitch % rowPitch !== 0) {
    throw invalidValue(
      `the ${side} slice pitch (${slicePitch}) must be a multiple of the row pitch (${rowPitch}) that holds ${rows} rows`,
    );
  }
  return { offset: z * slicePitch + y * rowPitch + x, width, rows, slices, rowPitch, slicePitch };
}

function transferSpan(writes: boolean): (api: Api, ...args: ApiArguments<'clEnqueueReadBuffer'>) => number {
  return (api, queue, buffer, blocking, offset, size, pointer, waitList, wantsEvent) => {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const device = deviceSpan(memoryFor(enqueue, buffer, 'buffer'), offset, size);
    const host = hostSpan(api, pointer, size);
    return writes
      ? enqueueMove(enqueue, CL.CL_COMMAND_WRITE_BUFFER, host, device, blocking)
      : enqueueMove(enqueue, CL.CL_COMMAND_READ_BUFFER, device, host, blocking);
  };
}

function transferRectangle(
  writes: boolean,
): (api: Api, ...args: ApiArguments<'clEnqueueReadBufferRect'>) => number {
  return (
    api,
    queue,
    handle,
    blocking,
    bufferOrigin,
    hostOrigin,
    region,
    bufferRow,
    bufferSlice,
    hostRow,
    hostSlice,
    pointer,
    waitList,
    wantsEvent,
  ) => {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const device = deviceBox(
      memoryFor(enqueue, handle, 'buffer'),
      rectangle('buffer', bufferOrigin, region, bufferRow, bufferSlice),
    );
    const host = hostBox(api, pointer, rectangle('host', hostOrigin, region, hostRow, hostSlice));
    return writes
      ? enqueueMove(enqueue, CL.CL_COMMAND_WRITE_BUFFER_RECT, host, device, blocking)
      : enqueueMove(enqueue, CL.CL_COMMAND_READ_BUFFER_RECT, device, host, blocking);
  };
}

export const BUFFER_CALLS = {
  clCreateBuffer: (api, context, flags, size, hostPointer) =>
    createBuffer(api, context, null, flags, size, hostPointer),
  clCreateBufferWithProperties: createBuffer,
  clCreateSubBuffer(api, handle, givenFlags, type, region) {
    const parent = api.handles.get('cl_mem', handle);
    if (parent.settings.kind !== 'buffer' || parent.parent?.settings.kind === 'buffer') {
      const what = parent.settings.kind === 'buffer' ? 'a sub-buffer itself' : 'not a buffer';
      throw new ClError(
        'CL_INVALID_MEM_OBJECT',
        `${parent} is ${what}, so it can have no sub-buffers`,
        'SUB-1',
      );
    }
    const flags = inheritFlags(parent, givenFlags);
    if (type !== CL.CL_BUFFER_CREATE_TYPE_REGION)
      throw invalidValue('the type must be CL_BUFFER_CREATE_TYPE_REGION');
    const { origin, size } = required(region, 'the region');
    deviceSpan(parent, origin, size);
    if (size === 0) throw new ClError('CL_INVALID_BUFFER_SIZE', "the region's size is 0");
    if (origin % BASE_ALIGNMENT_BYTES !== 0) {
      throw new ClError(
        'CL_MISALIGNED_SUB_BUFFER_OFFSET',
        `a sub-buffer of ${parent} must start at a multiple of ${BASE_ALIGNMENT_BYTES} bytes, not at ${origin}`,
        'SUB-1',
      );
    }
    return createMemory(api, parent.context, { kind: 'buffer', flags, size, parent, origin }).handle;
  },

  clEnqueueReadBuffer: transferSpan(false),
  clEnqueueWriteBuffer: transferSpan(true),
  clEnqueueReadBufferRect: transferRectangle(false),
  clEnqueueWriteBufferRect: transferRectangle(true),
  clEnqueueCopyBuffer(api, queue, source, target, sourceOffset, targetOffset, size, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const from = deviceSpan(memoryFor(enqueue, source, 'buffer'), sourceOffset, size);
    const to = deviceSpan(memoryFor(enqueue, target, 'buffer'), targetOffset, size);
    return enqueueMove(enqueue, CL.CL_COMMAND_COPY_BUFFER, from, to);
  },
  clEnqueueCopyBufferRect(
    api,
    queue,
    source,
    target,
    sourceOrigin,
    targetOrigin,
    region,
    sourceRow,
    sourceSlice,
    targetRow,
    targetSlice,
    waitList,
    wantsEvent,
  ) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const [sourceBuffer, targetBuffer] = [source, target].map((handle) =>
      memoryFor(enqueue, handle, 'buffer'),
    );
    const from = rectangle('source', sourceOrigin, region, sourceRow, sourceSlice);
    const to = rectangle('destination', targetOrigin, region, targetRow, targetSlice);
    if (source === target && (from.rowPitch !== to.rowPitch || from.slicePitch !== to.slicePitch)) {
      throw invalidValue(`a copy within ${sourceBuffer} needs the same pitches at both ends`);
    }
    return enqueueMove(
      enqueue,
      CL.CL_COMMAND_COPY_BUFFER_RECT,
      deviceBox(sourceBuffer, from),
      deviceBox(targetBuffer, to),
    );
  },
  clEnqueueFillBuffer(api, queue, buffer, pattern, offset, size, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const region = deviceSpan(memoryFor(enqueue, buffer, 'buffer'), offset, size);
    return enqueueFill(enqueue, CL.CL_COMMAND_FILL_BUFFER, region, checkPattern(pattern, offset, size));
  },
  clEnqueueMapBuffer(api, queue, buffer, blocking, flags, offset, size, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    return enqueueMap(
      enqueue,
      CL.CL_COMMAND_MAP_BUFFER,
      deviceSpan(memoryFor(enqueue, buffer, 'buffer'), offset, size),
      flags,
      blocking,
    );
  },
} satisfies Implementations;
