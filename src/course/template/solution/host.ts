const queue = clCreateCommandQueue(context, device, 0);
const out = new Int32Array(64);
const buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, out.byteLength);

const fill = kernel('fill');
clSetKernelArg(fill, 0, buffer);
clEnqueueNDRangeKernel(queue, fill, null, [64], [16]);
clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, out.byteLength, out);
console.log(out[63]);
