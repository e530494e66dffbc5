// Host queues and device queues.

import { CL } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import { ClQueue, type ClContext, type ClDevice } from '../objects/context.ts';
import type { Api, Implementations } from './api.ts';
import {
  checkBits,
  deviceOf,
  invalidValue,
  readProperties,
  reportIfInCallback,
  terminated,
} from './checks.ts';
import { hostQueue } from './enqueue.ts';
import { defineQuery } from './query.ts';

const OUT_OF_ORDER = CL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
const HOST_FLAGS = OUT_OF_ORDER | CL.CL_QUEUE_PROFILING_ENABLE;
const DEVICE_FLAGS = CL.CL_QUEUE_ON_DEVICE | CL.CL_QUEUE_ON_DEVICE_DEFAULT;

interface QueueRequest {
  flags: number;
  size?: number;
  properties: readonly number[] | null;
}

function createQueue(
  api: Api,
  contextHandle: number,
  deviceHandle: number,
  { flags, size, properties }: QueueRequest,
): number {
  const context = api.handles.get('cl_context', contextHandle);
  const device = deviceOf(api, context, deviceHandle);
  checkBits(flags, HOST_FLAGS | DEVICE_FLAGS, 'queue properties');
  const isDefault = (flags & CL.CL_QUEUE_ON_DEVICE_DEFAULT) !== 0;
  let capacityBytes: number | undefined;
  if (flags & CL.CL_QUEUE_ON_DEVICE) {
    capacityBytes = deviceQueueSize(device, flags, size);
    const existing = isDefault ? context.defaultQueues.get(device) : undefined;
    if (existing) {
      existing.references++;
      return existing.handle;
    }
    checkDeviceQueueCount(context, device);
  } else if (isDefault || size !== undefined) {
    throw invalidValue(
      `${isDefault ? 'CL_QUEUE_ON_DEVICE_DEFAULT' : 'CL_QUEUE_SIZE'} needs CL_QUEUE_ON_DEVICE`,
      'DEV-2',
    );
  } else if (flags & OUT_OF_ORDER && !device.model.outOfOrder) {
    throw new ClError('CL_INVALID_QUEUE_PROPERTIES', `${device} has no out-of-order host queues`, 'QUEUE-4');
  }
  reportIfInCallback(api, 'creates a queue');
  const queue = api.handles.add(
    new ClQueue(api.runtime, api.handles.nextName('queue'), context, device, {
      flags,
      capacityBytes,
      properties,
    }),
  );
  if (isDefault) context.defaultQueues.set(device, queue);
  return queue.handle;
}

function deviceQueueSize(device: ClDevice, flags: number, size: number | undefined): number {
  const limits = device.model.deviceQueues;
  if (!(flags & OUT_OF_ORDER))
    throw invalidValue('CL_QUEUE_ON_DEVICE needs CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE', 'DEV-2');
  if (!limits)
    throw new ClError('CL_INVALID_QUEUE_PROPERTIES', `${device} has no device-side enqueue`, 'DEV-1');
  if (size !== undefined && size > limits.maxBytes) {
    throw invalidValue(`CL_QUEUE_SIZE is ${size} bytes, and ${device} allows ${limits.maxBytes}`, 'DEV-5');
  }
  return size || limits.preferredBytes;
}

function checkDeviceQueueCount(context: ClContext, device: ClDevice): void {
  const count = [...context.deviceQueues].filter((queue) => queue.device === device).length;
  if (count >= device.model.deviceQueues!.maxQueues) {
    throw new ClError(
      'CL_OUT_OF_RESOURCES',
      `${device} allows no more than ${count} device queues in a context`,
      'DEV-5',
    );
  }
}

const queryQueue = defineQuery<'cl_command_queue_info', ClQueue>('cl_command_queue_info', {
  CL_QUEUE_CONTEXT: ({ context }) => context.lend(),
  CL_QUEUE_DEVICE: ({ device }) => device.handle,
  CL_QUEUE_REFERENCE_COUNT: ({ references }) => references,
  CL_QUEUE_PROPERTIES: ({ settings }) => settings.flags,
  CL_QUEUE_PROPERTIES_ARRAY: ({ settings }) => terminated(settings.properties),
  CL_QUEUE_DEVICE_DEFAULT: ({ context, device }) => context.defaultQueues.get(device)?.handle ?? 0,
  CL_QUEUE_SIZE(queue) {
    if (!queue.onDevice)
      throw new ClError('CL_INVALID_COMMAND_QUEUE', `${queue} is a host queue, which has no size`);
    return queue.settings.capacityBytes!;
  },
});

export const QUEUE_CALLS = {
  clCreateCommandQueue(api, context, device, flags) {
    if (flags & DEVICE_FLAGS)
      throw invalidValue('a device queue needs clCreateCommandQueueWithProperties', 'DEV-2');
    return createQueue(api, context, device, { flags, properties: null });
  },
  clCreateCommandQueueWithProperties(api, context, device, list) {
    const given = readProperties(
      list,
      [CL.CL_QUEUE_PROPERTIES, CL.CL_QUEUE_SIZE],
      'cl_command_queue_info',
      'CL_INVALID_VALUE',
    );
    return createQueue(api, context, device, {
      flags: given.get(CL.CL_QUEUE_PROPERTIES) ?? 0,
      size: given.get(CL.CL_QUEUE_SIZE),
      properties: list && [...list],
    });
  },
  clSetDefaultDeviceCommandQueue(api, contextHandle, deviceHandle, handle) {
    const context = api.handles.get('cl_context', contextHandle);
    const device = deviceOf(api, context, deviceHandle);
    if (!device.model.deviceQueues)
      throw new ClError('CL_INVALID_OPERATION', `${device} has no device-side enqueue`, 'DEV-1');
    const queue = api.handles.get('cl_command_queue', handle);
    if (!context.deviceQueues.has(queue) || queue.device !== device) {
      throw new ClError(
        'CL_INVALID_COMMAND_QUEUE',
        `${queue} is not a device queue of ${device} in ${context}`,
        'DEV-3',
      );
    }
    context.defaultQueues.set(device, queue);
  },
  clSetCommandQueueProperty(api, handle, flags, enable) {
    const queue = hostQueue(api, handle);
    checkBits(flags, HOST_FLAGS, 'queue properties');
    const before = queue.settings.flags;
    const after = enable ? before | flags : before & ~flags;
    if ((before ^ after) & OUT_OF_ORDER)
      throw new ClError('CL_INVALID_OPERATION', `the order of ${queue} was fixed when it was created`);
    queue.settings.flags = after;
    return { old_properties: before };
  },
  clGetCommandQueueInfo: (api, queue, name, capacity) =>
    queryQueue(api.handles.get('cl_command_queue', queue), name, capacity),
  clFlush: (api, queue) => api.runtime.flush(hostQueue(api, queue).queue, 'explicit'),
  clFinish: (api, queue) => api.runtime.finish(hostQueue(api, queue).queue),
} satisfies Implementations;
