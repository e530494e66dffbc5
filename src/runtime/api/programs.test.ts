import { expect, test } from 'vitest';
import { checkScript } from '../../engine/verify/testing/check-script.ts';
import { printed, promises, ran, refuses } from './testing/scripts.ts';

const SET_UP = `const source = (text) => clCreateProgramWithSource(context, text), ANSWER = 'kernel void answer(global int *out) { out[0] = N; }';
  const built = (options = '-DN=1', list = null) => { const p = source(ANSWER); clBuildProgram(p, list, options); return p; };
  const compiled = (text, ...headers) => { const p = source(text); clCompileProgram(p, null, '-DN=1', ...headers); return p; };
  const answer = (p, on = device) => { const q = clCreateCommandQueue(context, on, 0), out = ints(0), [k] = clCreateKernelsInProgram(p); clSetKernelArg(k, 0, out); clEnqueueTask(q, k); clReleaseKernel(k); return read(q, out); };`;

promises(
  'each device runs its own build, and a new build replaces the old',
  `${SET_UP}
  const p = built('-DN=1', [devices[0]]);
  log(attempt(() => answer(built('-DN=1', [devices[0]]), devices[1])));
  clBuildProgram(p, [devices[1]], '-DN=2');
  log(answer(p, devices[0]), answer(p, devices[1]));
  clBuildProgram(p, null, '-DN=3');
  log(answer(p), clGetProgramBuildInfo(p, device, CL_PROGRAM_BUILD_OPTIONS), clGetProgramInfo(p, CL_PROGRAM_KERNEL_NAMES));`,
  ['CL_INVALID_PROGRAM_EXECUTABLE', '1 2', '3 -DN=3 answer'],
  { device: 'two-gpus' },
);

promises(
  'two programs of one source have separate program-scope variables',
  `${SET_UP}
  const counter = () => { const p = source('global int n = 5; kernel void next(global int *out) { out[0] = n++; }'); clBuildProgram(p, null, '-cl-std=CL2.0'); return p; };
  const [a, b] = [counter(), counter()];
  log(answer(a), answer(a), answer(b), clGetProgramBuildInfo(a, device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE));`,
  ['5 6 5 4'],
);

promises(
  'programs compile with named headers, and link through a library',
  `${SET_UP}
  const header = (n) => [[source('int twice(int x); enum { BASE = ' + n + ' };')], ['lib/twice.h']];
  const library = clLinkProgram(context, null, '-create-library', [compiled('int twice(int x) { return 2 * x; }')]);
  const main = (n) => compiled('#include "lib/twice.h"\\nkernel void k(global int *out) { out[0] = twice(BASE); }', ...header(n));
  log([4, 5].map((n) => answer(clLinkProgram(context, null, '', [main(n), library]))[0]));
  log(clGetProgramBuildInfo(library, device, CL_PROGRAM_BINARY_TYPE) === CL_PROGRAM_BINARY_TYPE_LIBRARY);`,
  ['8,10', 'true'],
);

test('a binary carries its options and includes into another scenario', async () => {
  const [bytes] = await printed(
    `${SET_UP}
    const p = source('#include "n.h"\\n' + ANSWER);
    clBuildProgram(p, null, '-DM=40');
    log(clGetProgramInfo(p, CL_PROGRAM_BINARIES)[0]);`,
    { files: { 'n.h': '#define N (M + 2) // é' } },
  );
  const script = `${SET_UP}
    const p = clCreateProgramWithBinary(context, [device], [new Uint8Array([${bytes}])]);
    clBuildProgram(p);
    log(answer(p));`;
  expect(await printed(script)).toEqual(['42']);
});

promises(
  'a build calls back with its program',
  `${SET_UP}
  const p = source(ANSWER), done = clCreateUserEvent(context);
  clBuildProgram(p, null, '-DN=1', (given) => { log(clGetProgramBuildInfo(given, device, CL_PROGRAM_BUILD_STATUS)); clSetUserEventStatus(done, CL_COMPLETE); });
  clWaitForEvents([done]);`,
  ['0'],
);

test("a failed build gives its log, and one finding at the user's line", async () => {
  const script = `
    const p = clCreateProgramWithSource(context, readTextFile('kernels.cl'));
    log(attempt(() => clBuildProgram(p)), attempt(() => clCreateKernel(p, 'k')), clGetProgramBuildInfo(p, device, CL_PROGRAM_BUILD_STATUS));
    log(clGetProgramBuildInfo(p, device, CL_PROGRAM_BUILD_LOG));`;
  const { output, findings } = await ran(script, {
    kernels: 'kernel void k(global int *out) {\n  out[0] = missing;\n}',
  });
  expect(output.map(({ text }) => text).join('')).toMatch(
    /^CL_BUILD_PROGRAM_FAILURE CL_INVALID_PROGRAM_EXECUTABLE -2\nkernels.cl:2:12: error: .*missing/,
  );
  expect(findings).toMatchObject([{ kind: 'build-error', locations: [{ file: 'kernels.cl', line: 2 }] }]);
});

