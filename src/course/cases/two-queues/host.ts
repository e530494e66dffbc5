// Squares 512 numbers on one queue and reads them on another.
const compute = clCreateCommandQueue(context, device, 0);
const transfer = clCreateCommandQueue(context, device, 0);

const input = Int32Array.from({ length: 512 }, (_, i) => i + 1);
const output = new Int32Array(512);
const size = input.byteLength;
const numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, input);
const square = kernel('square');
clSetKernelArg(square, 0, numbers);

const squared = clEnqueueNDRangeKernel(compute, square, null, [512], [64]);
clFlush(compute);

// Nothing tells this read to wait for the kernel.
clEnqueueReadBuffer(transfer, numbers, CL_TRUE, 0, size, output);
clWaitForEvents([squared]);

console.log(`2 squared is ${output[1]}`);
console.log(`512 squared is ${output[511]}`);
