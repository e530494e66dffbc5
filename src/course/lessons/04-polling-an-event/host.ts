const queue = clCreateCommandQueue(context, device, 0);
const values = Int32Array.from({ length: 256 }, (_, i) => i + 1);
const numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const square = kernel('square');
clSetKernelArg(square, 0, numbers);

clEnqueueNDRangeKernel(queue, square, null, [256], [64]);
const fetched = clEnqueueReadBuffer(queue, numbers, CL_FALSE, 0, values.byteLength, values);
while (status(fetched) > CL_COMPLETE) {
  // Other work goes here.
}
clWaitForEvents([fetched]);

console.log(`the sum is ${values.reduce((a, b) => a + b)}`);

function status(event: cl_event) {
  return clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}
