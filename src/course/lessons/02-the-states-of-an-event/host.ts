const queue = clCreateCommandQueue(context, device, 0);
const values = Int32Array.from({ length: 256 }, (_, i) => i + 1);
const numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const square = kernel('square');
clSetKernelArg(square, 0, numbers);

const squared = clEnqueueNDRangeKernel(queue, square, null, [256], [64]);
clFlush(queue);
while (status(squared) !== CL_RUNNING);
const isWaiting = [CL_QUEUED, CL_SUBMITTED].includes(status(squared));
console.log(isWaiting ? 'the kernel is still waiting' : 'the device has started');

clEnqueueReadBuffer(queue, numbers, CL_TRUE, 0, values.byteLength, values);
console.log(`the sum is ${values.reduce((a, b) => a + b)}`);

function status(event: cl_event) {
  return clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}
