// Finding the platform and its devices, and making contexts over them.

import { CL, constantName } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import { ClContext, type ClDevice } from '../objects/context.ts';
import type { Api, Implementations } from './api.ts';
import {
  checkListRequest,
  invalidValue,
  optionalCallback,
  readProperties,
  reportIfInCallback,
  requiredCallback,
  someItems,
  terminated,
  unsupported,
} from './checks.ts';
import { deviceType, queryDevice, queryPlatform } from './device-info.ts';
import { defineQuery } from './query.ts';

const DEVICE_TYPES =
  CL.CL_DEVICE_TYPE_DEFAULT |
  CL.CL_DEVICE_TYPE_CPU |
  CL.CL_DEVICE_TYPE_GPU |
  CL.CL_DEVICE_TYPE_ACCELERATOR |
  CL.CL_DEVICE_TYPE_CUSTOM;
const NO_FUNCTION = { address: 0, size: 0 };

/** NULL means the only platform. */
function checkPlatform(api: Api, handle: number): void {
  if (handle !== 0) api.handles.get('cl_platform_id', handle);
}

function devicesOfType(api: Api, type: number): ClDevice[] {
  if (type !== CL.CL_DEVICE_TYPE_ALL && (type === 0 || (type & DEVICE_TYPES) !== type)) {
    throw new ClError('CL_INVALID_DEVICE_TYPE', `0x${type.toString(16)} is not a device type`);
  }
  const found = api.devices.filter(
    ({ model, index }) => type & (deviceType(model) | (index === 0 ? CL.CL_DEVICE_TYPE_DEFAULT : 0)),
  );
  api.runtime.foundDevice ||= found.length > 0;
  if (found.length > 0) return found;
  if (type & CL.CL_DEVICE_TYPE_CPU) api.runtime.missedCpu = api.runtime.location;
  throw new ClError(
    'CL_DEVICE_NOT_FOUND',
    `the platform has ${api.devices.join(' and ')}, and nothing of ${constantName('cl_device_type', type)}; the scenario's device setting chooses another`,
  );
}

function createContext(api: Api, properties: readonly number[] | null, devices: () => ClDevice[]): number {
  if (
    properties?.some(
      (name, i) => i % 2 === 0 && name >= CL.CL_GL_CONTEXT_KHR && name <= CL.CL_CGL_SHAREGROUP_KHR,
    )
  ) {
    throw unsupported('graphics interop', 'CL_INVALID_PROPERTY');
  }
  const names = [CL.CL_CONTEXT_PLATFORM, CL.CL_CONTEXT_INTEROP_USER_SYNC];
  const given = readProperties(properties, names, 'cl_context_properties', 'CL_INVALID_PROPERTY');
  if ((given.get(CL.CL_CONTEXT_INTEROP_USER_SYNC) ?? 0) >>> 0 > CL.CL_TRUE)
    throw new ClError('CL_INVALID_PROPERTY', 'CL_CONTEXT_INTEROP_USER_SYNC must be CL_TRUE or CL_FALSE');
  const platform = given.get(CL.CL_CONTEXT_PLATFORM);
  if (platform !== undefined) api.handles.get('cl_platform_id', platform);
  const distinct = [...new Set(devices())];
  reportIfInCallback(api, 'creates a context');
  return api.handles.add(
    new ClContext(api.runtime, api.handles.nextName('context'), distinct, properties && [...properties]),
  ).handle;
}

const queryContext = defineQuery<'cl_context_info', ClContext>('cl_context_info', {
  CL_CONTEXT_REFERENCE_COUNT: ({ references }) => references,
  CL_CONTEXT_NUM_DEVICES: ({ devices }) => devices.length,
  CL_CONTEXT_DEVICES: ({ devices }) => devices.map(({ handle }) => handle),
  CL_CONTEXT_PROPERTIES: ({ properties }) => terminated(properties),
});

function readClock(api: Api, device: number, wanted: boolean): number {
  api.handles.get('cl_device_id', device);
  if (!wanted) throw invalidValue('a pointer for a timestamp is NULL');
  return api.runtime.now;
}

export const CONTEXT_CALLS = {
  clGetPlatformIDs(api, request) {
    checkListRequest(request);
    return [api.platform.handle];
  },
  clGetPlatformInfo(api, platform, name, capacity) {
    checkPlatform(api, platform);
    return queryPlatform(api.platform, name, capacity);
  },
  clGetDeviceIDs(api, platform, type, request) {
    checkPlatform(api, platform);
    checkListRequest(request);
    return devicesOfType(api, type).map(({ handle }) => handle);
  },
  clGetDeviceInfo: (api, device, name, capacity) =>
    queryDevice(api.handles.get('cl_device_id', device), name, capacity),
  clCreateSubDevices(api, device) {
    throw invalidValue(`${api.handles.get('cl_device_id', device)} cannot be split into sub-devices`);
  },
  clRetainDevice: (api, device) => void api.handles.get('cl_device_id', device),
  clReleaseDevice: (api, device) => void api.handles.get('cl_device_id', device),
  clGetDeviceAndHostTimer(api, device, wantsDevice, wantsHost) {
    const now = readClock(api, device, wantsDevice && wantsHost);
    return { device_timestamp: now, host_timestamp: now };
  },
  clGetHostTimer: (api, device, wanted) => ({ host_timestamp: readClock(api, device, wanted) }),
  clGetExtensionFunctionAddress: () => NO_FUNCTION,
  clGetExtensionFunctionAddressForPlatform: () => NO_FUNCTION,
  clUnloadCompiler() {},
  clUnloadPlatformCompiler: (api, platform) => void api.handles.get('cl_platform_id', platform),

  // The error callback is never called: every error comes back from its own call.
  clCreateContext(api, properties, devices, notify) {
    optionalCallback(notify);
    return createContext(api, properties, () =>
      someItems(devices, 'the device list').map((device) => api.handles.get('cl_device_id', device)),
    );
  },
  clCreateContextFromType(api, properties, type, notify) {
    optionalCallback(notify);
    return createContext(api, properties, () => devicesOfType(api, type));
  },
  clGetContextInfo: (api, context, name, capacity) =>
    queryContext(api.handles.get('cl_context', context), name, capacity),
  clSetContextDestructorCallback(api, handle, notify) {
    const context = api.handles.get('cl_context', handle);
    const destructor = requiredCallback(notify);
    context.addDestructor(() => destructor(handle));
  },
} satisfies Implementations;
