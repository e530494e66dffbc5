// What the platform and its devices report about themselves (OPEN-22).

import type { NameVersion } from '../../spec/api/types.ts';
import { EXTENSIONS, FEATURES } from '../../spec/builtins/macros.ts';
import { CL } from '../../spec/constants.ts';
import { BUILD_LIMITS, LIMITS } from '../../spec/limits.ts';
import type { DeviceModel } from '../devices.ts';
import type { ClDevice, ClPlatform } from '../objects/context.ts';
import { defineQuery } from './query.ts';

export const MAX_ALLOCATION_BYTES = LIMITS.deviceMemoryBytes / 2;
export const BASE_ALIGNMENT_BYTES = 128;
export const IMAGE_LIMITS = { side2d: 16_384, side3d: 2048, layers: 2048, bufferPixels: 2 ** 24 } as const;

export const ARGUMENT_LIMITS = {
  arguments: 255,
  'bytes of arguments': 4096,
  'constant arguments': 64,
  samplers: 16,
  'read_only images': 128,
  'writable images': 64,
} as const;

const version = (major: number, minor: number): number => (major << 22) | (minor << 12);
const versioned = (names: readonly string[], major: number): NameVersion[] =>
  names.map((name) => ({ name, version: version(major, 0) }));

const IEEE_754 =
  CL.CL_FP_DENORM |
  CL.CL_FP_INF_NAN |
  CL.CL_FP_ROUND_TO_NEAREST |
  CL.CL_FP_ROUND_TO_ZERO |
  CL.CL_FP_ROUND_TO_INF |
  CL.CL_FP_FMA;
const ATOMICS =
  CL.CL_DEVICE_ATOMIC_ORDER_RELAXED |
  CL.CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
  CL.CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
  CL.CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
  CL.CL_DEVICE_ATOMIC_SCOPE_DEVICE |
  CL.CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;

export function deviceType({ type }: DeviceModel): number {
  return type === 'gpu' ? CL.CL_DEVICE_TYPE_GPU : CL.CL_DEVICE_TYPE_CPU;
}

/** The feature macros that a build for this device leaves undefined. */
export function absentFeatures({ deviceQueues }: DeviceModel): string[] {
  return deviceQueues ? [] : ['__opencl_c_device_enqueue'];
}

