import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scriptTypings } from './script-typings.ts';

test('the typings accept a correct script and point out its mistakes', () => {
  const folder = mkdtempSync(join(tmpdir(), 'syncpoint-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const compilerOptions = {
    strict: true,
    noEmit: true,
    lib: ['es2023'],
    types: [],
    moduleDetection: 'force',
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  writeFileSync(join(folder, 'opencl.d.ts'), scriptTypings());
  writeFileSync(
    join(folder, 'host.ts'),
    `const queue = clCreateCommandQueue(context, device);
    const buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 16);
    const event = clEnqueueNDRangeKernel(queue, kernel('fill', '-g'), null, [4]);
    const mapped = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, 16, [event]);
    clSetEventCallback(mapped.event, CL_COMPLETE, (done, status) => console.log(done, status + 1, new Int32Array(mapped)));
    const name: string = clGetDeviceInfo(device, CL_DEVICE_NAME);
    clFinish(buffer);
    const size: string = clGetMemObjectInfo(buffer, CL_MEM_SIZE);`,
  );
  const { stdout } = spawnSync(resolve('node_modules/.bin/tsc'), ['--pretty', 'false'], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect(stdout.match(/^\S+\(\d+/gm)).toEqual(['host.ts(7', 'host.ts(8']);
});
