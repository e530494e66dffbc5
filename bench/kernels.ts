// Warm kernel time of the benchmark programs, with every check on, beside PoCL on one thread: npm run bench:kernels

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { buildTool } from '../conformance/native-tool.ts';
import { build } from '../src/compiler/testing/build.ts';
import { type Argument, type Options, runKernel } from '../src/machine/testing/run-kernel.ts';

const RUNS = 30;
const POCL_RUNS = 8;
const floats = (length: number): Float32Array => new Float32Array(length).fill(1);

/** What each program launches at its default size. A number for a pointer is a new buffer's size in bytes. */
const LAUNCHES: Record<string, [Argument[], Options][]> = {
  saxpy: [[[2, floats(524_288), floats(524_288), 524_288], { global: 524_288, local: 256 }]],
  matmul: [[[floats(96 * 96), floats(96 * 96), 4 * 96 * 96, 96], { global: [96, 96], local: [16, 16] }]],
  reduction: [98_304, 384, 2].map((count) => {
    const groups = Math.ceil(count / 256);
    return [[new Uint32Array(count), 4 * groups, 1024, count], { global: 256 * groups, local: 256 }];
  }),
  histogram: [
    [
      [Uint8Array.from({ length: 655_360 }, (_, i) => 7 * i), new Uint32Array(256), 655_360],
      { global: 40_960, local: 128 },
    ],
  ],
  wave: [[[4 * 256 * 256, 256, 0.5], { global: [256, 256], local: [8, 8] }]],
};

const fastest = (runs: number, time: () => number): number => Math.min(...Array.from({ length: runs }, time));

function millisecondsOnPocl(folder: URL): number {
  const program = buildTool(new URL('host.c', folder), '-lOpenCL', '-lm');
  const env = {
    ...process.env,
    OCL_ICD_VENDORS: 'pocl.icd',
    POCL_MAX_PTHREAD_COUNT: '1',
    POCL_TRACING: 'cq',
  };
  return fastest(POCL_RUNS, () => {
    const { stdout, stderr } = spawnSync(program, { cwd: folder, env, encoding: 'utf8' });
    // PoCL 3.1 lists each kernel's launches and their total nanoseconds.
    const total = /^ *1\) +\w+ +\d+ +(\d+)/m.exec(stdout + stderr);
    if (!total) throw new Error(`PoCL gave no kernel time for ${folder.pathname}: ${stderr}`);
    return Number(total[1]) / 1e6;
  });
}

const rows = Object.entries(LAUNCHES).map(([name, launches]) => {
  const folder = new URL(`programs/${name}/`, import.meta.url);
  const program = build(readFileSync(new URL('kernel.cl', folder), 'utf8'));
  const here = fastest(RUNS, () =>
    launches.reduce((sum, [args, options]) => sum + runKernel(program, args, options).milliseconds, 0),
  );
  const pocl = millisecondsOnPocl(folder);
  return { name, milliseconds: here.toFixed(2), PoCL: pocl.toFixed(2), ratio: (here / pocl).toFixed(1) };
});
console.table(rows);
