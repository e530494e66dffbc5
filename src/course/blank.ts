import { DEFAULT_SETTINGS, type Scenario } from '../scenario/scenario.ts';

const HOST = `const queue = clCreateCommandQueue(context, device, 0);
const out = new Int32Array(64);
const buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, out.byteLength);

const fill = kernel('fill');
clSetKernelArg(fill, 0, buffer);
clEnqueueNDRangeKernel(queue, fill, null, [64], [16]);
clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, out.byteLength, out);
console.log(out[63]);
`;

const KERNEL = `kernel void fill(global int *out) {
  size_t i = get_global_id(0);
  out[i] = i;
}
`;

/** What a new program starts as. */
export const BLANK_SCENARIO: Scenario = {
  files: [
    { path: 'host.ts', content: HOST },
    { path: 'kernel.cl', content: KERNEL },
  ],
  settings: DEFAULT_SETTINGS,
};
