// The size of a kernel's sub-groups (OPEN-15). Each launch may have its own, until the host has asked for it.

import type { KernelInfo } from '../../compiler/program.ts';
import type { Choices } from '../choices.ts';
import type { DeviceModel } from '../devices.ts';

export class SubGroupSizes {
  private readonly latest = new Map<KernelInfo, number>();
  private readonly told = new Set<KernelInfo>();

  constructor(private readonly choices: Choices) {}

  ofLaunch(kernel: KernelInfo, model: DeviceModel, groupSize: number, name: () => string): number {
    if (!kernel.usesSubGroups) return model.subGroupSize;
    if (!this.told.has(kernel)) {
      const sizes = legalSizes(model.subGroupSize, groupSize);
      this.latest.set(kernel, sizes[this.choices.choose('sub-group-size', name, sizes.length)]);
    }
    return this.latest.get(kernel)!;
  }

  /** The answer to a query at `site`, which later launches keep to. */
  tell(kernel: KernelInfo, model: DeviceModel, site: string): number {
    const name = (): string => `${site}#${this.told.size}`;
    const size = this.latest.get(kernel) ?? this.ofLaunch(kernel, model, model.maxGroupSize, name);
    this.told.add(kernel);
    return size;
  }
}

/** The device's own size first, then the powers of two up to the whole group. */
function legalSizes(usual: number, groupSize: number): number[] {
  const sizes = [usual];
  for (let size = 1; size < 2 * groupSize; size *= 2) if (size !== usual) sizes.push(size);
  return sizes;
}
