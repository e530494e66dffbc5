// Times the front end on lesson-sized kernels, beside clang checking the same text.

import { execFileSync } from 'node:child_process';
import { build } from '../src/compiler/testing/build.ts';
import { SAMPLES } from '../src/compiler/testing/programs.ts';

const OPTIONS = '-cl-std=CL2.0';

function medianMilliseconds(runs: number, work: () => void): number {
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[runs >> 1];
}

console.table(
  SAMPLES.map((source) => {
    const first = medianMilliseconds(1, () => build(source, OPTIONS));
    const ours = medianMilliseconds(200, () => build(source, OPTIONS));
    const clang = medianMilliseconds(9, () =>
      execFileSync('clang', ['-x', 'cl', '-target', 'spir', OPTIONS, '-fsyntax-only', '-'], {
        input: source,
      }),
    );
    return {
      kernel: build(source, OPTIONS).kernels[0].name,
      'first build, ms': first.toFixed(1),
      'later builds, ms': ours.toFixed(2),
      'clang with its start-up, ms': clang.toFixed(1),
      ratio: (clang / ours).toFixed(0),
    };
  }),
);
