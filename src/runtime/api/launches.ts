// Enqueuing a kernel: its range, and its arguments as they are at this moment (ARG-1).

import type { KernelInfo } from '../../compiler/program.ts';
import type { KernelArgument, NDRange, Triple } from '../../machine/machine.ts';
import type { Numbers } from '../../spec/api/parameters.ts';
import { CL } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import type { DeviceQueueLookup } from '../command.ts';
import { isSameRange, volume } from '../device/ndrange.ts';
import { ClQueue, type ClDevice } from '../objects/context.ts';
import { GivenStorage } from '../objects/given-storage.ts';
import { UseAfterRelease } from '../objects/handles.ts';
import type { Binding, ClKernel } from '../objects/program.ts';
import type { Api, Implementations } from './api.ts';
import { describeParameter } from './arguments.ts';
import { checkSameContext } from './checks.ts';
import { Enqueue } from './enqueue.ts';
import { checkImageAccess, checkResources } from './resources.ts';

const MAX_SIZE_T = 2 ** 32 - 1;
const ORIGIN: Triple = [0, 0, 0];
const NO_WORK: Triple = [0, 1, 1];

function bind(api: Api, kernel: ClKernel, device: ClDevice): Binding {
  const info = kernel.infoFor(device);
  if (!info)
    throw new ClError('CL_INVALID_PROGRAM_EXECUTABLE', `${kernel.program} has not been built for ${device}`);
  const gathered: Binding['objects'][number][] = kernel.indirect.slice();
  const values = new Array<KernelArgument>(kernel.args.length);
  kernel.args.forEach((argument, index) => {
    if (!argument)
      throw new ClError(
        'CL_INVALID_KERNEL_ARGS',
        `${describeParameter(kernel, index)} has not been set`,
        'ARG-2',
      );
    if (argument.object) gathered.push(argument.object);
    values[index] = argument.value;
  });
  // A copy has no room to spare, and each pending launch keeps one.
  const objects = gathered.slice();
  checkAlive(kernel, objects);
  checkResources(kernel, info, device);
  checkImageAccess(api.runtime, kernel, info);
  const given = new GivenStorage(objects);
  return { device, info, loaded: kernel.program.load(device), objects, given, values, invocation: undefined };
}

function checkAlive(kernel: ClKernel, objects: Binding['objects']): void {
  for (let i = 0; i < objects.length; i++)
    if (objects[i].references === 0) throw released(kernel, objects[i]);
}

function released(kernel: ClKernel, object: Binding['objects'][number]): ClError {
  const index = kernel.args.findIndex((argument) => argument?.object === object);
  const role = index < 0 ? `which ${kernel} may reach` : describeParameter(kernel, index);
  return new UseAfterRelease('CL_INVALID_KERNEL_ARGS', object, `, ${role},`);
}

function triple(sizes: readonly number[], dimensions: number, unused: number): Triple {
  return [sizes[0], dimensions > 1 ? sizes[1] : unused, dimensions > 2 ? sizes[2] : unused];
}

const fitsSizeT = (size: number): boolean => size >= 0 && size <= MAX_SIZE_T;

function checkRange(
  info: KernelInfo,
  device: ClDevice,
  dimensions: number,
  givenOffset: Numbers,
  givenGlobal: Numbers,
  givenLocal: Numbers,
): NDRange {
  if (!(dimensions >= 1 && dimensions <= 3))
    throw new ClError('CL_INVALID_WORK_DIMENSION', `a range has 1, 2 or 3 dimensions, not ${dimensions}`);
  if (
    (givenOffset && givenOffset.length !== dimensions) ||
    (givenLocal && givenLocal.length !== dimensions)
  ) {
    throw new ClError(
      'CL_INVALID_WORK_DIMENSION',
      `the offset and the local size need as many dimensions as the global size, which has ${dimensions}`,
    );
  }
  const global = givenGlobal ? triple(givenGlobal, dimensions, 1) : NO_WORK;
  const offset = givenOffset ? triple(givenOffset, dimensions, 0) : ORIGIN;
  if (!(fitsSizeT(global[0]) && fitsSizeT(global[1]) && fitsSizeT(global[2])))
    throw new ClError(
      'CL_INVALID_GLOBAL_WORK_SIZE',
      `the global size ${givenGlobal!.join(' × ')} does not fit a 32-bit size_t`,
    );
  if (givenOffset && !offset.every((start, axis) => start >= 0 && fitsSizeT(start + global[axis]))) {
    throw new ClError(
      'CL_INVALID_GLOBAL_OFFSET',
      `the offset (${givenOffset.join(', ')}) takes the range past a 32-bit size_t`,
    );
  }
  const local = givenLocal ? triple(givenLocal, dimensions, 1) : (info.requiredGroupSize ?? null);
  const range = { dimensions, offset, global, local };
  if (volume(global) === 0) range.local = null;
  else if (local) checkGroupSize(info, device, range, local);
  return range;
}

