const queue = clCreateCommandQueue(context, device, 0);
const values = Int32Array.from({ length: 256 }, (_, i) => i + 1);
const numbers = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, values.byteLength, values);
const square = kernel('square');
clSetKernelArg(square, 0, numbers);

clEnqueueNDRangeKernel(queue, square, null, [256], [64]);
const mapping = clEnqueueMapBuffer(queue, numbers, CL_TRUE, CL_MAP_READ, 0, values.byteLength);

console.log(`the sum is ${values.reduce((a, b) => a + b)}`);

clEnqueueUnmapMemObject(queue, numbers, mapping);
clFinish(queue);
