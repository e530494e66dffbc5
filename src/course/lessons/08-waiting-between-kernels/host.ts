const queue = clCreateCommandQueue(context, device, 0);
const values = Int32Array.from({ length: 256 }, (_, i) => i);
const numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const advance = kernel('advance');
clSetKernelArg(advance, 0, numbers);

for (let step = 1; step <= 8; step++) {
  clSetKernelArg(advance, 1, step);
  clEnqueueNDRangeKernel(queue, advance, null, [256], [64]);
  clFinish(queue);
}
clEnqueueReadBuffer(queue, numbers, CL_TRUE, 0, values.byteLength, values);

console.log(`the sum is ${values.reduce((a, b) => a + b)}`);