const show = (size: Triple, dimensions: number): string => size.slice(0, dimensions).join(' × ');

function checkGroupSize(
  { name, requiredGroupSize, uniformGroups }: KernelInfo,
  device: ClDevice,
  { dimensions, global }: NDRange,
  local: Triple,
): void {
  const { maxGroupSize } = device.model;
  if (!(Math.min(local[0], local[1], local[2]) > 0 && volume(local) <= maxGroupSize)) {
    throw new ClError(
      'CL_INVALID_WORK_GROUP_SIZE',
      `a work-group of ${device} has from 1 to ${maxGroupSize} work-items, not ${show(local, dimensions)}`,
    );
  }
  if (requiredGroupSize?.some((size, axis) => size !== local[axis])) {
    throw new ClError(
      'CL_INVALID_WORK_GROUP_SIZE',
      `'${name}' requires work-groups of ${requiredGroupSize.join(' × ')}, not ${show(local, dimensions)}`,
    );
  }
  if (uniformGroups && (global[0] % local[0] || global[1] % local[1] || global[2] % local[2])) {
    throw new ClError(
      'CL_INVALID_WORK_GROUP_SIZE',
      `the global size ${show(global, dimensions)} is not a multiple of the work-group size ${show(local, dimensions)}, and '${name}' was built for uniform groups`,
    );
  }
}

/** The default queue is the one at the enqueue, so that no schedule can change it. */
class LaunchQueues implements DeviceQueueLookup {
  constructor(
    private readonly api: Api,
    private readonly host: ClQueue,
    private readonly defaultQueue: ClQueue | undefined,
  ) {}

  defaultHandle(): number {
    return this.defaultQueue?.handle ?? 0;
  }

  resolve(handle: number): ClQueue['queue'] | undefined {
    const queue = this.api.handles.objects[handle];
    const usable = queue instanceof ClQueue && queue.onDevice && !queue.deleted;
    return usable && queue.context === this.host.context && queue.device === this.host.device
      ? queue.queue
      : undefined;
  }
}

function launch(
  enqueue: Enqueue,
  type: number,
  handle: number,
  dimensions: number,
  offset: Numbers,
  global: Numbers,
  local: Numbers,
): number {
  const { api, queue } = enqueue;
  const { device, context } = queue;
  const kernel = api.handles.get('cl_kernel', handle);
  checkSameContext(kernel, queue);
  if (kernel.binding?.device === device) checkAlive(kernel, kernel.binding.objects);
  else kernel.binding = bind(api, kernel, device);
  const { info, loaded, objects, given, values } = kernel.binding;
  const invocation = (kernel.binding.invocation ??= loaded.bind(info, values));
  const checked = checkRange(info, device, dimensions, offset, global, local);
  const range = kernel.range && isSameRange(kernel.range, checked) ? kernel.range : (kernel.range = checked);
  api.runtime.useKernel(kernel.traced, false);
  const defaultQueue = context.defaultQueues.get(device);
  const work = {
    kind: 'kernel',
    invocation,
    range,
    given,
    deviceQueues: new LaunchQueues(api, queue, defaultQueue),
  } as const;
  return enqueue.run({
    kind: 'kernel',
    type,
    work,
    uses: defaultQueue ? [defaultQueue, ...objects] : objects,
  });
}

export const LAUNCH_CALLS = {
  clEnqueueNDRangeKernel: (api, queue, kernel, dimensions, offset, global, local, waitList, wantsEvent) =>
    launch(
      new Enqueue(api, queue, waitList, wantsEvent),
      CL.CL_COMMAND_NDRANGE_KERNEL,
      kernel,
      dimensions,
      offset,
      global,
      local,
    ),
  clEnqueueTask: (api, queue, kernel, waitList, wantsEvent) =>
    launch(new Enqueue(api, queue, waitList, wantsEvent), CL.CL_COMMAND_TASK, kernel, 1, null, [1], [1]),
} satisfies Implementations;
