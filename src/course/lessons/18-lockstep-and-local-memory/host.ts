const queue = clCreateCommandQueue(context, device, 0);
const values = Int32Array.from({ length: 32 }, (_, i) => i + 1);
const results = new Int32Array(1);
const input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const output = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, results.byteLength, results);
const total = kernel('total');
clSetKernelArg(total, 0, input);
clSetKernelArg(total, 1, output);

clEnqueueNDRangeKernel(queue, total, null, [32], [32]);
clEnqueueReadBuffer(queue, output, CL_TRUE, 0, results.byteLength, results);
console.log(`the sum is ${results[0]}`);
