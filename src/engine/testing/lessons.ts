// Small lessons of each kind, for the tests of the judge, of `grade` and of the page.

import { readLesson } from '../../scenario/folder.ts';

const KERNELS = `kernel void twice(global int *a) { a[get_global_id(0)] *= 2; }\n`;
const INPUTS = [{ args: ['5'], swap: { file: 'kernel.cl', from: '*= 2', to: '*= 3' } }];

export const SET_UP = `const compute = clCreateCommandQueue(context, device, 0);
const transfer = clCreateCommandQueue(context, device, 0);
const values = new Int32Array(64).fill(Number(args[0] ?? 21));
const buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 256, values);
const twice = kernel('twice');
clSetKernelArg(twice, 0, buffer);
`;
export const LAUNCH = 'const done = clEnqueueNDRangeKernel(compute, twice, null, [64], [16]);\n';
export const PRINT = 'console.log(values[0]);\n';
export const read = (queue: string, blocking = 'CL_TRUE', waitList = '[]') =>
  `clEnqueueReadBuffer(${queue}, buffer, ${blocking}, 0, 256, values, ${waitList});\n`;
export const host = (...middle: string[]) => SET_UP + middle.join('') + PRINT;

export const RIGHT = host(LAUNCH, read('compute'));

function lesson(title: string, start: string, goal: object, settings = {}) {
  const text = `# ${title}\n\n[The kernel](command:twice) doubles.\n\n## Challenge\n\nGo.\n\n## Solution\n\nSo.\n`;
  const files = {
    'lesson.md': text,
    'scenario.json': JSON.stringify({ ...settings, goal }),
    'host.ts': start,
    'kernel.cl': KERNELS,
    'solution/host.ts': RIGHT,
  };
  return readLesson(Object.entries(files).map(([path, content]) => ({ path, content })));
}

export const FIX = lesson('Mend', host(LAUNCH, read('compute', 'CL_FALSE')), {
  challenge: 'fix',
  flaw: 'host-race',
  inputs: INPUTS,
});

export const SPEED = lesson('Hurry', host(LAUNCH, 'clFinish(compute); sleep(50);\n', read('compute')), {
  challenge: 'speed',
  flaw: 'too-slow',
  inputs: INPUTS,
});

/** The kernel has time to end, unless the driver holds it back. */
export const BREAK = lesson('Wreck', host(LAUNCH, 'clFlush(compute); sleep(5);\n', read('transfer')), {
  challenge: 'break',
  flaw: 'command-race',
  schedule: { stepped: false, choices: { 'pace host.ts:7#0': 1 } },
});
