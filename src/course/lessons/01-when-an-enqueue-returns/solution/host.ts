const queue = clCreateCommandQueue(context, device, 0);
const start = Number(args[0] ?? 1);
const values = Int32Array.from({ length: 256 }, (_, i) => start + i);
const numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);

const square = kernel('square');
clSetKernelArg(square, 0, numbers);
clEnqueueNDRangeKernel(queue, square, null, [256], [64]);
clEnqueueReadBuffer(queue, numbers, CL_FALSE, 0, values.byteLength, values);
clFinish(queue);

console.log(`the last value is ${values[255]}`);
