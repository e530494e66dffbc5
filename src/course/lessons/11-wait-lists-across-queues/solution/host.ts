const upload = clCreateCommandQueue(context, device, 0);
const compute = clCreateCommandQueue(context, device, 0);
const input = Int32Array.from({ length: 256 }, (_, i) => i + 1);
const values = new Int32Array(256);
const numbers = clCreateBuffer(context, CL_MEM_READ_WRITE, input.byteLength);
const square = kernel('square');
clSetKernelArg(square, 0, numbers);

const uploaded = clEnqueueWriteBuffer(upload, numbers, CL_FALSE, 0, input.byteLength, input);
clFlush(upload);
clEnqueueNDRangeKernel(compute, square, null, [256], [64], [uploaded]);
clEnqueueReadBuffer(compute, numbers, CL_TRUE, 0, values.byteLength, values);

console.log(`the sum is ${values.reduce((a, b) => a + b)}`);
