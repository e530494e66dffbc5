// A program on one machine: its variables, its kernels as compiled for the arguments that they get, and those arguments.

import { compileKernel } from '../compiler/emit/module.ts';
import type { CompiledKernel, Region, Variant } from '../compiler/kernel.ts';
import { LAUNCH } from '../compiler/layout.ts';
import type { EntryPoint, KernelInfo, LinkedProgram } from '../compiler/program.ts';
import type { FunctionDefinition, Variable } from '../compiler/tree.ts';
import { sizeOf } from '../compiler/types.ts';
import { SAMPLER_BITS } from '../spec/builtins/constants.ts';
import type { Core } from './core.ts';
import type { FaultLog } from './fault-log.ts';
import { ItemTables } from './item-tables.ts';
import { type KernelInstance, KernelLaunch } from './launch.ts';
import type {
  Invocation,
  KernelArgument,
  Launch,
  LaunchOptions,
  LoadedProgram,
  NDRange,
  Sampler,
  Triple,
} from './machine.ts';
import type { Extent, GlobalMemory } from './memory.ts';
import { Proofs } from './proofs.ts';
import { Views } from './views.ts';

/** Compiled code outlives a run, since the explorer replays one program many times. */
const compiled = new WeakMap<EntryPoint, Map<number | string, Proofs>>();

const NO_FORMATS: Variant['formats'] = [];
const CL_ADDRESS_NONE = 0x1130;
const CL_FILTER_LINEAR = 0x1141;

function samplerBits({ normalizedCoords, addressingMode, filterMode }: Sampler): number {
  const filter =
    filterMode === CL_FILTER_LINEAR ? SAMPLER_BITS.CLK_FILTER_LINEAR : SAMPLER_BITS.CLK_FILTER_NEAREST;
  // The host's addressing modes are in the order of the kernel's.
  return Number(normalizedCoords) | ((addressingMode - CL_ADDRESS_NONE) << 1) | filter;
}

function formatOf(arg: KernelArgument): number[] | null {
  if (arg.kind === 'sampler') return [samplerBits(arg.sampler)];
  return arg.kind === 'image'
    ? [arg.layout.channelOrder, arg.layout.channelType, arg.layout.elementSize]
    : null;
}

const extentOf = (arg: KernelArgument): Extent | null =>
  'allocation' in arg ? (arg.allocation as Extent | null) : null;

const clash = (a: Region, b: Region): boolean => a !== b && (a.written || b.written);

/** Whether one allocation that is written arrives in two regions, which would then not see each other. */
function isAliased({ parameters, objects }: CompiledKernel, args: readonly KernelArgument[]): boolean {
  for (let i = 0; i < args.length; i++) {
    const extent = extentOf(args[i]);
    if (!extent) continue;
    const { region } = parameters[i].object!;
    for (let k = i + 1; k < args.length; k++)
      if (extentOf(args[k]) === extent && clash(region, parameters[k].object!.region)) return true;
    for (let k = 0; k < objects.length; k++)
      if (objects[k].variable === extent.owner && clash(region, objects[k].region)) return true;
  }
  return false;
}

export class Program implements LoadedProgram {
  private readonly statics = new Map<Variable, Extent>();
  private readonly entries = new Map<KernelInfo | FunctionDefinition, Entry>();
  private readonly itemTables: KernelInstance['itemTables'];

  constructor(
    readonly linked: LinkedProgram,
    private readonly core: Core,
    private readonly memory: GlobalMemory,
    private readonly faults: FaultLog,
  ) {
    this.itemTables = {
      forward: new ItemTables(core.heap, 'forward'),
      backward: new ItemTables(core.heap, 'backward'),
    };
    for (const point of linked.entryPoints) {
      const { parameters } = point.function;
      const entry = {
        point,
        instances: new Map(),
        hasFormats: parameters.some(
          ({ type }) => type.kind === 'image' || (type.kind === 'handle' && type.name === 'sampler_t'),
        ),
        argumentBytes: parameters.reduce((sum, { type }) => sum + sizeOf(type), 0),
      };
      this.entries.set(point.info, entry).set(point.function, entry);
    }
    for (const variable of linked.statics) {
      const access = variable.space === 'constant' ? 'read-only' : 'read-write';
      this.statics.set(variable, memory.allocate(variable, sizeOf(variable.type), access));
    }
    for (const [{ data }, extent] of this.statics) {
      memory.write(extent, 0, data!.bytes);
      for (const { offset, target, addend } of data!.addresses) {
        core.heap.data.setUint32(extent.data + offset, this.statics.get(target)!.address + addend, true);
      }
    }
  }

