const queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE);
const values = Int32Array.from({ length: 256 }, (_, i) => i);
const numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const stir = kernel('stir');
clSetKernelArg(stir, 0, numbers);

const stirred = clEnqueueNDRangeKernel(queue, stir, null, [256], [64]);
clEnqueueReadBuffer(queue, numbers, CL_TRUE, 0, values.byteLength, values);

const start = clGetEventProfilingInfo(stirred, CL_PROFILING_COMMAND_START);
const end = clGetEventProfilingInfo(stirred, CL_PROFILING_COMMAND_END);
const microseconds = Number(end - start) / 1000;
console.log(`the kernel took ${Math.round(microseconds)} microseconds`);
console.log(`the sum is ${values.reduce((a, b) => a + b)}`);
