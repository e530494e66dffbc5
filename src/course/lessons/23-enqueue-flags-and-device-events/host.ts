const queue = clCreateCommandQueue(context, device, 0);
const onDevice = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
const children = clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES, onDevice]);
const values = Int32Array.from({ length: 16 }, (_, i) => i + 1);
const results = new Int32Array(17);
const input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const output = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, results.byteLength, results);
const pipeline = kernel('pipeline');
clSetKernelArg(pipeline, 0, input);
clSetKernelArg(pipeline, 1, output);

clEnqueueNDRangeKernel(queue, pipeline, null, [16], [8]);
clEnqueueReadBuffer(queue, output, CL_TRUE, 0, results.byteLength, results);
console.log(`the sum of the squares is ${results[16]}`);
