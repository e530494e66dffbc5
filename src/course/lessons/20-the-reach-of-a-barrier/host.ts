const queue = clCreateCommandQueue(context, device, 0);
const results = new Int32Array(16);
const squares = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, results.byteLength, results);
const output = clCreateBuffer(context, CL_MEM_WRITE_ONLY, results.byteLength);

clEnqueueNDRangeKernel(queue, bind('differences', squares, output), null, [16], [4]);
clEnqueueReadBuffer(queue, output, CL_TRUE, 0, results.byteLength, results);
console.log(results.join(' '));

function bind(name: string, ...buffers: cl_mem[]) {
  const made = kernel(name);
  buffers.forEach((buffer, index) => clSetKernelArg(made, index, buffer));
  return made;
}
