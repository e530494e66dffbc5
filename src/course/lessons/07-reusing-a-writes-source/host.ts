const queue = clCreateCommandQueue(context, device, 0);
const values = new Int32Array(256);
const total = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const batch = clCreateBuffer(context, CL_MEM_READ_ONLY, values.byteLength);
const add = kernel('add');
clSetKernelArg(add, 0, total);
clSetKernelArg(add, 1, batch);

const staging = new Int32Array(256);
for (let n = 1; n <= 3; n++) {
  staging.fill(n);
  clEnqueueWriteBuffer(queue, batch, CL_FALSE, 0, staging.byteLength, staging);
  clEnqueueNDRangeKernel(queue, add, null, [256], [64]);
}
clEnqueueReadBuffer(queue, total, CL_TRUE, 0, values.byteLength, values);

console.log(`on average an element is ${values.reduce((a, b) => a + b) / 256}`);
