const queue = clCreateCommandQueue(context, device, 0);
const values = Int32Array.from({ length: 256 }, (_, i) => i + 1);
const numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const square = kernel('square');
clSetKernelArg(square, 0, numbers);
const total = new Int32Array(1);

clEnqueueNDRangeKernel(queue, square, null, [256], [64]);
const fetched = clEnqueueReadBuffer(queue, numbers, CL_FALSE, 0, values.byteLength, values);
const summed = clCreateUserEvent(context);
clSetEventCallback(fetched, CL_COMPLETE, () => {
  total[0] = values.reduce((a, b) => a + b);
  clSetUserEventStatus(summed, CL_COMPLETE);
});
clFlush(queue);
clWaitForEvents([summed]);

console.log(`the sum is ${total[0]}`);
