const compute = clCreateCommandQueue(context, device, 0);
const transfer = clCreateCommandQueue(context, device, 0);
const values = Int32Array.from({ length: 512 }, (_, i) => i + 1);
const numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const next = clCreateBuffer(context, CL_MEM_READ_WRITE, values.byteLength);
const square = kernel('square');
clSetKernelArg(square, 0, numbers);

const squared = clEnqueueNDRangeKernel(compute, square, null, [512], [64]);
clFlush(compute);
clEnqueueWriteBuffer(transfer, next, CL_TRUE, 0, values.byteLength, values);
clEnqueueReadBuffer(transfer, numbers, CL_TRUE, 0, values.byteLength, values);

console.log(`the sum is ${values.reduce((a, b) => a + b)}`);
