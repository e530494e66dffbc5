// Squares 256 numbers on one queue and reads them on another.
const compute = clCreateCommandQueue(context, device, 0);
const transfer = clCreateCommandQueue(context, device, 0);

const input = Int32Array.from({ length: 256 }, (_, i) => i + 1);
const output = new Int32Array(256);
const size = input.byteLength;
const numbers = clCreateBuffer(context, CL_MEM_READ_WRITE, size);
const square = kernel('square');
clSetKernelArg(square, 0, numbers);

clEnqueueWriteBuffer(transfer, numbers, CL_TRUE, 0, size, input);

const squared = clEnqueueNDRangeKernel(compute, square, null, [256], [32]);
clFlush(compute);

// Nothing tells this read to wait for the kernel.
clEnqueueReadBuffer(transfer, numbers, CL_TRUE, 0, size, output);
clWaitForEvents([squared]);

console.log(`2 squared is ${output[1]}`);
console.log(`256 squared is ${output[255]}`);
