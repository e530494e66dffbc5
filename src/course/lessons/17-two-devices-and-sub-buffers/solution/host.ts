const HALF = 256;
const values = Int32Array.from({ length: 2 * HALF }, (_, i) => i);
const numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const first = clCreateCommandQueue(context, devices[0], 0);
const second = clCreateCommandQueue(context, devices[1], 0);
const stir = kernel('stir');

[first, second].forEach((queue, n) => {
  const region = { origin: 4 * n * HALF, size: 4 * HALF };
  const half = clCreateSubBuffer(numbers, 0, CL_BUFFER_CREATE_TYPE_REGION, region);
  clSetKernelArg(stir, 0, half);
  clEnqueueNDRangeKernel(queue, stir, null, [HALF], [64]);
  clFlush(queue);
});
clFinish(first);
clFinish(second);

clEnqueueReadBuffer(first, numbers, CL_TRUE, 0, values.byteLength, values);
console.log(`the sum is ${values.reduce((a, b) => a + b)}`);