  bind(kernel: KernelInfo | FunctionDefinition, args: readonly KernelArgument[]): Invocation {
    return new Binding(this, this.entries.get(kernel)!, args);
  }

  /** The kernel as compiled for these arguments. */
  instanceFor(
    entry: Entry,
    args: readonly KernelArgument[],
    stepAtomics: boolean,
    oneDimensional: boolean,
  ): KernelInstance {
    const formats = entry.hasFormats ? args.map(formatOf) : NO_FORMATS;
    const usual = this.instance(entry, { aliased: false, stepAtomics, oneDimensional, formats });
    return isAliased(usual.kernel, args)
      ? this.instance(entry, { aliased: true, stepAtomics, oneDimensional, formats })
      : usual;
  }

  private instance({ point, instances }: Entry, variant: Variant): KernelInstance {
    const flags =
      Number(variant.aliased) + 2 * Number(variant.stepAtomics) + 4 * Number(variant.oneDimensional);
    const key = variant.formats.length ? `${flags} ${variant.formats.join(' ')}` : flags;
    let instance = instances.get(key);
    if (instance) return instance;
    const variants = compiled.get(point) ?? new Map<number | string, Proofs>();
    const proofs = variants.get(key) ?? new Proofs(compileKernel(this.linked, point, variant));
    compiled.set(point, variants.set(key, proofs));
    const { kernel } = proofs;
    const { heap } = this.core;
    const workspace = heap.allocate(kernel.workspace.size);
    for (const { offset, bytes } of kernel.workspace.tables) heap.bytes.set(bytes, workspace + offset);
    instance = {
      kernel,
      heap,
      faults: this.faults,
      debug: this.linked.debug,
      enqueues: this.linked.functions.get(point.function)!.enqueues,
      workspace,
      spareViews: [],
      itemTables: this.itemTables,
      core: this.core,
      proofs,
      bindBlock: (block, args) => new Binding(this, this.entries.get(block)!, args),
    };
    instances.set(key, instance);
    return instance;
  }

  /** Puts the arguments and the program's variables where emitted code finds them. */
  viewsFor({ kernel, heap, spareViews }: KernelInstance, args: readonly KernelArgument[]): Views {
    const views = spareViews.pop() ?? new Views(heap, this.memory, kernel);
    for (let i = 0; i < args.length; i++) {
      const arg = args[i];
      const { offset, size, flag, object } = kernel.parameters[i];
      const at = views.block + LAUNCH.size + offset;
      const view = views.own[object?.index ?? 0];
      if (arg.kind === 'value')
        heap.bytes.set(arg.bytes.length > size ? arg.bytes.subarray(0, size) : arg.bytes, at);
      else if (arg.kind === 'queue') heap.words[at >> 2] = arg.handle;
      else if (arg.kind === 'word') heap.words[at >> 2] = arg.bits;
      else if (arg.kind === 'local') view.size = arg.size;
      else if (arg.kind === 'image') views.bindImage(view, extentOf(arg)!, arg.layout);
      else if (arg.kind === 'pointer' && view.space !== 'local') views.bind(view, extentOf(arg));
      if (arg.kind === 'pointer') heap.words[at >> 2] = arg.offset;
      if (flag !== null) heap.words[(views.block + LAUNCH.size + flag) >> 2] = arg.unset ? 1 : 0;
    }
    if (this.statics.size)
      for (const { variable, index } of kernel.objects)
        if (variable) views.bind(views.own[index], this.statics.get(variable)!);
    if (views.locals.length) views.layOutLocalMemory();
    return views;
  }
}

interface Entry {
  point: EntryPoint;
  argumentBytes: number;
  hasFormats: boolean;
  instances: Map<number | string, KernelInstance>;
}

class Binding implements Invocation {
  constructor(
    private readonly program: Program,
    private readonly entry: Entry,
    readonly args: readonly KernelArgument[],
  ) {}

  get kernel(): KernelInfo {
    return this.entry.point.info;
  }

  get argumentBytes(): number {
    return this.entry.argumentBytes;
  }

  launch(range: NDRange & { local: Triple }, options: LaunchOptions): Launch {
    const { program, entry, args } = this;
    const { stepAtomics } = options;
    const oneDimensional = range.global[1] === 1 && range.global[2] === 1;
    const instance = program.instanceFor(entry, args, stepAtomics, oneDimensional);
    return new KernelLaunch(instance, program.viewsFor(instance, args), range, options);
  }
}
