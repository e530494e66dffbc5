const queue = clCreateCommandQueue(context, device, 0);
const onDevice = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
const children = clCreateCommandQueueWithProperties(context, device, [CL_QUEUE_PROPERTIES, onDevice]);
const values = Int32Array.from({ length: 256 }, (_, i) => i);
const numbers = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.byteLength, values);
const parent = kernel('parent');
clSetKernelArg(parent, 0, numbers);

clEnqueueNDRangeKernel(queue, parent, null, [1], [1]);
clEnqueueReadBuffer(queue, numbers, CL_TRUE, 0, values.byteLength, values);

console.log(`the sum is ${values.reduce((a, b) => a + b)}`);
