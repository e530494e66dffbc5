// Coarse-grained shared virtual memory: one address, with a copy on the host and one on the device (OPEN-7).

import { CL, type ErrorName } from '../../spec/constants.ts';
import { ClError } from '../cl-error.ts';
import type { Transfer } from '../command.ts';
import type { ClContext } from '../objects/context.ts';
import { UseAfterRelease } from '../objects/handles.ts';
import { ClMemory } from '../objects/memory.ts';
import type { Api, Implementations } from './api.ts';
import {
  checkBits,
  checkSameContext,
  invalidValue,
  items,
  lendingTo,
  requiredPointer,
  someItems,
  unsupported,
} from './checks.ts';
import { BASE_ALIGNMENT_BYTES, MAX_ALLOCATION_BYTES } from './device-info.ts';
import { Enqueue } from './enqueue.ts';
import { enqueueMap, enqueueUnmap } from './mapping.ts';
import { checkMemoryFlags, KERNEL_ACCESS } from './memory.ts';
import { deviceSpan, hostSpan, type DeviceRegion, type Region } from './regions.ts';
import { access, checkPattern, enqueueFill, enqueueMigration, enqueueMove } from './transfer.ts';

/** The allocation that holds an address, if any. Throws if it has been freed. */
export function findSvm(
  { svm, runtime }: Api,
  address: number,
  error: ErrorName = 'CL_INVALID_VALUE',
): ClMemory | undefined {
  const memory = svm.find(address);
  if (!memory) return undefined;
  // SVM has no handle for the host to label.
  const name = runtime.host.memory.nameOf(memory.hostAddress!);
  if (name !== undefined && name !== memory.name) memory.rename(name);
  if (memory.references === 0) throw new UseAfterRelease(error, memory);
  return memory;
}

export function svmAt(api: Api, address: number, error: ErrorName = 'CL_INVALID_VALUE'): ClMemory {
  requiredPointer(address, 'the SVM pointer');
  const memory = findSvm(api, address, error);
  if (memory) return memory;
  throw new ClError(
    error,
    'the pointer does not come from clSVMAlloc, and Syncpoint does not support fine-grained system SVM',
  );
}

function svmSpan({ api, queue }: Enqueue, address: number, size: number): DeviceRegion {
  const memory = svmAt(api, address);
  checkSameContext(memory, queue);
  return deviceSpan(memory, address - memory.hostAddress!, size);
}

function wholeAllocation(api: Api, address: number, context: ClContext): ClMemory {
  const memory = svmAt(api, address);
  if (memory.context !== context)
    throw new ClError('CL_INVALID_CONTEXT', `${memory} belongs to ${memory.context}, not to ${context}`);
  if (memory.hostAddress !== address)
    throw invalidValue(`the pointer lies inside ${memory}, not at its start`, 'SVM-4');
  return memory;
}

/** Only at clSVMFree: a buffer may be released between clEnqueueSVMFree and the time that it runs. */
function checkNoBufferOver(api: Api, memory: ClMemory): void {
  const buffer = memory.buffers?.find(({ references }) => references > 0);
  if (buffer) {
    api.runtime.report({
      kind: 'use-after-release',
      rule: 'SVM-4',
      message: `${memory} is freed while ${buffer}, which was made over it, is not released`,
      fix: 'call clReleaseMemObject first',
      locations: [api.runtime.location, buffer.createdAt],
    });
  }
}

