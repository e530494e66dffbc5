import { describe, expect, test } from 'vitest';
import { run } from '../../engine/run.ts';
import {
  errorsOf,
  prepareScript,
  printedBy,
  runScript,
  stdoutOf,
  type ScriptOptions,
} from '../../engine/testing/run-script.ts';

async function endOf(script: string, options?: ScriptOptions) {
  const { outcome, reason, findings } = await runScript(script, options);
  const { message, locations } = outcome === 'build-failed' ? findings[0] : reason!;
  return `${outcome} ${Object.values(locations[0] ?? {}).join(':')} ${message}`;
}

describe('the language', () => {
  test('TypeScript runs, with imports between the files', async () => {
    const files = {
      'lib/shapes.ts': `import { unit } from '../unit.js';
        export interface Shape { size: number }
        export enum Kind { Flat, Solid }
        export class Box implements Shape { constructor(readonly size: number = unit) {} }`,
      'unit.js': 'export const unit = 7;',
    };
    const script = `import { Box, Kind, Shape } from './lib/shapes';\nconst box: Shape = new Box();\nconsole.log(box, Kind[1]);`;
    expect(await printedBy(script, { files })).toEqual(['Box { size: 7 } Solid']);
  });

  test('a script may use the names of the ready-made values for its own', async () => {
    expect(
      await printedBy('const context = 1, kernel = 2, args = 3; console.log(context, kernel, args)'),
    ).toEqual(['1 2 3']);
  });

  test.each([
    ['const a: number = 1;\nconst b = ;', 'build-failed host.ts:2:11 syntax error: unexpected token'],
    [
      'let a: number = 1; let a = 2;',
      "build-failed host.ts:1:24 syntax error: identifier 'a' has already been declared",
    ],
    [
      "\nimport { a } from './gone'; a()",
      "build-failed host.ts:2:1 cannot import './gone': there is no such file",
    ],
    [
      "import fs from 'node:fs'; fs.a",
      "build-failed host.ts:1:1 cannot import 'node:fs': only the scenario's own files",
    ],
    ['await clFinish(queue)', 'build-failed host.ts:1:1 async and await are not supported'],
    [
      'const é: any = "😀";\nlet x: Set<number> = [é][0].a.b;',
      "crashed host.ts:2:30 uncaught TypeError: cannot read property 'b'",
    ],
    [
      '\uFEFF// é\r\n\r\nlet x: number = nope;',
      "crashed host.ts:3:17 uncaught ReferenceError: 'nope' is not defined",
    ],
    ['\nthrow { code: 3 };', 'crashed host.ts:2 uncaught { code: 3 }'],
    [
      'function f(): number { return f() + 1 }\nf();',
      /^crashed host.ts:1:\d+ uncaught InternalError: stack overflow/,
    ],
    ["eval('1')", /^crashed host.ts:1:\d+ uncaught TypeError: eval is not supported/],
    ["(() => {}).constructor('return 1')", /uncaught TypeError: Function is not supported/],
  ])('%j ends as %s', async (script, expected) => {
    expect(await endOf(script)).toMatch(expected);
  });

  test('console formats values on one line each', async () => {
    const script = `const loop: any = { 'a b': [1n, -0, "it"] }; loop.self = loop;
      console.log(loop, new Float32Array([1.5, 2]), new Map([[1, new Set([2])]]), new RangeError('no'), 'a\\0b');
      console.log('%d of %s is 50%%', 1, 'two', null);
      console.error('elsewhere');`;
    expect(await printedBy(script)).toEqual([
      "{ 'a b': [1n, -0, 'it'], self: [circular] } Float32Array(2) [1.5, 2] Map(1) {1 => Set(1) {2}} RangeError: no a\0b",
      '1 of two is 50% null',
    ]);
  });
});

