// Each work-item of 'parent' enqueues one child, which shades a pixel.
const [WIDTH, HEIGHT] = [256, 224];
const N = WIDTH * HEIGHT;

const queue = clCreateCommandQueue(context, device, 0);
const deviceQueue = clCreateCommandQueueWithProperties(context, device, [
  CL_QUEUE_PROPERTIES,
  CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
]);

const ones = new Float32Array(N).fill(1);
const out = new Float32Array(3 * N);
const red = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * N, ones);
const green = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * N, ones);
const blue = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * N, ones);
const pixels = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 12 * N, out);

const parent = kernel('parent', '-cl-std=CL2.0');
[red, green, blue, pixels].forEach((buffer, index) => clSetKernelArg(parent, index, buffer));
clEnqueueNDRangeKernel(queue, parent, null, [WIDTH, HEIGHT], [WIDTH, 1]);
clFinish(queue);
clEnqueueReadBuffer(queue, pixels, CL_TRUE, 0, 12 * N, out);

const shaded = [];
for (let i = 0; i < N; i++) if (out[3 * i] > 0) shaded.push(i);
console.log(`${shaded.length} of ${N} pixels were shaded`);
console.log(`the first: ${shaded[0]}, the last: ${shaded.at(-1)}`);

clReleaseCommandQueue(deviceQueue);