export const SVM_CALLS = {
  clSVMAlloc(api, handle, flags, size, alignment) {
    const { handles, runtime, svm, quarantine } = api;
    const context = handles.get('cl_context', handle);
    if (flags & (CL.CL_MEM_SVM_FINE_GRAIN_BUFFER | CL.CL_MEM_SVM_ATOMICS))
      throw unsupported('fine-grained SVM');
    checkBits(flags, KERNEL_ACCESS, 'SVM flags');
    checkMemoryFlags(flags);
    if (!(size > 0 && size <= MAX_ALLOCATION_BYTES))
      throw invalidValue(`an allocation has from 1 to ${MAX_ALLOCATION_BYTES} bytes, not ${size}`);
    if (alignment & (alignment - 1) || alignment > BASE_ALIGNMENT_BYTES) {
      throw invalidValue(
        `the alignment must be 0 or a power of two up to ${BASE_ALIGNMENT_BYTES}, not ${alignment}`,
      );
    }
    quarantine.trim();
    const hostAddress = runtime.host.memory.allocate(size);
    const memory = handles.add(
      new ClMemory(runtime, handles.nextName('SVM allocation'), context, {
        kind: 'svm',
        flags,
        size,
        hostAddress,
      }),
    );
    svm.add(memory);
    const retire = (): void =>
      quarantine.add(size, () => {
        runtime.listener.svmRecycled(memory.allocation);
        svm.remove(memory);
        runtime.host.memory.free(hostAddress);
      });
    memory.onDeleted = retire;
    return { address: hostAddress, size };
  },
  // Pending commands keep the bytes, so that the run can go on while the listener judges them (SVM-4).
  clSVMFree(api, handle, address) {
    const context = api.handles.get('cl_context', handle);
    if (address === 0) return;
    const memory = wholeAllocation(api, address, context);
    api.runtime.listener.memoryDeleted(memory.allocation, false);
    checkNoBufferOver(api, memory);
    memory.release();
  },
  clEnqueueSVMFree(api, queue, list, notify, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const { runtime } = api;
    const addresses = [...items(list, 'the list of pointers')];
    const callback = typeof notify === 'function' ? notify : undefined;
    const freed = callback
      ? []
      : addresses
          .filter((address) => address !== 0)
          .map((address) => wholeAllocation(api, address, enqueue.queue.context));
    if (new Set(freed).size < freed.length)
      throw invalidValue('the list names one allocation twice', 'SVM-4');
    const accesses = freed.map((memory) => access(deviceSpan(memory, 0, memory.size), true));
    const perform = (): void =>
      freed.forEach(({ allocation }) => runtime.listener.memoryDeleted(allocation, true));
    const work: Transfer = { kind: 'transfer', bytes: 0, crossesBus: false, accesses, perform };
    const type = CL.CL_COMMAND_SVM_FREE;
    const notifyFree =
      callback &&
      lendingTo(enqueue.queue, (handle, status: number) => status < 0 || callback(handle, addresses));
    const command = enqueue.command({ kind: 'free', type, work, uses: freed, object: freed[0]?.traced });
    for (const memory of freed) memory.release();
    return enqueue.event(notifyFree ? runtime.extendByCallback(command, notifyFree) : command, type);
  },
  clEnqueueSVMMemcpy(api, queue, blocking, target, source, size, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const end = (address: number): Region =>
      findSvm(api, address) ? svmSpan(enqueue, address, size) : hostSpan(api, address, size);
    return enqueueMove(enqueue, CL.CL_COMMAND_SVM_MEMCPY, end(source), end(target), blocking);
  },
  clEnqueueSVMMemFill(api, queue, address, pattern, size, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const region = svmSpan(enqueue, address, size);
    return enqueueFill(
      enqueue,
      CL.CL_COMMAND_SVM_MEMFILL,
      region,
      checkPattern(pattern, region.ranges[0], size),
    );
  },
  clEnqueueSVMMap(api, queue, blocking, flags, address, size, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    return enqueueMap(enqueue, CL.CL_COMMAND_SVM_MAP, svmSpan(enqueue, address, size), flags, blocking).event;
  },
  clEnqueueSVMUnmap(api, queue, address, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    return enqueueUnmap(enqueue, CL.CL_COMMAND_SVM_UNMAP, svmSpan(enqueue, address, 0).memory, address);
  },
  clEnqueueSVMMigrateMem(api, queue, list, sizes, flags, waitList, wantsEvent) {
    const enqueue = new Enqueue(api, queue, waitList, wantsEvent);
    const regions = someItems(list, 'the list of pointers').map((address, index) => {
      const region = svmSpan(enqueue, address, sizes?.[index] ?? 0);
      return sizes?.[index] ? region : deviceSpan(region.memory, 0, region.memory.size);
    });
    return enqueueMigration(enqueue, CL.CL_COMMAND_SVM_MIGRATE_MEM, regions, flags);
  },
} satisfies Implementations;
