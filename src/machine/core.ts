// A heap with the kernels instantiated on it. Both are slow to make, so one core serves run after run.

import type { CompiledKernel } from '../compiler/kernel.ts';
import { locate } from './access.ts';
import { Heap } from './heap.ts';
import { serve } from './services.ts';
import type { GroupState } from './state.ts';

type Execute = (group: GroupState, item: number, end: number, resume: number) => void;
type Run = (launch: number, group: number, item: number, end: number, resume: number) => void;

export class Core {
  readonly heap = new Heap();
  /** The group that is running. */
  private group: GroupState | null = null;
  private readonly instances = new WeakMap<CompiledKernel, Execute>();

  instantiate(kernel: CompiledKernel): Execute {
    let execute = this.instances.get(kernel);
    if (execute) return execute;
    const machine = {
      memory: this.heap.memory,
      access: (site: number, view: number, offset: number, operand: number): number =>
        locate(this.group!, kernel.accesses[site], view, offset, operand),
      service: (index: number, a: number, b: number, c: number, d: number): number =>
        serve(this.group!, kernel.services[index], a, b, c, d),
    };
    const run = new WebAssembly.Instance(kernel.module, { machine }).exports.run as Run;
    execute = (group, item, end, resume) => {
      this.group = group;
      run(group.launch.views.block, group.block, item, end, resume);
    };
    this.instances.set(kernel, execute);
    return execute;
  }

  reset(): void {
    this.group = null;
    this.heap.reset();
  }
}
