// What buffers and images have in common: flags, host pointers, queries, unmapping and migration.

import { CL, constantName } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import type { ClContext } from '../objects/context.ts';
import { ClMemory, type MemorySettings } from '../objects/memory.ts';
import type { Api, Implementations } from './api.ts';
import {
  checkBits,
  invalidValue,
  readProperties,
  requiredCallback,
  someItems,
  terminated,
} from './checks.ts';
import { Enqueue } from './enqueue.ts';
import { enqueueUnmap } from './mapping.ts';
import { defineQuery } from './query.ts';
import { deviceSpan } from './regions.ts';
import { enqueueMigration, memoryFor } from './transfer.ts';

export const KERNEL_ACCESS = CL.CL_MEM_READ_WRITE | CL.CL_MEM_WRITE_ONLY | CL.CL_MEM_READ_ONLY;
const HOST_ACCESS = CL.CL_MEM_HOST_WRITE_ONLY | CL.CL_MEM_HOST_READ_ONLY | CL.CL_MEM_HOST_NO_ACCESS;
const HOST_DATA = CL.CL_MEM_USE_HOST_PTR | CL.CL_MEM_COPY_HOST_PTR;
const HOST_POINTER = HOST_DATA | CL.CL_MEM_ALLOC_HOST_PTR;
const EXCLUSIVE = [KERNEL_ACCESS, HOST_ACCESS, HOST_DATA, CL.CL_MEM_USE_HOST_PTR | CL.CL_MEM_ALLOC_HOST_PTR];

const lowestFlag = (flags: number): string => constantName('cl_mem_flags', flags & -flags);

export function checkMemoryFlags(flags: number): void {
  checkBits(flags, KERNEL_ACCESS | HOST_ACCESS | HOST_POINTER, 'memory flags');
  for (const group of EXCLUSIVE) {
    const given = flags & group;
    const others = given & (given - 1);
    if (others) throw invalidValue(`${lowestFlag(given)} and ${lowestFlag(others)} exclude each other`);
  }
}

export function checkCreation(
  properties: readonly number[] | null,
  flags: number,
  hostPointer: number,
): void {
  readProperties(properties, [], 'cl_mem_info', 'CL_INVALID_PROPERTY');
  checkMemoryFlags(flags);
  if (flags & HOST_DATA && hostPointer === 0)
    throw new ClError('CL_INVALID_HOST_PTR', `${lowestFlag(flags & HOST_DATA)} needs a host pointer`);
  if (!(flags & HOST_DATA) && hostPointer !== 0) {
    throw new ClError(
      'CL_INVALID_HOST_PTR',
      'a host pointer needs CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR',
    );
  }
}

/** The flags of an object that shares `parent`'s bytes. It may ask for less access, never for more. */
export function inheritFlags(parent: ClMemory, flags: number): number {
  checkMemoryFlags(flags);
  if (flags & HOST_POINTER)
    throw invalidValue(`${lowestFlag(flags & HOST_POINTER)} can only be inherited from ${parent}`);
  const narrowed = (group: number, narrowest: number): number => {
    const [asked, inherited] = [flags & group, parent.flags & group];
    if (asked && asked !== inherited && asked !== narrowest && inherited & ~CL.CL_MEM_READ_WRITE) {
      throw invalidValue(`${lowestFlag(asked)} asks for more than the ${lowestFlag(inherited)} of ${parent}`);
    }
    return asked || inherited;
  };
  return (
    narrowed(KERNEL_ACCESS, 0) |
    narrowed(HOST_ACCESS, CL.CL_MEM_HOST_NO_ACCESS) |
    (parent.flags & HOST_POINTER)
  );
}

export function createMemory(api: Api, context: ClContext, settings: MemorySettings): ClMemory {
  const { handles, hostBacked, runtime } = api;
  const memory = handles.add(new ClMemory(runtime, handles.nextName(settings.kind), context, settings));
  if (settings.hostAddress === undefined) return memory;
  hostBacked.add(memory);
  memory.onDeleted = hostBacked.remove.bind(hostBacked, memory);
  return memory;
}

/** The buffer or image that it was made from. */
const associated = ({ parent }: ClMemory): ClMemory | undefined =>
  parent?.settings.kind === 'svm' ? undefined : parent;

const queryMemory = defineQuery<'cl_mem_info', ClMemory>('cl_mem_info', {
  CL_MEM_TYPE: ({ settings }) => settings.layout?.type ?? CL.CL_MEM_OBJECT_BUFFER,
  CL_MEM_FLAGS: ({ flags }) => flags,
  CL_MEM_SIZE: ({ size }) => size,
  CL_MEM_OFFSET: (memory) => (associated(memory) ? (memory.settings.origin ?? 0) : 0),
  // An image has one only if it was made over the array itself.
  CL_MEM_HOST_PTR: ({ hostAddress, settings }) => (settings.layout ? settings.hostAddress : hostAddress) ?? 0,
  CL_MEM_MAP_COUNT: (memory) => [...memory.mappings.all].filter((open) => open.memory === memory).length,
  CL_MEM_REFERENCE_COUNT: ({ references }) => references,
  CL_MEM_CONTEXT: ({ context }) => context.lend(),
  CL_MEM_ASSOCIATED_MEMOBJECT: (memory) => associated(memory)?.lend() ?? 0,
  CL_MEM_USES_SVM_POINTER: ({ root, settings }) => !settings.layout && root.settings.kind === 'svm',
  CL_MEM_PROPERTIES: ({ settings }) => terminated(settings.properties),
});

export const MEMORY_CALLS = {
  clGetMemObjectInfo: (api, memory, name, capacity) =>
    queryMemory(api.handles.get('cl_mem', memory), name, capacity),
  clSetMemObjectDestructorCallback(api, handle, notify) {
    const memory = api.handles.get('cl_mem', handle);
    const destructor = requiredCallback(notify);
    memory.addDestructor(() => destructor(handle));
  },
  clEnqueueUnmapMemObject(api, queue, memory, address, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    return enqueueUnmap(enqueue, CL.CL_COMMAND_UNMAP_MEM_OBJECT, memoryFor(enqueue, memory), address);
  },
  clEnqueueMigrateMemObjects(api, queue, list, flags, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const objects = someItems(list, 'the list of memory objects').map((handle) => memoryFor(enqueue, handle));
    return enqueueMigration(
      enqueue,
      CL.CL_COMMAND_MIGRATE_MEM_OBJECTS,
      objects.map((memory) => deviceSpan(memory, 0, memory.size)),
      flags,
    );
  },
} satisfies Implementations;
