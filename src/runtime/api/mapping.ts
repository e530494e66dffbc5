// A mapping is a copy: filled when the map runs, and written back when the unmap runs (OPEN-6).

import { UNDEFINED_BYTE } from '../../compiler/layout.ts';
import type { Mapping as MapResult } from '../../spec/api/parameters.ts';
import { CL } from '../../spec/constants.ts';
import { byteCount } from '../../trace/ranges.ts';
import { ClError } from '../cl-error.ts';
import type { Transfer } from '../command.ts';
import type { Mapping } from '../listener.ts';
import type { ClMemory } from '../objects/memory.ts';
import type { OpenMapping } from '../objects/open-mappings.ts';
import { checkBits, invalidValue } from './checks.ts';
import type { Enqueue } from './enqueue.ts';
import { describeBytes, moveBytes, type DeviceRegion, type Region } from './regions.ts';
import { access, checkHostAccess } from './transfer.ts';

/** Unused bytes on each side of a mapping, which show an overrun. */
const GUARD_BYTES = { least: 128, most: 256 * 1024 } as const;

interface MapMode {
  reads: boolean;
  writes: boolean;
  invalidates: boolean;
}

function mapMode(flags: number): MapMode {
  const readWrite = CL.CL_MAP_READ | CL.CL_MAP_WRITE;
  checkBits(flags, readWrite | CL.CL_MAP_WRITE_INVALIDATE_REGION, 'map flags');
  const invalidates = (flags & CL.CL_MAP_WRITE_INVALIDATE_REGION) !== 0;
  if (invalidates && flags & readWrite) {
    throw invalidValue(
      'CL_MAP_WRITE_INVALIDATE_REGION cannot be combined with CL_MAP_READ or CL_MAP_WRITE',
      'MAP-3',
    );
  }
  // Drivers take no flags to mean both.
  return {
    reads: flags === 0 || (flags & CL.CL_MAP_READ) !== 0,
    writes: flags !== CL.CL_MAP_READ,
    invalidates,
  };
}

function checkOverlap({ memory, ranges }: DeviceRegion, writes: boolean): void {
  const other = memory.mappings.inTheWayOf(ranges, writes);
  if (!other) return;
  const purpose = other.mapping.writes ? 'writing' : 'reading';
  throw new ClError(
    'CL_INVALID_OPERATION',
    `some of these bytes are still mapped for ${purpose} through ${other.memory}, and a write mapping may overlap no other`,
    'MAP-6',
  );
}

/** Wide enough for an index into the whole object, while few mappings are open. A script's arrays need none. */
function guardFor(memory: ClMemory, size: number): number {
  const { least, most } = GUARD_BYTES;
  const wanted = Math.min(memory.size - size, most / (1 + memory.mappings.all.size));
  return least * (1 + Math.ceil(wanted / least));
}

export function enqueueMap(
  enqueue: Enqueue,
  type: number,
  region: DeviceRegion,
  flags: number,
  blocking: boolean,
): MapResult {
  const { runtime, quarantine } = enqueue.api;
  const { memory, ranges } = region;
  const { reads, writes, invalidates } = mapMode(flags);
  const size = ranges.at(-1)! - ranges[0];
  if (size === 0) throw invalidValue('the size is 0');
  if (reads) checkHostAccess(memory, false);
  if (writes) checkHostAccess(memory, true);
  checkOverlap(region, writes);

  const offset = ranges[0] - memory.allocation.origin;
  const inPlace = memory.hostAddress !== undefined;
  const guardBytes = inPlace || runtime.host.kind === 'script' ? 0 : guardFor(memory, size);
  quarantine.trim();
  const address =
    memory.hostAddress === undefined
      ? runtime.host.memory.allocate(size + 2 * guardBytes) + guardBytes
      : memory.hostAddress + offset;
  const shift = address - ranges[0];
  const host: Region = { memory: null, ranges: ranges.map((bound) => bound + shift) };

  let mapping: Mapping | undefined = undefined;
  let unsettled = 2;
  const settle = (): void => {
    if (--unsettled > 0 || inPlace) return;
    quarantine.add(size + 2 * guardBytes, () => {
      if (mapping) runtime.listener.mappingRecycled(mapping);
      runtime.host.memory.free(address - guardBytes);
    });
  };

  const accesses = invalidates ? [] : [access(region, false)];
  const stored = inPlace && !writes ? memory.mappings.notYetShown(ranges, host.ranges) : host.ranges;
  if (stored.length > 0) accesses.push(access({ memory: null, ranges: stored }, true));
  const perform = (): void => {
    if (!invalidates) return moveBytes(runtime, region, host);
    for (let i = 0; i < stored.length; i += 2)
      runtime.host.memory.write(stored[i], new Uint8Array(stored[i + 1] - stored[i]).fill(UNDEFINED_BYTE));
  };
  const work: Transfer = {
    kind: 'transfer',
    bytes: invalidates ? 0 : byteCount(ranges),
    crossesBus: true,
    accesses,
    perform,
  };
  const map = enqueue.command({
    kind: 'map',
    type,
    work,
    blocking,
    uses: [memory],
    done: settle,
    object: memory.traced,
    detail: describeBytes(region),
  });

  mapping = { allocation: memory.allocation, offset, size, address, guardBytes, writes, map };
  const writeBack = (): void => moveBytes(runtime, host, region);
  memory.mappings.add({ memory, mapping, range: ranges, hostRanges: host.ranges, writeBack, settle });
  runtime.listener.mapped(mapping);
  return { address, size, event: enqueue.event(map, type), image_row_pitch: 0, image_slice_pitch: 0 };
}

export function enqueueUnmap(enqueue: Enqueue, type: number, memory: ClMemory, address: number): number {
  const open = findMapping(memory, address);
  const { mapping, writeBack, settle } = open;
  const region = { memory, ranges: open.range };
  const work: Transfer = mapping.writes
    ? {
        kind: 'transfer',
        bytes: byteCount(region.ranges),
        crossesBus: true,
        accesses: [access({ memory: null, ranges: open.hostRanges }, false), access(region, true)],
        perform: writeBack,
      }
    : { kind: 'transfer', bytes: 0, crossesBus: false, accesses: [], perform() {} };
  memory.mappings.delete(open);
  const unmap = enqueue.command({
    kind: 'unmap',
    type,
    work,
    uses: [memory],
    done: settle,
    object: memory.traced,
    detail: describeBytes(region),
  });
  enqueue.api.runtime.listener.unmapped(mapping, unmap);
  return enqueue.event(unmap, type);
}

function findMapping(memory: ClMemory, address: number): OpenMapping {
  const found = memory.mappings.at(memory, address);
  if (found) return found;
  const isMapped = [...memory.mappings.all].some((open) => open.memory === memory);
  throw invalidValue(
    isMapped ? `this is not the pointer that a map of ${memory} returned` : `${memory} is not mapped`,
    'MAP-6',
  );
}
