// Programs, with one build for each device, and kernel objects.

import type { KernelInfo, LinkedProgram, ProgramSource } from '../../compiler/program.ts';
import type { Invocation, KernelArgument, LoadedProgram, NDRange } from '../../machine/machine.ts';
import { CL } from '../../spec/constants.ts';
import type { Location } from '../../trace/location.ts';
import type { KernelWork } from '../command.ts';
import type { Runtime } from '../runtime.ts';
import type { ClContext, ClDevice, ClQueue } from './context.ts';
import type { ClMemory, ClSampler } from './memory.ts';
import { TracedClObject } from './object.ts';
import type { Compilation } from './program-cache.ts';

export interface Build {
  status: number;
  options: string;
  log: string;
  binaryType: number;
  /** What the binary holds. */
  compilations: readonly Compilation[];
  linked?: LinkedProgram;
}

export const NO_BUILD: Build = {
  status: CL.CL_BUILD_NONE,
  options: '',
  log: '',
  binaryType: CL.CL_PROGRAM_BINARY_TYPE_NONE,
  compilations: [],
};

export class ClProgram extends TracedClObject {
  readonly type = 'cl_program';
  readonly noun = 'program';
  readonly builds: Map<ClDevice, Build>;
  /** Kernel objects that the program still has a reference to. */
  kernelCount = 0;
  /** Where a build with a callback began, until the callback or a query tells the program that it is over (BUILD-1). */
  buildingSince: Location | undefined = undefined;
  /** Each device has its own program-scope variables, which a new build resets. */
  private readonly loaded = new Map<ClDevice, LoadedProgram>();

  constructor(
    runtime: Runtime,
    name: string,
    readonly context: ClContext,
    readonly devices: readonly ClDevice[],
    readonly origin: ProgramSource | 'binary' | 'link',
  ) {
    super(runtime, name, context);
    this.builds = new Map(devices.map((device) => [device, NO_BUILD]));
  }

  get source(): ProgramSource | undefined {
    return typeof this.origin === 'string' ? undefined : this.origin;
  }

  get executables(): LinkedProgram[] {
    return [...this.builds.values()].flatMap(({ linked }) => linked ?? []);
  }

  setBuild(device: ClDevice, build: Build): void {
    this.builds.set(device, build);
    this.loaded.delete(device);
  }

  load(device: ClDevice): LoadedProgram {
    if (!this.loaded.has(device))
      this.loaded.set(device, this.runtime.machine.load(this.builds.get(device)!.linked!));
    return this.loaded.get(device)!;
  }
}

export interface SetArgument {
  value: KernelArgument;
  /** Not held until a launch is enqueued (LIFE-2). */
  object?: ClMemory | ClSampler | ClQueue;
}

/** What a kernel's arguments refer to, as one device will run them (ARG-1). */
export interface Binding {
  device: ClDevice;
  info: KernelInfo;
  loaded: LoadedProgram;
  objects: readonly (ClMemory | ClSampler | ClQueue)[];
  given: KernelWork['given'];
  /** Belongs to `invocation` once that is made. */
  values: KernelArgument[];
  invocation: Invocation | undefined;
}

export class ClKernel extends TracedClObject {
  readonly type = 'cl_kernel';
  readonly noun = 'kernel';
  readonly context: ClContext;
  args: (SetArgument | undefined)[];
  /** SVM that it reaches through stored pointers. */
  indirect: readonly ClMemory[] = [];
  /** Shared by launches until an argument gets another object, or another size of local memory. */
  binding: Binding | undefined = undefined;
  /** Of its last launch, for the next to share. */
  range: NDRange | undefined = undefined;

  constructor(
    runtime: Runtime,
    readonly program: ClProgram,
    readonly info: KernelInfo,
  ) {
    super(runtime, info.name, program);
    this.context = program.context;
    this.args = info.parameters.map(() => undefined);
    program.kernelCount++;
  }

  setArgument(index: number, argument: SetArgument): void {
    const { binding } = this;
    const { value, object } = argument;
    if (binding && object === this.args[index]!.object && value.kind !== 'local') {
      if (binding.invocation) binding.values = binding.values.slice();
      binding.values[index] = value;
      binding.invocation = undefined;
    } else this.binding = undefined;
    this.args[index] = argument;
  }

  /** Undefined if the program was not built for the device. */
  infoFor(device: ClDevice): KernelInfo | undefined {
    return this.program.builds.get(device)?.linked?.kernels.find(({ name }) => name === this.info.name);
  }

  localBytes(info: KernelInfo): number {
    return this.args.reduce(
      (sum, arg) => sum + (arg?.value.kind === 'local' ? arg.value.size : 0),
      info.localBytes,
    );
  }

  protected override released(): void {
    this.program.kernelCount--;
  }
}
