// Two library algorithms of two steps each: a scan, then a sum.
const N = 1024;
const BLOCKS = N / 64;
const queue = clCreateCommandQueue(context, device, 0);

function scan(values: cl_mem) {
  const totals = ints(BLOCKS, 0);
  const first = step('scan_blocks', values, totals);
  const second = step('add_totals', values, totals);
  clEnqueueNDRangeKernel(queue, first, null, [BLOCKS], [4]);
  clEnqueueNDRangeKernel(queue, second, null, [N], [256]);
}

function sum(values: cl_mem, result: cl_mem) {
  const sums = ints(BLOCKS, 0);
  const first = step('sum_blocks', values, sums);
  const second = step('sum_sums', sums, result, BLOCKS);
  clEnqueueNDRangeKernel(queue, first, null, [BLOCKS], [4]);
  clEnqueueNDRangeKernel(queue, second, null, [1], [1]);
}

const values = ints(N, 1);
const result = ints(1, 0);
scan(values);
sum(values, result);
clFinish(queue);

const answer = new Int32Array(1);
clEnqueueReadBuffer(queue, result, CL_TRUE, 0, 4, answer);
const verdict = answer[0] === (N * (N + 1)) / 2 ? 'right' : 'wrong';
console.log(`1 + 2 + ... + ${N} = ${answer[0]} (${verdict})`);

function ints(count: number, value: number) {
  const data = new Int32Array(count).fill(value);
  const flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
  return clCreateBuffer(context, flags, data.byteLength, data);
}

function step(name: string, ...args: (cl_mem | number)[]) {
  const made = kernel(name);
  args.forEach((arg, index) => clSetKernelArg(made, index, arg));
  return made;
}
