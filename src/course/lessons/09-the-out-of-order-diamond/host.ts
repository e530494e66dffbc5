const queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
const values = new Int32Array(128);
const a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const b = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);

clEnqueueNDRangeKernel(queue, bind('seed', a), null, [128], [64]);
clEnqueueNDRangeKernel(queue, bind('left', a, b), null, [128], [64]);
clEnqueueNDRangeKernel(queue, bind('right', a, c), null, [128], [64]);
clEnqueueNDRangeKernel(queue, bind('join', b, c), null, [128], [64]);
clEnqueueReadBuffer(queue, c, CL_TRUE, 0, values.byteLength, values);

console.log(`the sum is ${values.reduce((a, b) => a + b)}`);

function bind(name: string, ...buffers: cl_mem[]) {
  const made = kernel(name);
  buffers.forEach((buffer, index) => clSetKernelArg(made, index, buffer));
  return made;
}
