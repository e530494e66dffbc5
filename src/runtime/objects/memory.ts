// Buffers, images, SVM allocations and samplers.

import type { Allocation, ImageLayout, KernelAccess, Sampler } from '../../machine/machine.ts';
import { CL } from '../../spec/constants.ts';
import type { MemoryObject } from '../listener.ts';
import type { Runtime } from '../runtime.ts';
import type { ClContext } from './context.ts';
import { TracedClObject } from './object.ts';
import { OpenMappings } from './open-mappings.ts';

export interface MemorySettings {
  kind: MemoryObject['kind'];
  /** CL_MEM_* bits, with those inherited from `parent`. */
  flags: number;
  size: number;
  /** The object whose bytes this one shares, from `origin` on. */
  parent?: ClMemory;
  origin?: number;
  /** The array of CL_MEM_USE_HOST_PTR, or the SVM address. */
  hostAddress?: number;
  layout?: ImageLayout;
  /** That of the host's array, whose pitches the queries report even where the image is stored packed. */
  givenLayout?: ImageLayout;
  properties?: readonly number[] | null;
}

export class ClMemory extends TracedClObject {
  readonly type = 'cl_mem';
  readonly allocation: Allocation;
  readonly flags: number;
  readonly size: number;
  readonly parent: ClMemory | undefined;
  readonly root: ClMemory;
  readonly hostAddress: number | undefined;

  /** Some command has used its storage. */
  used = false;
  /** For SVM: those made over it. */
  buffers: ClMemory[] | undefined = undefined;
  /** Runs once the storage is freed. */
  onDeleted: (() => void) | undefined = undefined;
  protected openMappings: OpenMappings | undefined = undefined;

  constructor(
    runtime: Runtime,
    name: string,
    readonly context: ClContext,
    readonly settings: MemorySettings,
  ) {
    super(runtime, name, settings.parent ?? context);
    const { kind, flags, size, parent, origin = 0 } = settings;
    const { memory } = runtime.machine;
    this.flags = flags;
    this.size = size;
    this.parent = parent;
    this.root = parent?.root ?? this;
    this.hostAddress = parent?.hostAddress === undefined ? settings.hostAddress : parent.hostAddress + origin;

    this.allocation = parent
      ? memory.window(
          this,
          parent.allocation.storage,
          parent.allocation.origin + origin,
          size,
          kernelAccess(flags),
        )
      : memory.allocate(this, size, kernelAccess(flags), kind === 'svm' ? this.hostAddress : undefined);
    runtime.listener.memoryCreated({
      kind,
      allocation: this.allocation,
      hostAddress: this.hostAddress,
      layout: settings.layout,
    });
  }

  get noun(): string {
    return this.settings.kind === 'svm' ? 'SVM allocation' : this.settings.kind;
  }

  /** Shared with its parent and sub-buffers (MAP-6). */
  get mappings(): OpenMappings {
    return (this.root.openMappings ??= new OpenMappings());
  }

  get kernelsOnlyRead(): boolean {
    return kernelAccess(this.flags) === 'read-only';
  }

  protected override delete(): void {
    for (const open of this.root.openMappings?.all ?? []) {
      if (open.memory !== this) continue;
      this.mappings.delete(open);
      open.settle();
    }
    // SVM is gone for the program as soon as it is freed, which its calls report.
    if (this.settings.kind !== 'svm') this.runtime.listener.memoryDeleted(this.allocation, true);
    this.runtime.machine.memory.free(this.allocation);
    this.onDeleted?.();
    super.delete();
  }
}

function kernelAccess(flags: number): KernelAccess {
  if (flags & CL.CL_MEM_READ_ONLY) return 'read-only';
  return flags & CL.CL_MEM_WRITE_ONLY ? 'write-only' : 'read-write';
}

export class ClSampler extends TracedClObject {
  readonly type = 'cl_sampler';
  readonly noun = 'sampler';

  constructor(
    runtime: Runtime,
    name: string,
    readonly context: ClContext,
    readonly sampler: Sampler,
    readonly properties: readonly number[] | null,
  ) {
    super(runtime, name, context);
  }
}
