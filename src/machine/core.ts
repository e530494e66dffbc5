// A heap with the kernels instantiated on it. Both are slow to make, so one core serves run after run.

import type { CompiledKernel, KernelCode } from '../compiler/kernel.ts';
import { locate } from './access.ts';
import { Heap } from './heap.ts';
import { serve } from './services.ts';
import type { GroupState } from './state.ts';

export type Run = (launch: number, group: number, item: number, last: number, resume: number) => void;

export class Core {
  readonly heap = new Heap();
  /** The group that is running. */
  group: GroupState | null = null;
  private readonly instances = new WeakMap<KernelCode, Run>();

  instantiate(kernel: CompiledKernel, code: KernelCode): Run {
    return this.instances.get(code) ?? this.link(kernel, code);
  }

  private link(kernel: CompiledKernel, code: KernelCode): Run {
    const machine = {
      memory: this.heap.memory,
      access: (site: number, view: number, offset: number, operand: number): number =>
        locate(this.group!, kernel.accesses[site], view, offset, operand),
      service: (index: number, a: number, b: number, c: number, d: number): number =>
        serve(this.group!, kernel.services[index], a, b, c, d),
    };
    const run = new WebAssembly.Instance(code.module, { machine }).exports.run as Run;
    this.instances.set(code, run);
    return run;
  }

  reset(): void {
    this.group = null;
    this.heap.reset();
  }
}
