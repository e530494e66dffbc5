import { expect, test } from 'vitest';
import { findings, promises, ran, refuses } from './testing/scripts.ts';

const SET_UP = `const q = inOrder(), svm = clSVMAlloc(context, 0, 16), k = kernel('add'); clSetKernelArg(k, 1, 10);`;
const ZERO = 'clEnqueueSVMMemFill(q, svm, new Int32Array(1), 16);';

promises(
  'SVM-1: the host and a kernel take turns, through maps, at one address',
  `${SET_UP}
  clEnqueueSVMMap(q, CL_TRUE, CL_MAP_WRITE, svm, 16);
  new Int32Array(svm).set([1, 2, 3, 4]);
  clEnqueueSVMUnmap(q, svm);
  clSetKernelArgSVMPointer(k, 0, new Int32Array(svm, 8));
  clEnqueueNDRangeKernel(q, k, null, [2]);
  clEnqueueSVMMap(q, CL_TRUE, CL_MAP_READ, svm, 16);
  log(new Int32Array(svm));`,
  ['1,2,13,14'],
);

promises(
  'copies and fills need no mapping, and a buffer can lie over SVM',
  `${SET_UP} ${ZERO}
  const other = clSVMAlloc(context, 0, 16), out = new Int32Array(4);
  clEnqueueSVMMemcpy(q, CL_TRUE, svm, new Int32Array([5, 6]), 8);
  const buf = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 16, svm);
  launch(q, 'add', [buf, 1], 4);
  clEnqueueSVMMigrateMem(q, [svm], null, 0);
  clEnqueueSVMMemcpy(q, CL_FALSE, other, svm, 16);
  clEnqueueSVMMemcpy(q, CL_TRUE, out, other, 16);
  log(out, clGetMemObjectInfo(buf, CL_MEM_USES_SVM_POINTER));`,
  ['6,7,1,1 1'],
);

promises(
  'SVM-4: a kernel follows a stored pointer to declared memory',
  `
  const q = inOrder(), [holder, target] = [4, 4].map((size) => clSVMAlloc(context, 0, size)), k = kernel('follow'), out = new Int32Array(1);
  clEnqueueSVMMemcpy(q, CL_TRUE, holder, new Uint32Array([addressOf(target)]), 4);
  clSetKernelArgSVMPointer(k, 0, holder);
  clSetKernelExecInfo(k, CL_KERNEL_EXEC_INFO_SVM_PTRS, [target]);
  clEnqueueTask(q, k);
  clEnqueueSVMMemcpy(q, CL_TRUE, out, target, 4);
  log(out);`,
  ['42'],
  {
    kernels:
      'typedef struct { global int *to; } Link; kernel void follow(global Link *link) { *link->to = 42; }',
  },
);

promises(
  'SVM-4: clEnqueueSVMFree waits for the queue, or leaves the freeing to its callback',
  `${SET_UP} ${ZERO}
  const other = clSVMAlloc(context, 0, 4), done = clCreateUserEvent(context);
  clSetKernelArgSVMPointer(k, 0, svm);
  clEnqueueTask(q, k);
  clEnqueueSVMFree(q, [svm], null);
  clEnqueueSVMFree(q, [other], (queue, [pointer]) => { log(addressOf(pointer) === addressOf(other)); clSetUserEventStatus(done, CL_COMPLETE); });
  clFlush(q);
  clWaitForEvents([done]);
  clSVMFree(context, other);`,
  ['true'],
);

test('SVM-4: freed memory cannot be launched with, or freed again', async () => {
  const script = (use: string) =>
    `${SET_UP} clSetKernelArgSVMPointer(k, 0, svm);\nclSVMFree(context, svm);\n${use}`;
  expect(await findings('use-after-release', script('clEnqueueTask(q, k);'))).toEqual([
    "error SVM-4 3,2: clEnqueueTask fails with CL_INVALID_KERNEL_ARGS: SVM allocation 'svm', argument 0 (int* out) of kernel 'k', was freed on line 2",
  ]);
  expect(await findings('use-after-release', script('clSVMFree(context, svm);'))).toHaveLength(1);
});

refuses('the errors of SVM, with fine-grained SVM refused', `${SET_UP} const host = new Int32Array(8);`, {
  CL_INVALID_OPERATION: ['clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 4)'],
  CL_INVALID_VALUE: [
    'clSVMAlloc(context, 0, 0)',
    'clSVMAlloc(context, 0, 4, 3)',
    'clEnqueueSVMMap(q, CL_TRUE, CL_MAP_READ, svm, 20)',
    'clEnqueueSVMMap(q, CL_TRUE, CL_MAP_READ, host, 4)',
    'clEnqueueSVMUnmap(q, svm)',
    'clEnqueueSVMMemcpy(q, CL_TRUE, null, svm, 4)',
    'clEnqueueSVMMemFill(q, new Uint8Array(svm, 2), new Int32Array(1), 4)',
    'clSVMFree(context, new Uint8Array(svm, 4))',
    'clEnqueueSVMFree(q, [svm, svm], null)',
  ],
  CL_MEM_COPY_OVERLAP: [
    'clEnqueueSVMMemcpy(q, CL_TRUE, svm, new Uint8Array(svm, 4), 8)',
    'clEnqueueSVMMemcpy(q, CL_TRUE, host, host, 4)',
  ],
  CL_INVALID_ARG_VALUE: ['clSetKernelArgSVMPointer(k, 0, host)', 'clSetKernelArgSVMPointer(k, 1, svm)'],
});

test('SVM-4: a buffer over an allocation is released before the allocation is freed', async () => {
  const freed = (release: string) =>
    findings(
      'use-after-release',
      `${SET_UP} const over = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 16, svm); ${release} clSVMFree(context, svm);`,
    );
  expect(await freed('clReleaseMemObject(over);')).toEqual([]);
  expect(await freed('')).toEqual([expect.stringMatching(/^error SVM-4 .*'over', which was made over it/)]);
});

refuses(
  'an allocation is freed in its own context',
  `${SET_UP} const other = clCreateContext(null, devices);`,
  {
    CL_INVALID_CONTEXT: [
      'clSVMFree(other, svm)',
      'clEnqueueSVMFree(clCreateCommandQueue(other, device, 0), [svm])',
    ],
  },
);

test.for([2, 40])('SVM-4: among %i declared pointers, only one that is left out is stray', async (count) => {
  const rules = async (declared: string) => {
    const script = `const q = inOrder(), k = kernel('follow'), holder = clSVMAlloc(context, 0, 4);
      const all = Array.from({ length: ${count} }, () => clSVMAlloc(context, 0, 4));
      clEnqueueSVMMemcpy(q, CL_TRUE, holder, new Uint32Array([addressOf(all.at(-1))]), 4);
      clSetKernelArgSVMPointer(k, 0, holder);
      clSetKernelExecInfo(k, CL_KERNEL_EXEC_INFO_SVM_PTRS, ${declared});
      clEnqueueTask(q, k);
      clFinish(q);`;
    const kernels =
      'typedef struct { global int *to; } Link; kernel void follow(global Link *link) { *link->to = 42; }';
    return (await ran(script, { kernels })).findings.map(({ rule }) => rule);
  };
  expect([await rules('all'), await rules('all.slice(0, -1)')]).toEqual([[], ['SVM-4']]);
});
