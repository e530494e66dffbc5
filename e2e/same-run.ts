// Runs that every browser must repeat exactly as Node gives them.

import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestInfo } from '@playwright/test';
import { linkTo } from './playground.ts';

export const COMMAND = process.env.E2E_CLI ?? 'dist/cli/syncpoint.js';
const CASE = 'e2e/cases/refine-cells-on-device-faulty';

/** Where engines differ: the functions of real numbers, the bits of a NaN, and the time zone. */
const NUMBERS = {
  'host.ts': `const queue = clCreateCommandQueue(context, device, 0), out = new Uint32Array(256);
    const buffer = clCreateBuffer(context, 0, out.byteLength), numbers = kernel('numbers');
    clSetKernelArg(numbers, 0, buffer);
    clEnqueueNDRangeKernel(queue, numbers, null, [64]);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, out.byteLength, out);
    console.log(out.join(), Math.sin(1e22), 1.1 ** 700.3, Math.random(), String(new Date()));`,
  'numbers.cl': `kernel void numbers(global float4 *out) {
    float x = get_global_id(0) - 7.5f;
    out[get_global_id(0)] = (float4)(sin(x * 1e6f) + pow(1.3f, x), sqrt(x), tgamma(x), (x - x) / (x - x));
    if (x < -6) printf("%a %.12g\\n", exp(x), cbrt((double)x));
  }`,
};

export const ADDRESSES = {
  'a seeded schedule': async () => './#example=boost-2014/unlucky',
  numbers: () => linkTo(NUMBERS, { driver: 'shuffle', seed: 3 }),
  'a C host with children': () =>
    linkTo(
      Object.fromEntries(
        ['host.c', 'kernel.cl'].map((name) => [name, readFileSync(join(CASE, name), 'utf8')]),
      ),
      { driver: 'shuffle', seed: 5 },
    ),
};

export function runInNode(url: string, info: TestInfo) {
  const [link, trace] = [info.outputPath('link.txt'), info.outputPath('trace.json')];
  writeFileSync(link, url);
  const { stdout } = spawnSync(process.execPath, [COMMAND, 'run', link, '--trace', trace], {
    encoding: 'utf8',
  });
  return { stdout, trace: readFileSync(trace, 'utf8') };
}
