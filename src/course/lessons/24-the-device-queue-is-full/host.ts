const queue = clCreateCommandQueue(context, device, 0);
const onDevice = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
const children = clCreateCommandQueueWithProperties(context, device, [
  CL_QUEUE_PROPERTIES,
  onDevice,
  CL_QUEUE_SIZE,
  16384,
]);
const values = Int32Array.from({ length: 1024 }, (_, i) => i + 1);
const results = new Int32Array(1024);
const input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const output = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, results.byteLength, results);
const spread = kernel('spread');
clSetKernelArg(spread, 0, input);
clSetKernelArg(spread, 1, output);

clEnqueueNDRangeKernel(queue, spread, null, [1024], [64]);
clEnqueueReadBuffer(queue, output, CL_TRUE, 0, results.byteLength, results);
console.log(`${results.filter((r) => r === 0).length} holes, sum ${results.reduce((a, b) => a + b)}`);
