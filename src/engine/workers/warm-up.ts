import { DEFAULT_SETTINGS, type Scenario } from '../../scenario/scenario.ts';

/** A spare worker runs this, so that its first real run finds the engine's code compiled. */
export const WARM_UP: Scenario = {
  settings: DEFAULT_SETTINGS,
  files: [
    {
      path: 'host.ts',
      content: `const queue = clCreateCommandQueue(context, device, 0);
const out: Int32Array = new Int32Array(4);
const buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, out.byteLength);
const fill = kernel('fill');
clSetKernelArg(fill, 0, buffer);
clEnqueueNDRangeKernel(queue, fill, null, [4], [4]);
clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, out.byteLength, out);
console.log(out[0]);`,
    },
    { path: 'fill.cl', content: 'kernel void fill(global int* out) { out[get_global_id(0)] = 1; }' },
  ],
};
