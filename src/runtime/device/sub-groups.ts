// The size of a kernel's sub-groups (OPEN-15). Each launch may have its own, unless a query has promised one.

import type { KernelInfo } from '../../compiler/program.ts';
import type { Choices } from '../choices.ts';
import type { Command, KernelWork } from '../command.ts';
import type { DeviceModel } from '../devices.ts';

export class SubGroupSizes {
  private readonly latest = new Map<KernelInfo, number>();
  private readonly toldHost = new Set<KernelInfo>();
  /** By launch: what it is told of its children. */
  private readonly toldParent = new Map<Command | undefined, number>();

  constructor(private readonly choices: Choices) {}

  /** For a kernel that uses sub-groups. */
  ofLaunch(command: Command, model: DeviceModel, groupSize: number, name: () => string): number {
    const { kernel } = (command.work as KernelWork).invocation;
    const size =
      this.toldParent.get(command.parent) ??
      (this.toldHost.has(kernel) ? this.latest.get(kernel) : undefined) ??
      this.choose(model, kernel.asksAboutSubGroups ? model.maxGroupSize : groupSize, name);
    this.latest.set(kernel, size);
    if (kernel.asksAboutSubGroups) this.toldParent.set(command, size);
    return size;
  }

  /** The answer to the host's query at `site`. */
  tell(kernel: KernelInfo, model: DeviceModel, site: string): number {
    if (!kernel.usesSubGroups) return model.subGroupSize;
    if (!this.latest.has(kernel))
      this.latest.set(
        kernel,
        this.choose(model, model.maxGroupSize, () => `${site}#${this.toldHost.size}`),
      );
    this.toldHost.add(kernel);
    return this.latest.get(kernel)!;
  }

  /** The device's own size first, then the powers of two up to the whole group. */
  private choose({ subGroupSize: usual }: DeviceModel, groupSize: number, name: () => string): number {
    const sizes = [usual];
    for (let size = 1; size < 2 * groupSize; size *= 2) if (size !== usual) sizes.push(size);
    return sizes[this.choices.choose('sub-group-size', name, sizes.length)];
  }
}
