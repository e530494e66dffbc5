// OpenCL C's named integers. The specification gives most of them no value: these are clang's.

/** From OpenCL C 2.0. Unlike the rest, they are not macros. */
export const ENUMERATORS = {
  memory_order_relaxed: 0,
  memory_order_acquire: 2,
  memory_order_release: 3,
  memory_order_acq_rel: 4,
  memory_order_seq_cst: 5,
  memory_scope_work_item: 0,
  memory_scope_work_group: 1,
  memory_scope_device: 2,
  memory_scope_all_svm_devices: 3,
  memory_scope_all_devices: 3,
  memory_scope_sub_group: 4,
};

export const FENCE_FLAGS = { CLK_LOCAL_MEM_FENCE: 1, CLK_GLOBAL_MEM_FENCE: 2, CLK_IMAGE_MEM_FENCE: 4 };

export const SAMPLER_BITS = {
  CLK_NORMALIZED_COORDS_FALSE: 0,
  CLK_NORMALIZED_COORDS_TRUE: 1,
  CLK_ADDRESS_NONE: 0,
  CLK_ADDRESS_CLAMP_TO_EDGE: 2,
  CLK_ADDRESS_CLAMP: 4,
  CLK_ADDRESS_REPEAT: 6,
  CLK_ADDRESS_MIRRORED_REPEAT: 8,
  CLK_FILTER_NEAREST: 0x10,
  CLK_FILTER_LINEAR: 0x20,
};

function numberedFrom(first: number, names: string): Record<string, number> {
  return Object.fromEntries(names.split(/\s+/).map((name, index) => [`CLK_${name}`, first + index]));
}

/** These and the channel types equal the host's CL_* values. */
export const CHANNEL_ORDERS = numberedFrom(
  0x10b0,
  'R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH DEPTH_STENCIL sRGB sRGBx sRGBA sBGRA ABGR',
);

export const CHANNEL_TYPES = numberedFrom(
  0x10d0,
  `SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010 SIGNED_INT8
   SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT UNORM_INT24`,
);

/** From OpenCL C 2.0. */
export const DEVICE_ENQUEUE = {
  CL_COMPLETE: 0,
  CL_RUNNING: 1,
  CL_SUBMITTED: 2,
  CL_QUEUED: 3,
  CLK_SUCCESS: 0,
  CLK_OUT_OF_RESOURCES: -5,
  CLK_INVALID_ARG_SIZE: -51,
  CLK_INVALID_EVENT_WAIT_LIST: -57,
  CLK_EVENT_ALLOCATION_FAILURE: -100,
  CLK_ENQUEUE_FAILURE: -101,
  CLK_INVALID_QUEUE: -102,
  CLK_INVALID_NDRANGE: -160,
  CLK_DEVICE_QUEUE_FULL: -161,
  CLK_NULL_QUEUE: 0,
  CLK_NULL_EVENT: 0,
  CLK_ENQUEUE_FLAGS_NO_WAIT: 0,
  CLK_ENQUEUE_FLAGS_WAIT_KERNEL: 1,
  CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP: 2,
  CLK_PROFILING_COMMAND_EXEC_TIME: 1,
  MAX_WORK_DIM: 3,
};

/** Flags, width, precision, lanes, length and letter. */
export const PRINTF_CONVERSION =
  /%([-+ #0]*)([1-9]\d*|)(?:\.(\d*))?(?:v(\d+))?(hh|hl|h|ll?|z)?([diouxXfFeEgGaAcsp%])/g;
