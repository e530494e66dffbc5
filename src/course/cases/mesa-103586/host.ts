// A kernel fills a volume, and the host maps it behind a barrier.
const SIDE = 24;
const SLICE = SIDE * SIDE;
const queue = clCreateCommandQueue(context, device, 0);
const zeros = new Int32Array(SIDE * SLICE);
const size = zeros.byteLength;
const volume = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, zeros);
const fill = kernel('fill_volume');
clSetKernelArg(fill, 0, volume);

const filled = clEnqueueNDRangeKernel(queue, fill, null, [SIDE, SIDE, SIDE], [SIDE, SIDE, 1]);
clEnqueueBarrierWithWaitList(queue, [filled]);
const mapping = clEnqueueMapBuffer(queue, volume, CL_TRUE, CL_MAP_READ, 0, size, [filled]);
const fenced = clEnqueueBarrierWithWaitList(queue);
clWaitForEvents([mapping.event, fenced]);

// The kernel writes no zeros, so a slice that holds one is stale.
const voxels = new Int32Array(mapping);
let slices = '';
for (let z = 0; z < SIDE; z++) {
  const slice = voxels.subarray(z * SLICE, (z + 1) * SLICE);
  slices += slice.includes(0) ? '.' : '#';
}
console.log(`slices: ${slices}`);
console.log(slices.includes('.') ? 'some are stale' : 'all are right');

clEnqueueUnmapMemObject(queue, volume, mapping);
clFinish(queue);
