// Makes the machine of one run.

import type { LinkedProgram } from '../compiler/program.ts';
import { Core } from './core.ts';
import type { KernelFault } from './fault.ts';
import { FaultLog } from './fault-log.ts';
import type { DeviceMemory, LoadedProgram } from './machine.ts';
import { GlobalMemory } from './memory.ts';
import { Program } from './program.ts';

export interface Machine {
  memory: DeviceMemory;
  load(program: LinkedProgram): LoadedProgram;
  /** Hands the machine's memory on to the next run. */
  dispose(): void;
}

export interface MachineOptions {
  /** Called once for each kind of fault and pair of lines. */
  fault(fault: KernelFault): void;
}

/** WebAssembly memory never shrinks, so a large one is left to the garbage collector. */
const LARGEST_KEPT = 64 * 2 ** 20;

let spare: Core | null = null;

export function createMachine(options: MachineOptions): Machine {
  const core = spare ?? new Core();
  spare = null;
  const memory = new GlobalMemory(core.heap);
  const faults = new FaultLog((fault) => options.fault(fault));
  let disposed = false;
  return {
    memory,
    load: (program) => new Program(program, core, memory, faults),
    dispose() {
      if (disposed) return;
      disposed = true;
      core.reset();
      if (core.heap.peak <= LARGEST_KEPT) spare = core;
    },
  };
}
