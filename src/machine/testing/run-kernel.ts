// Runs one kernel on a machine of its own, with no runtime round it.

import { kernelFinding } from '../../analysis/kernel-findings.ts';
import type { LinkedProgram } from '../../compiler/program.ts';
import { build } from '../../compiler/testing/build.ts';
import { createMachine } from '../create.ts';
import type { KernelFault } from '../fault.ts';
import type {
  Allocation,
  DeviceMemory,
  DeviceServices,
  ImageLayout,
  KernelAccess,
  KernelArgument,
  LaunchOptions,
  Sampler,
  Triple,
  WorkGroup,
} from '../machine.ts';

interface MemoryArgument {
  data: ArrayBufferView;
  access?: KernelAccess;
  /** The offset and size of a part that starts undefined. */
  hole?: [number, number];
  layout?: ImageLayout;
}

export type Argument =
  /** For a pointer, a buffer that is read back into the array. Otherwise the value's bytes. */
  | ArrayBufferView
  /** A scalar; the size of a `local` argument; or the size of a buffer that starts undefined. */
  | number
  | bigint
  | null
  | MemoryArgument
  | { sampler: Sampler };

export interface Options {
  /** The first kernel, unless named. */
  kernel?: string;
  build?: string;
  global?: number | number[];
  /** One group, unless given. */
  local?: number | number[];
  offset?: number[];
  itemOrder?: LaunchOptions['itemOrder'];
  groupOrder?: 'forward' | 'backward';
  /** How many groups take turns. */
  resident?: number;
  slice?: number;
  /** The launch is abandoned after this many groups. */
  mostGroups?: number;
  /** Called after each round of slices, with the buffers that were given data. */
  between?: (memory: DeviceMemory, allocations: Allocation[], started: number) => void;
  subGroupSize?: number;
  /** Steps atomics: picks one of so many parked work-items. */
  choose?: (count: number) => number;
  services?: Partial<DeviceServices>;
}

const ARRAYS = {
  char: Int8Array,
  uchar: Uint8Array,
  short: Int16Array,
  ushort: Uint16Array,
  half: Uint16Array,
  int: Int32Array,
  uint: Uint32Array,
  long: BigInt64Array,
  ulong: BigUint64Array,
  float: Float32Array,
  double: Float64Array,
};

const bytesOf = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
function triple(sizes: number | number[], unused: number): Triple {
  const [x = unused, y = unused, z = unused] = [sizes].flat();
  return [x, y, z];
}

export function runKernel(source: string | LinkedProgram, args: Argument[] = [], options: Options = {}) {
  const { global = 1, local = global, resident = 1, slice = 100_000, choose } = options;
  const program = typeof source === 'string' ? build(source, options.build ?? '-cl-std=CL2.0') : source;
  const kernel = program.kernels.find(({ name }) => name === (options.kernel ?? name))!;
  const faults: KernelFault[] = [];
  const machine = createMachine({ fault: (fault) => faults.push(fault) });
  const { memory } = machine;
  const buffers = new Map();

  const bound = kernel.parameters.map((parameter, i): KernelArgument => {
    const arg = args[i];
    if (parameter.kind === 'queue') return { kind: 'queue', handle: Number(arg) };
    if (parameter.kind === 'sampler') return { kind: 'sampler', ...(arg as { sampler: Sampler }) };
    if (parameter.kind === 'value') {
      if (ArrayBuffer.isView(arg)) return { kind: 'value', bytes: bytesOf(arg) };
      const scalar = parameter.scalar!;
      const value = scalar.endsWith('long') ? BigInt(arg as number) : arg;
      return { kind: 'value', bytes: bytesOf(ARRAYS[scalar].of(value as never)) };
    }
    if (parameter.kind === 'pointer' && parameter.addressSpace === 'local')
      return { kind: 'local', size: Number(arg) };
    if (arg === null) return { kind: 'pointer', allocation: null, offset: 0 };
    if (typeof arg === 'number')
      return { kind: 'pointer', allocation: memory.allocate(parameter, arg, 'read-write'), offset: 0 };
    const {
      data,
      access = 'read-write',
      hole,
      layout,
    } = (ArrayBuffer.isView(arg) ? { data: arg } : arg) as MemoryArgument;
    if (!buffers.has(data)) buffers.set(data, memory.allocate(parameter, data.byteLength, access));
    const allocation = buffers.get(data);
    memory.write(allocation, 0, bytesOf(data));
    if (hole) memory.undefine(allocation, ...hole);
    return layout ? { kind: 'image', allocation, layout } : { kind: 'pointer', allocation, offset: 0 };
  });

  let printed = '';
  const range = {
    dimensions: [global].flat().length,
    offset: triple(options.offset ?? 0, 0),
    global: triple(global, 1),
    local: triple(local, 1),
  };
  const started = performance.now();
  const launch = machine
    .load(program)
    .bind(kernel, bound)
    .launch(range, {
      command: 0,
      subGroupSize: options.subGroupSize ?? 4,
      maxGroupSize: 256,
      itemOrder: options.itemOrder ?? 'forward',
      stepAtomics: choose !== undefined,
      services: { print: (text) => (printed += text), barrier() {}, ...options.services } as DeviceServices,
    });

  const count = range.global.reduce((groups, size, d) => groups * Math.ceil(size / range.local[d]), 1);
  let running: WorkGroup[] = [];
  let next = 0;
  let hung = false;
  let operations = 0;
  const most = Math.min(count, options.mostGroups ?? count);
  while (!hung && (next < most || running.length)) {
    for (; next < most && running.length < resident; next++) {
      running.push(launch.startGroup(options.groupOrder === 'backward' ? count - 1 - next : next));
    }
    const states = running.map((group) => group.run(slice));
    for (const group of running) operations += group.operations;
    options.between?.(memory, [...buffers.values()], next);
    hung = states.every((state) => state === 'spinning');
    const settled = states.every((state) => state === 'parked' || state === 'spinning');
    running = running.filter((_, i) => states[i] !== 'done');
    const parked = settled
      ? running.flatMap((group) =>
          group.parked.map(
            ({ item }) =>
              () =>
                group.release(item),
          ),
        )
      : [];
    if (parked.length) parked[choose!(parked.length)]();
  }
  const report = launch.finish();
  const milliseconds = performance.now() - started;
  for (const [data, allocation] of buffers) bytesOf(data).set(memory.read(allocation, 0, allocation.size));
  const holes = [...buffers.values()].map((each) => memory.undefinedRanges(each, 0, each.size));
  machine.dispose();

  const findings = faults.map(kernelFinding);
  /** As `work-item-race 4 3`: the kind and the lines. */
  const errors = findings.map(({ kind, locations }) =>
    [kind, ...locations.map(({ line }) => line)].join(' '),
  );
  return { printed, hung, faults, findings, errors, holes, operations, milliseconds, ...report };
}
