// Runs a kernel, waits for it with clFinish, and maps the result.
const N = 8192;
const size = 4 * N;
const queue = clCreateCommandQueue(context, device, 0);
const steps = clCreateBuffer(context, CL_MEM_WRITE_ONLY, size);
const collatz = kernel('collatz');
clSetKernelArg(collatz, 0, steps);

clEnqueueNDRangeKernel(queue, collatz, null, [N], [256]);
clFlush(queue);
sleep(0.02); // Milliseconds: the host has work of its own.
clFinish(queue);
const mapping = clEnqueueMapBuffer(queue, steps, CL_TRUE, CL_MAP_READ, 0, size);

const longest = Math.max(...new Uint32Array(mapping));
console.log(`the longest sequence takes ${longest} steps`);

const unmapped = clEnqueueUnmapMemObject(queue, steps, mapping);
clWaitForEvents([unmapped]);
