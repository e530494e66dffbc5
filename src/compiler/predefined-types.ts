// The type names that OpenCL C predefines. Like typedefs, they can be hidden by a declaration.

import type { Version } from '../spec/builtins/family.ts';
import {
  BOOL,
  CLK_EVENT,
  DOUBLE,
  EVENT,
  FLOAT,
  IMAGE_NAMES,
  INT,
  LANE_COUNTS,
  LONG,
  NDRANGE,
  QUEUE,
  SAMPLER,
  SCALARS,
  UCHAR,
  UINT,
  ULONG,
  USHORT,
  vectorOf,
  type Type,
} from './types.ts';

/** Their width differs between devices, so a kernel cannot take them. */
export const ADDRESS_SIZED = { size_t: UINT, ptrdiff_t: INT, intptr_t: INT, uintptr_t: UINT };

const SINCE_1_0 = new Map<string, Type>(
  Object.entries({
    uchar: UCHAR,
    ushort: USHORT,
    uint: UINT,
    ulong: ULONG,
    ...ADDRESS_SIZED,
    sampler_t: SAMPLER,
    event_t: EVENT,
    cl_mem_fence_flags: UINT,
  }),
);
for (const element of Object.values(SCALARS)) {
  if (element !== BOOL)
    for (const lanes of LANE_COUNTS) SINCE_1_0.set(element.name + lanes, vectorOf(element, lanes));
}
for (const name of IMAGE_NAMES) SINCE_1_0.set(name, { kind: 'image', name, access: 'read_only' });

const SINCE_2_0 = new Map<string, Type>([
  ...SINCE_1_0,
  ...Object.entries({
    queue_t: QUEUE,
    clk_event_t: CLK_EVENT,
    ndrange_t: NDRANGE,
    memory_order: UINT,
    memory_scope: UINT,
    kernel_enqueue_flags_t: INT,
    clk_profiling_info: INT,
  }),
]);
const ATOMIC_VALUES = {
  int: INT,
  uint: UINT,
  long: LONG,
  ulong: ULONG,
  float: FLOAT,
  double: DOUBLE,
  flag: INT,
};
for (const [name, value] of Object.entries({ ...ATOMIC_VALUES, ...ADDRESS_SIZED })) {
  SINCE_2_0.set(`atomic_${name}`, { kind: 'atomic', value });
}

export function predefinedTypes(version: Version): ReadonlyMap<string, Type> {
  return version >= 200 ? SINCE_2_0 : SINCE_1_0;
}
