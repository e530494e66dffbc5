const queue = clCreateCommandQueue(context, device, 0);
const values = Int32Array.from({ length: 256 }, (_, i) => i);
const numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const stir = kernel('stir');
clSetKernelArg(stir, 0, numbers);

const before = performance.now();
clEnqueueNDRangeKernel(queue, stir, null, [256], [64]);
const microseconds = 1000 * (performance.now() - before);
clEnqueueReadBuffer(queue, numbers, CL_TRUE, 0, values.byteLength, values);

console.log(`the kernel took ${Math.round(microseconds)} microseconds`);
console.log(`the sum is ${values.reduce((a, b) => a + b)}`);
