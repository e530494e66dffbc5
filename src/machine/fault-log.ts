// Keeps one fault for each kind and pair of lines, and counts the repeats at the cost of a lookup.

import type { CompiledKernel } from '../compiler/kernel.ts';
import { place, type Location } from '../trace/location.ts';
import type { KernelFault } from './fault.ts';

type Kind = KernelFault['kind'];

export class FaultLog {
  private readonly bySite = new Map<CompiledKernel, Partial<Record<Kind, Map<number, KernelFault>>>>();
  private readonly byLines = new Map<string, KernelFault>();

  constructor(private readonly listener: (fault: KernelFault) => void) {}

  find(kernel: CompiledKernel, kind: Kind, site: number): KernelFault | undefined {
    return this.bySite.get(kernel)?.[kind]?.get(site);
  }

  /** Counts the fault if it is known. */
  repeat(kernel: CompiledKernel, kind: Kind, site: number): boolean {
    const fault = this.find(kernel, kind, site);
    if (fault) fault.count++;
    return fault !== undefined;
  }

  add(kernel: CompiledKernel, site: number, fault: KernelFault): void {
    const places = [fault.location, otherPlace(fault) ?? fault.location];
    const key = [fault.kind, ...places.map(place).sort()].join('\n');
    const same = this.byLines.get(key);
    const kinds = this.bySite.get(kernel) ?? {};
    this.bySite.set(kernel, kinds);
    (kinds[fault.kind] ??= new Map()).set(site, same ?? fault);
    if (same) {
      same.count++;
    } else {
      this.byLines.set(key, fault);
      this.listener(fault);
    }
  }
}

function otherPlace(fault: KernelFault): Location | null {
  if (fault.kind === 'race') return fault.earlier.location;
  return 'otherLocation' in fault ? fault.otherLocation : null;
}
