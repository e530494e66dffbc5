/** DEV-15: why a device enqueue is refused. The specification gives no numbers, so these are clang's. */
export const CLK_FAILURES = {
  CLK_OUT_OF_RESOURCES: -5,
  CLK_INVALID_ARG_SIZE: -51,
  CLK_INVALID_EVENT_WAIT_LIST: -57,
  CLK_EVENT_ALLOCATION_FAILURE: -100,
  CLK_INVALID_QUEUE: -102,
  CLK_INVALID_NDRANGE: -160,
  CLK_DEVICE_QUEUE_FULL: -161,
} as const;