describe('the surroundings', () => {
  test('nothing of the real machine is in reach', async () => {
    const names = [
      'fetch',
      'process',
      'postMessage',
      'importScripts',
      'indexedDB',
      'WebAssembly',
      'std',
      'os',
      'host',
    ];
    expect(
      await printedBy(`console.log(${JSON.stringify(names)}.filter((name) => name in globalThis))`),
    ).toEqual(['[]']);
  });

  test('arguments, input and files arrive, and exit passes any catch', async () => {
    const script = `console.log(args, readStdin(), readTextFile('./data/../notes.txt').split('\\n'), readFile('raw'));
      try { exit(3) } finally { console.log('not reached') }`;
    const files = { 'notes.txt': '\uFEFFé\r\nb', raw: new Uint8Array([0, 255]) };
    const result = await runScript(script, { files, args: ['-n', '2'], stdin: 'in' });
    expect([stdoutOf(result), result.exitCode]).toEqual([
      "['-n', '2'] in ['é', 'b'] Uint8Array(2) [0, 255]\n",
      3,
    ]);
  });

  test('clocks follow simulated time, in UTC', async () => {
    const script = `sleep(90_000); console.log(Math.floor(performance.now()), new Date(), new Date().getMinutes());
      console.log(new Date(2021, 0, 2), new Date('2021-01-02T03:00'))`;
    expect(await printedBy(script)).toEqual([
      '90000 2020-01-01T00:01:30.000Z 1',
      '2021-01-02T00:00:00.000Z 2021-01-02T03:00:00.000Z',
    ]);
  });

  test('random numbers do not depend on when a callback draws its own', async () => {
    const script = `const queue = clCreateCommandQueue(context, device, 0);
      let inner;
      clSetEventCallback(clEnqueueMarker(queue), CL_COMPLETE, () => { inner = Math.random() });
      sleep(1);
      const early = inner !== undefined, outer = Math.random();
      clFinish(queue);
      while (inner === undefined);
      console.log(early); console.log(outer, inner, outer !== inner);`;
    const [eager, lazy] = [
      await printedBy(script, { driver: 'eager' }),
      await printedBy(script, { driver: 'lazy', seed: 9 }),
    ];
    expect([eager[0], lazy[0]]).toEqual(['true', 'false']);
    expect(eager[1]).toBe(lazy[1]);
    expect(eager[1]).toMatch(/^0\.\d+ 0\.\d+ true$/);
  });

  test('each run starts afresh, even after one that was abandoned deep in its calls', async () => {
    const prepared = await prepareScript(`globalThis.runs = (globalThis.runs ?? 0) + 1;
      const dive = (depth) => (depth > 0 ? dive(depth - 1) : exit(globalThis.runs));
      dive(400);`);
    expect(new Set(Array.from({ length: 200 }, () => run(prepared).exitCode))).toEqual(new Set([1]));
  });
});

describe('limits', () => {
  test('an endless loop is stopped and named, and cannot catch that', async () => {
    const script = `const a = new Int32Array(1e6);
      try {
        while (true)
          for (let i = 0; i < 3; i++) a.reverse();
      } catch { exit(0) }`;
    expect(await endOf(script)).toMatch(
      /^over-limit .*1,000,000,000 steps, in the loop on line 3 of host.ts/,
    );
  });

  test('running out of memory cannot be caught, and spoils no later run', async () => {
    expect(await endOf('try { new Uint8Array(1e9) } catch {}')).toMatch(/^over-limit .*limit of 512 MB/);
    expect(await printedBy('console.log(new Uint8Array(1e6).length)')).toEqual(['1000000']);
  });

  test('arrays and mappings that OpenCL has done with are collected', async () => {
    const script = `const queue = clCreateCommandQueue(context, device, 0), size = 2 ** 24;
      const buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size), kept = new Uint8Array(size).fill(7);
      clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, kept);
      for (let i = 0; i < 36; i++) clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, new ArrayBuffer(size));
      for (let i = 0; i < 36; i++) {
        clEnqueueUnmapMemObject(queue, buffer, clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 4, size - 4));
        clFinish(queue);
      }
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 8, kept);
      console.log(kept.subarray(3, 5));`;
    expect(await printedBy(script)).toEqual(['Uint8Array(2) [0, 7]']);
  });
});

