// Small real runs for the tests of the queries and of the timeline.

import { runScript, type ScriptOptions } from '../../../engine/testing/run-script.ts';
import type { Trace } from '../../trace.ts';
import type { Subject } from '../keys.ts';
import { subjectName } from '../names.ts';

const KERNELS = `
  kernel void blur(global int *p) { for (int i = 0; i < 200; i++) p[get_global_id(0)] += i; }
  kernel void meet(global int *p) { local int l[4]; l[get_local_id(0)] = 1; barrier(CLK_LOCAL_MEM_FENCE); p[get_global_id(0)] = l[0]; }
  kernel void spawn(global int *p) {
    size_t id = get_global_id(0);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ p[id] = 1; });
  }`;

/** One line, so that a test's own lines count from 2. */
const SET_UP = [
  'const a = clCreateCommandQueue(context, device, 0), b = clCreateCommandQueue(context, device, 0);',
  'const loose = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);',
  'const data = new Int32Array(4096);',
  'const pixels = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16384, data), other = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16384, data);',
  "const blur = kernel('blur'), meet = kernel('meet'), spawn = kernel('spawn');",
  'for (const each of [blur, meet, spawn]) clSetKernelArg(each, 0, pixels);',
].join(' ');

export const DEVICE_QUEUE =
  'const nursery = clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, CL_QUEUE_SIZE, 16384]);';

export async function runOf(script: string, options?: ScriptOptions) {
  const result = await runScript(SET_UP + script, { kernels: KERNELS, ...options });
  if (result.outcome !== 'exited' && result.outcome !== 'hung')
    throw new Error(JSON.stringify([result.reason, result.findings]));
  return result;
}

/** The first command, or else call, that goes by this name. */
export function named(trace: Trace, name: string): Subject {
  for (const table of ['commands', 'calls'] as const) {
    for (let row = 0; row < trace[table].length; row++)
      if (subjectName(trace, { table, row }) === name) return { table, row };
  }
  throw new Error(`Nothing is named ${name}.`);
}
