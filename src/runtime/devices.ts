// The simulated hardware, as data. All of it is fixed per device and never explored (OPEN-22).

import type { DeviceName } from '../scenario/scenario.ts';

export interface DeviceModel {
  name: string;
  type: 'gpu' | 'cpu';
  computeUnits: number;
  copyEngines: number;
  sharedMemory: boolean;
  outOfOrder: boolean;
  maxGroupSize: number;
  subGroupSize: number;
  localMemoryBytes: number;
  /** Null without device-side enqueue (DEV-1). */
  deviceQueues: { preferredBytes: number; maxBytes: number; maxQueues: number; maxEvents: number } | null;
  /** What one compute unit gets through in a nanosecond. */
  operationsPerNs: number;
  hostBytesPerNs: number;
  deviceBytesPerNs: number;
  /** The host's time in an enqueue call. */
  enqueueNs: number;
  /** From submission until the device has the command. */
  submitNs: number;
  /** The fixed cost of a transfer or a launch. */
  setUpNs: number;
}

// The host's costs follow those measured on an NVIDIA H100. The device is far smaller, so that a lesson's
// few work-groups fill it and take long enough to see.
const DISCRETE_GPU: DeviceModel = {
  name: 'Syncpoint discrete GPU',
  type: 'gpu',
  computeUnits: 4,
  copyEngines: 2,
  sharedMemory: false,
  outOfOrder: true,
  maxGroupSize: 1024,
  subGroupSize: 32,
  localMemoryBytes: 48 * 1024,
  deviceQueues: { preferredBytes: 256 * 1024, maxBytes: 128 * 2 ** 20, maxQueues: 4, maxEvents: 1024 },
  operationsPerNs: 4,
  hostBytesPerNs: 18,
  deviceBytesPerNs: 200,
  enqueueNs: 6400,
  submitNs: 2000,
  setUpNs: 3000,
};

const INTEGRATED_GPU: DeviceModel = {
  ...DISCRETE_GPU,
  name: 'Syncpoint integrated GPU',
  computeUnits: 2,
  copyEngines: 1,
  sharedMemory: true,
  outOfOrder: false,
  maxGroupSize: 512,
  subGroupSize: 16,
  localMemoryBytes: 64 * 1024,
  deviceQueues: { preferredBytes: 16 * 1024, maxBytes: 256 * 1024, maxQueues: 1, maxEvents: 1024 },
  operationsPerNs: 2,
  hostBytesPerNs: 12,
  deviceBytesPerNs: 12,
};

const CPU: DeviceModel = {
  ...DISCRETE_GPU,
  name: 'Syncpoint CPU',
  type: 'cpu',
  copyEngines: 1,
  sharedMemory: true,
  subGroupSize: 8,
  localMemoryBytes: 256 * 1024,
  deviceQueues: null,
  operationsPerNs: 1,
  hostBytesPerNs: 10,
  deviceBytesPerNs: 10,
  enqueueNs: 2000,
  submitNs: 1000,
  setUpNs: 1000,
};

export const PLATFORMS: Record<DeviceName, readonly DeviceModel[]> = {
  'discrete-gpu': [DISCRETE_GPU],
  'integrated-gpu': [INTEGRATED_GPU],
  cpu: [CPU],
  'two-gpus': [
    { ...DISCRETE_GPU, name: 'Syncpoint discrete GPU 0' },
    { ...DISCRETE_GPU, name: 'Syncpoint discrete GPU 1' },
  ],
};
