import { prepareNative } from '../../../hosts/native/testing/run-native.ts';
import type { Scenario } from '../../../scenario/scenario.ts';
import { check } from '../../verify/check.ts';
import { complete } from '../../verify/verification.ts';
import { advise } from '../advise.ts';

/** One line, so that a script which follows it starts on line 2. */
export const SET_UP =
  'const [a, b, loose] = [0, 0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE].map((mode) => clCreateCommandQueue(context, device, mode)); ' +
  "const out = new Int32Array(8), buf = clCreateBuffer(context, CL_MEM_READ_WRITE, 32), fill = kernel('fill'); " +
  'clSetKernelArg(fill, 0, buf);\n';
export const KERNELS = 'kernel void fill(global int* out) { out[get_global_id(0)] = 7; }';

export async function adviceOn(scenario: Scenario) {
  const prepared = await prepareNative(scenario);
  const verification = complete(check(prepared, { witnesses: false }));
  const advice = await advise(prepared, verification, {
    prepare: prepareNative,
    finish: async (search) => complete(search),
  });
  return { verification, advice };
}
