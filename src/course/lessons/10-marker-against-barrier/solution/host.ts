const queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
const values = new Int32Array(256);
const numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);

clEnqueueNDRangeKernel(queue, bind('produce', numbers), null, [256], [64]);
clEnqueueBarrierWithWaitList(queue);
clEnqueueNDRangeKernel(queue, bind('square', numbers), null, [256], [64]);
clFinish(queue);

clEnqueueReadBuffer(queue, numbers, CL_TRUE, 0, values.byteLength, values);
console.log(`the sum is ${values.reduce((a, b) => a + b)}`);

function bind(name: string, ...buffers: cl_mem[]) {
  const made = kernel(name);
  buffers.forEach((buffer, index) => clSetKernelArg(made, index, buffer));
  return made;
}