refuses('the errors of programs', `${SET_UP} const inUse = built(); clCreateKernel(inUse, 'answer');`, {
  CL_INVALID_VALUE: [
    'source([])',
    "clCreateProgramWithBuiltInKernels(context, devices, 'x')",
    "clLinkProgram(context, null, '', [])",
    "compiled(ANSWER, [source('')], null)",
  ],
  CL_INVALID_BINARY: [
    'clCreateProgramWithBinary(context, devices, [new Uint8Array([127, 69, 76, 70])])',
    'clBuildProgram(clCreateProgramWithBinary(context, devices, clGetProgramInfo(compiled(ANSWER), CL_PROGRAM_BINARIES)))',
  ],
  CL_INVALID_BUILD_OPTIONS: [
    "built('-fast')",
    "clBuildProgram(clCreateProgramWithBinary(context, devices, clGetProgramInfo(built(), CL_PROGRAM_BINARIES)), null, '-fast')",
  ],
  CL_INVALID_COMPILER_OPTIONS: ["clCompileProgram(source(''), null, '-fast')"],
  CL_INVALID_LINKER_OPTIONS: ["clLinkProgram(context, null, '-fast', [compiled(ANSWER)])"],
  CL_COMPILE_PROGRAM_FAILURE: ["compiled('kernel')"],
  CL_LINK_PROGRAM_FAILURE: [
    "clLinkProgram(context, null, '', [compiled('int f(void); kernel void k() { f(); }')])",
  ],
  CL_INVALID_OPERATION: [
    'clBuildProgram(inUse)',
    "clLinkProgram(context, null, '', [source(ANSWER)])",
    "clLinkProgram(context, null, '', [built()])",
  ],
  CL_INVALID_PROGRAM_EXECUTABLE: [
    "clCreateKernel(source(ANSWER), 'answer')",
    "clCreateKernel(compiled(ANSWER), 'answer')",
    'clGetProgramInfo(source(ANSWER), CL_PROGRAM_NUM_KERNELS)',
  ],
  CL_INVALID_KERNEL_NAME: ["clCreateKernel(inUse, 'question')"],
});

test('BUILD-1: a program that builds with a callback is used only once that is known to be over', async () => {
  const broken = async (wait: string) => {
    const { errors } =
      await checkScript(`${SET_UP} const p = source(ANSWER), done = clCreateUserEvent(context);
      clBuildProgram(p, null, '-DN=1', () => clSetUserEventStatus(done, CL_COMPLETE)); ${wait} clCreateKernel(p, 'answer');`);
    return errors.map(({ rule }) => rule);
  };
  expect(await broken('')).toEqual(['BUILD-1']);
  expect(await broken('clWaitForEvents([done]);')).toEqual([]);
  expect(
    await broken(
      'while (clGetProgramBuildInfo(p, device, CL_PROGRAM_BUILD_STATUS) === CL_BUILD_IN_PROGRESS);',
    ),
  ).toEqual([]);
});

promises(
  'an include finds the header of its whole name, and a definition ends at a new line',
  `${SET_UP}
  const headers = [[source('#define M 1'), source('#define M 2')], ['m.h', 'new/m.h']];
  const main = compiled('#include "new/m.h"\\nkernel void k(global int *out) { *out = M; }', ...headers);
  log(answer(clLinkProgram(context, null, '', [main])), answer(built('-D "N=3\\n+4"')));`,
  ['2 3'],
);

promises(
  'a linked program has uneven groups only if all its parts allow them',
  `${SET_UP}
  const part = (text, options) => { const p = source(text); clCompileProgram(p, null, options); return p; }, q = inOrder();
  const uneven = (options) => {
    const p = clLinkProgram(context, null, '', [part('kernel void k() {}', '-cl-std=CL2.0'), part('void f() {}', options)]);
    return attempt(() => clEnqueueNDRangeKernel(q, clCreateKernel(p, 'k'), null, [3], [2]));
  };
  log(uneven('-cl-std=CL3.0'), uneven('-cl-std=CL1.2'));
  clFinish(q);`,
  ['CL_SUCCESS CL_INVALID_WORK_GROUP_SIZE'],
);

promises(
  'a kernel that differs between devices is left out of all kernels, and refused by name',
  `${SET_UP}
  const p = source('kernel void odd(SPACE int *p) {} kernel void same() {}');
  clBuildProgram(p, [devices[0]], '-DSPACE=global');
  clBuildProgram(p, [devices[1]], '-DSPACE=local');
  log(clCreateKernelsInProgram(p).map((k) => clGetKernelInfo(k, CL_KERNEL_FUNCTION_NAME)), attempt(() => clCreateKernel(p, 'odd')));`,
  ['same CL_INVALID_KERNEL_DEFINITION'],
  { device: 'two-gpus' },
);
