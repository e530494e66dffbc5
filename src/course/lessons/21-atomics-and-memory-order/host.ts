const queue = clCreateCommandQueue(context, device, 0);
const values = Int32Array.from({ length: 48 }, (_, i) => i + 1);
const result = new Int32Array(1);
const input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const partial = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 12, new Int32Array(3));
const tickets = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, new Int32Array(1));
const total = clCreateBuffer(context, CL_MEM_WRITE_ONLY, 4);

clEnqueueNDRangeKernel(queue, bind('sum', input, partial, tickets, total), null, [3], [1]);
clEnqueueReadBuffer(queue, total, CL_TRUE, 0, 4, result);
console.log(`the sum is ${result[0]}`);

function bind(name: string, ...buffers: cl_mem[]) {
  const made = kernel(name);
  buffers.forEach((buffer, index) => clSetKernelArg(made, index, buffer));
  return made;
}
