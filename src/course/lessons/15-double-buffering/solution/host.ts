const SIZE = 65536;
const BYTES = 4 * SIZE;
const frames = Array.from({ length: 6 }, (_, n) => new Int32Array(SIZE).fill(n + 1));
const brighten = kernel('brighten');

const even = clCreateCommandQueue(context, device, 0);
const odd = clCreateCommandQueue(context, device, 0);
const evenChunk = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES);
const oddChunk = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES);

frames.forEach((frame, n) => {
  const queue = n % 2 ? odd : even;
  const chunk = n % 2 ? oddChunk : evenChunk;
  clSetKernelArg(brighten, 0, chunk);
  clEnqueueWriteBuffer(queue, chunk, CL_FALSE, 0, BYTES, frame);
  clEnqueueNDRangeKernel(queue, brighten, null, [SIZE / 16], [256]);
  clEnqueueReadBuffer(queue, chunk, CL_FALSE, 0, BYTES, frame);
});
clFinish(even);
clFinish(odd);

console.log(frames.map((frame) => frame[0] + frame[SIZE / 2] + frame[SIZE - 1]).join(' '));
