// Each round uploads an image and has a kernel read it.
// Two commands a round make 23,328 in all.
const ROUNDS = 11_664;

const queue = clCreateCommandQueue(context, device, 0);
const format = {
  image_channel_order: CL_RGBA,
  image_channel_data_type: CL_UNSIGNED_INT32,
};
const image = clCreateImage2D(context, CL_MEM_READ_ONLY, format, 2, 2, 0);
const texels = new Uint32Array(2 * 2 * 4);
const origin = [0, 0, 0];
const region = [2, 2, 1];

const sum = new Uint32Array(1);
const checksum = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, sum);
const sample = kernel('sample');
clSetKernelArg(sample, 0, image);
clSetKernelArg(sample, 1, checksum);

for (let round = 1; round <= ROUNDS; round++) {
  texels.fill(round);
  // A blocking write must flush its queue.
  clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, texels);
  clEnqueueNDRangeKernel(queue, sample, null, [1], [1]);
}
clFinish(queue);

clEnqueueReadBuffer(queue, checksum, CL_TRUE, 0, 4, sum);
console.log(`checksum of ${ROUNDS} rounds: ${sum[0]}`);
