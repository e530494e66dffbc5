// The programs in bench/programs, and how large each is.

import { fileURLToPath } from 'node:url';

export interface Program {
  name: string;
  /** At which Oclgrind takes about four seconds. */
  size: number;
  /** The work grows as this power of the size, which must be a multiple of `step`. */
  power?: number;
  step?: number;
  /** It is one of the programs in the folder `shapes`, rather than a folder of its own. */
  isShape?: boolean;
  failsOn?: ('oclgrind' | 'pocl')[];
}

const WORKLOADS: Program[] = [
  { name: 'saxpy', size: 524_288 },
  { name: 'matmul', size: 96, power: 3, step: 16 },
  { name: 'reduction', size: 98_304 },
  { name: 'histogram', size: 655_360 },
  { name: 'wave', size: 256, power: 2, step: 8 },
  { name: 'many-commands', size: 23_328 },
];

const SHAPES: Program[] = [
  { name: 'nbody', size: 576, power: 2 },
  { name: 'hash', size: 24_576 },
  { name: 'mandelbrot', size: 192, power: 2 },
  { name: 'grey', size: 393_216, step: 4 },
  { name: 'blur', size: 240, power: 2 },
  { name: 'particles', size: 65_536 },
  { name: 'transpose', size: 752, power: 2 },
  { name: 'sparse', size: 131_072 },
  // PoCL 3.1 sometimes crashes, or never leaves this kernel.
  { name: 'heat', size: 176, power: 2, failsOn: ['pocl'] },
  // PoCL 3.1 runs it, but crashes when asked for its kernel times.
  { name: 'bitonic', size: 32, failsOn: ['pocl'] },
  { name: 'pi', size: 1_342_464, step: 1024 },
  { name: 'relay', size: 14_000 },
  // Neither peer has device-side enqueue.
  { name: 'children', size: 10_240, step: 512, failsOn: ['oclgrind', 'pocl'] },
];

export const PROGRAMS = [...WORKLOADS, ...SHAPES.map((shape) => ({ ...shape, isShape: true }))];

/** One program at one size. */
export interface Job {
  folder: string;
  args: string[];
  kernelFile: string;
}

export function jobOf({ name, size, power = 1, step = 1, isShape }: Program, work: number): Job {
  const scaled = String(step * Math.round((size * work ** (1 / power)) / step));
  return {
    folder: fileURLToPath(new URL(`../programs/${isShape ? 'shapes' : name}/`, import.meta.url)),
    args: isShape ? [name, scaled] : [scaled],
    kernelFile: `${isShape ? name : 'kernel'}.cl`,
  };
}
