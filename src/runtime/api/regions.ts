// The bytes at one end of a transfer, and moving bytes between two ends.

import type { Allocation } from '../../machine/machine.ts';
import { byteCount, landing, zipRanges, type Ranges } from '../../trace/ranges.ts';
import type { ByteSpan } from '../details.ts';
import { HostCrash } from '../host.ts';
import { boxEnd, boxRanges, type Box } from '../objects/box.ts';
import type { ClMemory } from '../objects/memory.ts';
import type { Runtime } from '../runtime.ts';
import type { Api } from './api.ts';
import { invalidValue, requiredPointer } from './checks.ts';

/** Offsets in the storage of `memory` or, where that is null, the host's addresses. */
export interface Region {
  memory: ClMemory | null;
  ranges: Ranges;
}

export interface DeviceRegion extends Region {
  memory: ClMemory;
}

function checkBounds(memory: ClMemory, start: number, end: number): void {
  if (!(start >= 0 && start <= end && end <= memory.size)) {
    throw invalidValue(`bytes ${start} to ${end} do not lie within ${memory}, which has ${memory.size}`);
  }
}

export function deviceSpan(memory: ClMemory, offset: number, size: number): DeviceRegion {
  checkBounds(memory, offset, offset + size);
  const start = memory.allocation.origin + offset;
  return { memory, ranges: [start, start + size] };
}

export function deviceBox(memory: ClMemory, box: Box): DeviceRegion {
  checkBounds(memory, box.offset, boxEnd(box));
  return { memory, ranges: boxRanges(box, memory.allocation.origin) };
}

/** No driver can see this mistake. A C program goes on as it would; a script has no memory to overrun. */
function checkHostArray({ runtime }: Api, address: number, size: number): void {
  requiredPointer(address, 'the host pointer');
  const { memory, kind } = runtime.host;
  const extent = memory.extent(address);
  if (size <= extent) return;
  const name = memory.nameOf(address);
  const message = `this call uses ${size} bytes of ${name === undefined ? 'the host array' : `'${name}'`}, which has only ${extent}`;
  runtime.report({
    kind: 'out-of-bounds',
    message,
    fix: 'make the array larger or the size smaller; sizes count bytes, not elements',
  });
  if (kind === 'script') throw new HostCrash(message, undefined, true);
}

export function hostSpan(api: Api, address: number, size: number): Region {
  checkHostArray(api, address, size);
  return { memory: null, ranges: [address, address + size] };
}

export function hostBox(api: Api, address: number, box: Box): Region {
  checkHostArray(api, address, boxEnd(box));
  return { memory: null, ranges: boxRanges(box, address) };
}

export function moveBytes(runtime: Runtime, from: Region, to: Region): void {
  const { machine, host } = runtime;
  const source = from.memory?.allocation.storage;
  const target = to.memory?.allocation.storage;
  zipRanges(from.ranges, to.ranges, (start, destination, size) => {
    if (source && target) return machine.memory.copy(source, start, target, destination, size);
    const bytes = source ? machine.memory.read(source, start, size) : host.memory.read(start, size);
    if (target) machine.memory.write(target, destination, bytes);
    else host.memory.write(destination, bytes);
  });
  if (target && !source) undefine(runtime, target, undefinedTargets(runtime, from, to));
}

/** Where a write puts bytes that the host got undefined and has left alone (OPEN-10). */
function undefinedTargets({ listener }: Runtime, from: Region, to: Region): Ranges {
  const definedness = listener.hostDefinedness();
  const { ranges } = from;
  if (!definedness.isNear(ranges[0], ranges[ranges.length - 1] - ranges[0])) return [];
  return landing(ranges, to.ranges, (start, size) => definedness.within(start, size));
}

function undefine({ machine }: Runtime, storage: Allocation, ranges: Ranges): void {
  for (let i = 0; i < ranges.length; i += 2)
    machine.memory.undefine(storage, ranges[i], ranges[i + 1] - ranges[i]);
}

/** Copies a host region now, and returns what writes that copy to a device region later (OPEN-5). */
export function stageBytes(runtime: Runtime, from: Region, to: DeviceRegion): () => void {
  const { machine, host } = runtime;
  const { storage } = to.memory.allocation;
  const gaps = undefinedTargets(runtime, from, to);
  const copy = new Uint8Array(byteCount(from.ranges));
  const whole = [0, copy.length];
  zipRanges(from.ranges, whole, (start, offset, size) => copy.set(host.memory.read(start, size), offset));
  return () => {
    zipRanges(whole, to.ranges, (offset, destination, size) =>
      machine.memory.write(storage, destination, copy.subarray(offset, offset + size)),
    );
    undefine(runtime, storage, gaps);
  };
}

/** The runtime reads host memory during the call, as the calling thread would. */
export function noteHostRead({ runtime }: Api, { ranges }: Region): void {
  for (let i = 0; i < ranges.length; i += 2) {
    runtime.listener.hostAccess(
      'read',
      ranges[i],
      ranges[i + 1] - ranges[i],
      runtime.calls.site,
      runtime.calls.position,
    );
  }
}

/** For the timeline. */
export function describeBytes({ memory, ranges }: Region): ByteSpan {
  const offset = memory ? ranges[0] - memory.allocation.origin : 0;
  return { size: byteCount(ranges), rows: ranges.length >> 1, offset };
}