function queueProperties(outOfOrder: boolean): number {
  return CL.CL_QUEUE_PROFILING_ENABLE | (outOfOrder ? CL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
}

export const queryPlatform = defineQuery<'cl_platform_info', ClPlatform>('cl_platform_info', {
  CL_PLATFORM_PROFILE: 'FULL_PROFILE',
  CL_PLATFORM_VERSION: 'OpenCL 3.0 Syncpoint',
  CL_PLATFORM_NUMERIC_VERSION: version(3, 0),
  CL_PLATFORM_NAME: ({ name }) => name,
  CL_PLATFORM_VENDOR: 'Syncpoint',
  CL_PLATFORM_EXTENSIONS: EXTENSIONS.join(' '),
  CL_PLATFORM_EXTENSIONS_WITH_VERSION: versioned(EXTENSIONS, 1),
  CL_PLATFORM_HOST_TIMER_RESOLUTION: 1,
});

export const queryDevice = defineQuery<'cl_device_info', ClDevice>('cl_device_info', {
  CL_DEVICE_NAME: ({ name }) => name,
  CL_DEVICE_TYPE: ({ model }) => deviceType(model),
  CL_DEVICE_PLATFORM: ({ platform }) => platform.handle,
  CL_DEVICE_VENDOR: 'Syncpoint',
  CL_DEVICE_VENDOR_ID: 0,
  CL_DRIVER_VERSION: '1.0',
  CL_DEVICE_PROFILE: 'FULL_PROFILE',
  CL_DEVICE_VERSION: 'OpenCL 3.0 Syncpoint',
  CL_DEVICE_NUMERIC_VERSION: version(3, 0),
  CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: 'v0000-01-01-00',
  // Only a device with every feature of 2.0, pipes included, may name it here.
  CL_DEVICE_OPENCL_C_VERSION: 'OpenCL C 1.2 Syncpoint',
  CL_DEVICE_OPENCL_C_ALL_VERSIONS: [
    version(1, 0),
    version(1, 1),
    version(1, 2),
    version(2, 0),
    version(3, 0),
  ].map((known) => ({ name: 'OpenCL C', version: known })),
  CL_DEVICE_OPENCL_C_FEATURES: ({ model }) =>
    versioned(
      FEATURES.filter((name) => !absentFeatures(model).includes(name)),
      3,
    ),
  CL_DEVICE_EXTENSIONS: EXTENSIONS.join(' '),
  CL_DEVICE_EXTENSIONS_WITH_VERSION: versioned(EXTENSIONS, 1),
  CL_DEVICE_AVAILABLE: true,
  CL_DEVICE_COMPILER_AVAILABLE: true,
  CL_DEVICE_LINKER_AVAILABLE: true,
  CL_DEVICE_EXECUTION_CAPABILITIES: CL.CL_EXEC_KERNEL,
  CL_DEVICE_REFERENCE_COUNT: 1,

  CL_DEVICE_MAX_COMPUTE_UNITS: ({ model }) => model.computeUnits,
  CL_DEVICE_MAX_CLOCK_FREQUENCY: 1000,
  CL_DEVICE_PROFILING_TIMER_RESOLUTION: 1,
  CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: 3,
  CL_DEVICE_MAX_WORK_GROUP_SIZE: ({ model }) => model.maxGroupSize,
  CL_DEVICE_MAX_WORK_ITEM_SIZES: ({ model: { maxGroupSize } }) => [maxGroupSize, maxGroupSize, maxGroupSize],
  CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: ({ model }) => model.subGroupSize,
  CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: true,
  CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT: true,
  // A sub-group may be a single work-item (OPEN-15).
  CL_DEVICE_MAX_NUM_SUB_GROUPS: ({ model }) => model.maxGroupSize,
  // cl_khr_subgroups requires it. Other devices lack it, so relying on it is still reported (PROG-2).
  CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: true,
  CL_DEVICE_MAX_PARAMETER_SIZE: ARGUMENT_LIMITS['bytes of arguments'],
  CL_DEVICE_PRINTF_BUFFER_SIZE: LIMITS.outputBytes,

  CL_DEVICE_ADDRESS_BITS: 32,
  CL_DEVICE_ENDIAN_LITTLE: true,
  CL_DEVICE_GLOBAL_MEM_SIZE: LIMITS.deviceMemoryBytes,
  CL_DEVICE_MAX_MEM_ALLOC_SIZE: MAX_ALLOCATION_BYTES,
  CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: MAX_ALLOCATION_BYTES,
  CL_DEVICE_MAX_CONSTANT_ARGS: ARGUMENT_LIMITS['constant arguments'],
  CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE: BUILD_LIMITS.variableBytes,
  CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE: 2 ** 20,
  CL_DEVICE_MEM_BASE_ADDR_ALIGN: BASE_ALIGNMENT_BYTES * 8,
  CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: BASE_ALIGNMENT_BYTES,
  CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: CL.CL_READ_WRITE_CACHE,
  CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: 64,
  CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: 2 ** 20,
  CL_DEVICE_LOCAL_MEM_TYPE: ({ model }) => (model.type === 'gpu' ? CL.CL_LOCAL : CL.CL_GLOBAL),
  CL_DEVICE_LOCAL_MEM_SIZE: ({ model }) => model.localMemoryBytes,
  CL_DEVICE_HOST_UNIFIED_MEMORY: ({ model }) => model.sharedMemory,
  CL_DEVICE_ERROR_CORRECTION_SUPPORT: false,
  CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT: true,
  CL_DEVICE_SVM_CAPABILITIES: CL.CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
  CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: ATOMICS,
  CL_DEVICE_ATOMIC_FENCE_CAPABILITIES: ATOMICS | CL.CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM,
  CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT: 0,
  CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT: 0,
  CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: 0,

  CL_DEVICE_QUEUE_PROPERTIES: ({ model }) => queueProperties(model.outOfOrder),
  CL_DEVICE_QUEUE_ON_HOST_PROPERTIES: ({ model }) => queueProperties(model.outOfOrder),
  CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES: ({ model }) => (model.deviceQueues ? queueProperties(true) : 0),
  CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE: ({ model }) => model.deviceQueues?.preferredBytes ?? 0,
  CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: ({ model }) => model.deviceQueues?.maxBytes ?? 0,
  CL_DEVICE_MAX_ON_DEVICE_QUEUES: ({ model }) => model.deviceQueues?.maxQueues ?? 0,
  CL_DEVICE_MAX_ON_DEVICE_EVENTS: ({ model }) => model.deviceQueues?.maxEvents ?? 0,
  CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES: ({ model }) =>
    model.deviceQueues ? CL.CL_DEVICE_QUEUE_SUPPORTED | CL.CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT : 0,

  CL_DEVICE_IMAGE_SUPPORT: true,
  CL_DEVICE_IMAGE2D_MAX_WIDTH: IMAGE_LIMITS.side2d,
  CL_DEVICE_IMAGE2D_MAX_HEIGHT: IMAGE_LIMITS.side2d,
  CL_DEVICE_IMAGE3D_MAX_WIDTH: IMAGE_LIMITS.side3d,
  CL_DEVICE_IMAGE3D_MAX_HEIGHT: IMAGE_LIMITS.side3d,
  CL_DEVICE_IMAGE3D_MAX_DEPTH: IMAGE_LIMITS.side3d,
  CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: IMAGE_LIMITS.layers,
  CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: IMAGE_LIMITS.bufferPixels,
  CL_DEVICE_IMAGE_PITCH_ALIGNMENT: 1,
  CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: 1,
  CL_DEVICE_MAX_READ_IMAGE_ARGS: ARGUMENT_LIMITS['read_only images'],
  CL_DEVICE_MAX_WRITE_IMAGE_ARGS: ARGUMENT_LIMITS['writable images'],
  CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS: ARGUMENT_LIMITS['writable images'],
  CL_DEVICE_MAX_SAMPLERS: ARGUMENT_LIMITS.samplers,

  CL_DEVICE_SINGLE_FP_CONFIG: IEEE_754 | CL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
  CL_DEVICE_DOUBLE_FP_CONFIG: IEEE_754,
  CL_DEVICE_HALF_FP_CONFIG: 0,
  CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR: 1,
  CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT: 1,
  CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT: 1,
  CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG: 1,
  CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT: 1,
  CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: 1,
  CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF: 0,
  CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR: 1,
  CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT: 1,
  CL_DEVICE_NATIVE_VECTOR_WIDTH_INT: 1,
  CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG: 1,
  CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: 1,
  CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: 1,
  CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: 0,

  CL_DEVICE_PARENT_DEVICE: 0,
  CL_DEVICE_PARTITION_MAX_SUB_DEVICES: 0,
  CL_DEVICE_PARTITION_PROPERTIES: [0],
  CL_DEVICE_PARTITION_AFFINITY_DOMAIN: 0,
  CL_DEVICE_PARTITION_TYPE: [],
  CL_DEVICE_BUILT_IN_KERNELS: '',
  CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: [],
  CL_DEVICE_IL_VERSION: '',
  CL_DEVICE_ILS_WITH_VERSION: [],
  CL_DEVICE_PIPE_SUPPORT: false,
  CL_DEVICE_MAX_PIPE_ARGS: 0,
  CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS: 0,
  CL_DEVICE_PIPE_MAX_PACKET_SIZE: 0,
  CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: true,
});