describe('OpenCL', () => {
  const kernels = `kernel void fill(global int* out) { out[get_global_id(0)] = 100 + get_global_id(0); }`;
  const TWO_QUEUES = `const compute = clCreateCommandQueue(context, device, 0);
    const transfer = clCreateCommandQueue(context, device, 0);
    const out = new Int32Array(64);
    const buf = clCreateBuffer(context, CL_MEM_READ_WRITE, out.byteLength);
    const fill = kernel('fill');
    clSetKernelArg(fill, 0, buf);
    const filled = clEnqueueNDRangeKernel(compute, fill, null, [64], [16]);
    clFlush(compute);
    const read = clEnqueueReadBuffer(transfer, buf, CL_FALSE, 0, out.byteLength, out, [filled]);
    clWaitForEvents([read]);
    console.log(out[0]);`;
  const SET_UP = `const queue = clCreateCommandQueue(context, device);\n`;

  test('a hand-off between two queues needs its flush and its wait', async () => {
    const whole = await runScript(TWO_QUEUES, { kernels });
    expect([stdoutOf(whole), whole.findings]).toEqual(['100\n', []]);
    expect((await runScript(TWO_QUEUES.replace('clFlush(compute);', ''), { kernels })).outcome).toBe('hung');
    const raced = await runScript(TWO_QUEUES.replace('clWaitForEvents([read]);', ''), { kernels });
    expect(errorsOf(raced)).toEqual(['host-race host.ts:11 host.ts:9']);
  });

  test('the full set-up works, and a kernel in a literal is located there', async () => {
    const script = `const [platform] = clGetPlatformIDs(), [gpu] = clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU);
      const context = clCreateContext([CL_CONTEXT_PLATFORM, platform, 0], [gpu]);
      console.log(clGetContextInfo(context, CL_CONTEXT_DEVICES)[0] === gpu, typeof clGetDeviceInfo(gpu, CL_DEVICE_NAME));
      clBuildProgram(clCreateProgramWithSource(context, \`kernel void f(global int* out) {
        out[0] = missing;
      }\`));`;
    const result = await runScript(script);
    expect(stdoutOf(result)).toBe('true string\n');
    expect(errorsOf(result)).toEqual(['build-error host.ts:5']);
  });

  test('kernel() builds all .cl files once each, with its options', async () => {
    const files = {
      'a.cl':
        '#include "shared.cl"\nkernel void scale(global float2* out, float2 by, local int* scratch) { *out = twice(by) * N; }',
      'shared.cl': 'float2 twice(float2 x) { return 2 * x; }',
    };
    const script = `${SET_UP} const scale = kernel('scale', '-D N=10'), out = new Float32Array(2);
      const buffer = clCreateBuffer(context, 0, 8);
      [buffer, [1, 1.5], 64].forEach((value, index) => clSetKernelArg(scale, index, value));
      clEnqueueTask(queue, scale);
      clEnqueueReadBuffer(queue, buffer, true, 0, 8, out);
      console.log(...out);`;
    expect(await printedBy(script, { files, kernels })).toEqual(['20 30']);
  });

  test('a failed call throws its named error', async () => {
    const script = `try { clCreateBuffer(context, 0, 0) } catch (e) { console.log(e.name, e.code, e instanceof ClError) }`;
    expect(await printedBy(script)).toEqual(['CL_INVALID_BUFFER_SIZE -61 true']);
  });

  test.each([
    ['clFinish()', 'clFinish: it takes (command_queue), and was given 0 arguments'],
    ['clFinish(undefined)', 'command_queue must be a cl_command_queue, not undefined'],
    [
      'clWaitForEvents(clEnqueueMarker(queue))',
      'event_list must be a list in [brackets], not an OpenCL object',
    ],
    ['clCreateBuffer(context, 0, 1.5)', 'size must be a whole number, not 1.5'],
    ['clCreateBuffer(context, 0, -4)', 'size is -4, which a size_t cannot hold'],
    [
      'clCreateBuffer(context, 0, 4, [1])',
      'host_ptr must be a typed array or an ArrayBuffer, not a plain array',
    ],
    ['clEnqueueNDRangeKernel(queue, null, null, [4, 4], [4])', 'must have as many numbers each'],
  ])('%s is a TypeError', async (call, message) => {
    const end = await endOf(SET_UP + call);
    expect(end).toMatch(/^crashed host.ts:2:\d+ uncaught TypeError: /);
    expect(end).toContain(message);
  });

  test('a long wait list crosses whole', async () => {
    const script = `${SET_UP} const events = Array.from({ length: 1000 }, () => clEnqueueMarker(queue));
      clWaitForEvents(events);
      console.log(clGetEventInfo(events[999], CL_EVENT_COMMAND_EXECUTION_STATUS));
      events.forEach(clReleaseEvent);`;
    expect(await printedBy(script)).toEqual(['0']);
  });

  test("a mapping of a host pointer is a window on the script's own array", async () => {
    const script = `${SET_UP} const own = new Int32Array(64), fill = kernel('fill');
      const buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 256, own);
      clSetKernelArg(fill, 0, buffer);
      clEnqueueNDRangeKernel(queue, fill, null, [64]);
      const mapped = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 8, 8);
      clWaitForEvents([mapped.event]);
      new Int32Array(mapped)[1] = 5;
      console.log(new Int32Array(mapped), own[3]);
      clEnqueueUnmapMemObject(queue, buffer, mapped);
      clFinish(queue);`;
    expect(await printedBy(script, { kernels })).toEqual(['Int32Array(2) [102, 5] 5']);
  });

  test('SVM is an ArrayBuffer that kernels share', async () => {
    const script = `${SET_UP} const shared = new Int32Array(clSVMAlloc(context, CL_MEM_READ_WRITE, 16)), fill = kernel('fill');
      clSetKernelArgSVMPointer(fill, 0, shared.subarray(2));
      clEnqueueNDRangeKernel(queue, fill, null, [2]);
      clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, 16);
      console.log(shared[3]);`;
    expect(await printedBy(script, { kernels })).toEqual(['101']);
  });

  test('a callback runs while the script spins, if its command was flushed', async () => {
    const script = `${SET_UP} const marker = clEnqueueMarker(queue);
      let done = false;
      clSetEventCallback(marker, CL_COMPLETE, (event, status) => { console.log(event === marker, status); done = true });
      clFlush(queue);
      while (!done) {}`;
    expect(await printedBy(script)).toEqual(['true 0']);
    expect(await printedBy(script.replace('{}', '{ Math.random() }'))).toEqual(['true 0']);
    expect((await runScript(script.replace('clFlush(queue);', ''))).outcome).toBe('hung');
  });

  test('a callback of flushed work still runs after the last line, and may exit', async () => {
    const script = `${SET_UP} clSetEventCallback(clEnqueueMarker(queue), CL_COMPLETE, () => exit(4));
      clFlush(queue);`;
    for (const ending of ['', 'exit(1)', 'clFinish(queue); sleep(1)']) {
      expect((await runScript(script + ending)).exitCode).toBe(4);
    }
  });

  test('an exception in a callback ends the run, past the handlers of the main thread', async () => {
    const script = `${SET_UP} clSetEventCallback(clEnqueueMarker(queue), CL_COMPLETE, () => {
        throw new Error('late');
      });
      try { clFinish(queue); sleep(1) } catch {}`;
    expect(await endOf(script)).toMatch(/^crashed host.ts:3:\d+ uncaught Error: late/);
  });
});
