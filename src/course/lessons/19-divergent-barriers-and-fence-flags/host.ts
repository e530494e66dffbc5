const queue = clCreateCommandQueue(context, device, 0);
const values = Int32Array.from({ length: 12 }, (_, i) => i + 1);
const results = new Int32Array(12);
const input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const output = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, results.byteLength, results);
const reverse = kernel('reverse');
clSetKernelArg(reverse, 0, input);
clSetKernelArg(reverse, 1, output);

clEnqueueNDRangeKernel(queue, reverse, null, [16], [16]);
clEnqueueReadBuffer(queue, output, CL_TRUE, 0, results.byteLength, results);
console.log(results.join(' '));
