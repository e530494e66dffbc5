// The commands behind every read, write, copy, fill and migration, whatever kind of memory they touch.

import { CL } from '../../spec/constants.ts';
import { byteCount, intersect } from '../../trace/ranges.ts';
import { ClError } from '../cl-error.ts';
import type { Access, Transfer } from '../command.ts';
import type { ClMemory } from '../objects/memory.ts';
import type { Runtime } from '../runtime.ts';
import { checkBits, checkSameContext, invalidValue, required } from './checks.ts';
import type { Enqueue } from './enqueue.ts';
import { describeBytes, moveBytes, stageBytes, type DeviceRegion, type Region } from './regions.ts';

const BARS_HOST_WRITES = CL.CL_MEM_HOST_READ_ONLY | CL.CL_MEM_HOST_NO_ACCESS;
const BARS_HOST_READS = CL.CL_MEM_HOST_WRITE_ONLY | CL.CL_MEM_HOST_NO_ACCESS;

export function access({ memory, ranges }: Region, writes: boolean): Access {
  return { allocation: memory?.allocation ?? null, ranges, writes };
}

/** A buffer or image of the queue's context. */
export function memoryFor({ api, queue }: Enqueue, handle: number, kind?: 'buffer' | 'image'): ClMemory {
  const memory = api.handles.get('cl_mem', handle);
  if (kind && memory.settings.kind !== kind) {
    throw new ClError(
      'CL_INVALID_MEM_OBJECT',
      `${memory} was given where ${kind === 'image' ? 'an image' : 'a buffer'} is needed`,
    );
  }
  checkSameContext(memory, queue);
  return memory;
}

export function checkHostAccess(memory: ClMemory, writes: boolean): void {
  if (!(memory.flags & (writes ? BARS_HOST_WRITES : BARS_HOST_READS))) return;
  const opposite = writes ? 'CL_MEM_HOST_READ_ONLY' : 'CL_MEM_HOST_WRITE_ONLY';
  const flag = memory.flags & CL[opposite] ? opposite : 'CL_MEM_HOST_NO_ACCESS';
  throw new ClError(
    'CL_INVALID_OPERATION',
    `${memory} has ${flag}, so the host may not ${writes ? 'write' : 'read'} it`,
    'BUF-1',
  );
}

function checkHostTransfer(
  { api: { runtime } }: Enqueue,
  memory: ClMemory,
  host: Region,
  writes: boolean,
): void {
  checkHostAccess(memory, writes);
  const { hostAddress, size } = memory;
  if (hostAddress === undefined || memory.mappings.all.size === 0) return;
  if (intersect(host.ranges, [hostAddress, hostAddress + size]).length === 0) return;
  runtime.report({
    kind: 'mapped-access',
    rule: 'HPTR-3',
    message: `${memory} is ${writes ? 'written from' : 'read into'} its own host array while it is mapped`,
    fix: 'unmap it first',
  });
}

/** A read, a write or a copy, by where its two ends lie. */
export function enqueueMove(
  enqueue: Enqueue,
  type: number,
  from: Region,
  to: Region,
  blocking = false,
): number {
  const { runtime } = enqueue.api;
  const source = from.memory;
  const target = to.memory;
  if (source?.root === target?.root) {
    if (intersect(from.ranges, to.ranges).length > 0) {
      const where = source
        ? source === target
          ? ` in ${source}`
          : `: ${source} and ${target} share bytes`
        : '';
      throw new ClError('CL_MEM_COPY_OVERLAP', `the source and the destination overlap${where}`, 'XFER-7');
    }
  } else if (!target) checkHostTransfer(enqueue, source!, to, false);
  else if (!source) checkHostTransfer(enqueue, target, from, true);

  const kind = !source === !target ? 'copy' : source ? 'read' : 'write';
  const work = new Move(runtime, from, to, kind !== 'copy');
  const subject = target ? to : from;
  const uses = source && target ? [source, target] : subject.memory ? [subject.memory] : [];
  return enqueue.run({
    kind,
    type,
    work,
    blocking,
    uses,
    object: subject.memory?.traced,
    detail: describeBytes(subject),
  });
}

class Move implements Transfer {
  readonly kind = 'transfer';
  readonly bytes: number;
  private staged: (() => void) | undefined = undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly from: Region,
    private readonly to: Region,
    readonly crossesBus: boolean,
  ) {
    this.bytes = byteCount(from.ranges);
  }

  /** Made on demand: what a pending command keeps is most of the cost of enqueuing it. */
  get accesses(): readonly Access[] {
    return this.bytes === 0 ? [] : [access(this.from, false), access(this.to, true)];
  }

  get stage(): (() => void) | undefined {
    const { runtime, from, to } = this;
    if (from.memory || !to.memory) return undefined;
    return () => void (this.staged = stageBytes(runtime, from, to as DeviceRegion));
  }

  perform(): void {
    if (this.staged) this.staged();
    else moveBytes(this.runtime, this.from, this.to);
  }
}

export function checkPattern(pattern: Uint8Array | null, offset: number, size: number): Uint8Array {
  const { length } = required(pattern, 'the pattern');
  if (length === 0 || length > 128 || length & (length - 1)) {
    throw invalidValue(`a pattern has 1, 2, 4, 8, 16, 32, 64 or 128 bytes, not ${length}`);
  }
  if (offset % length !== 0 || size % length !== 0) {
    throw invalidValue(
      `the offset (${offset}) and the size (${size}) must be multiples of the pattern's ${length} bytes`,
    );
  }
  return pattern!.slice();
}

export function enqueueFill(
  enqueue: Enqueue,
  type: number,
  region: DeviceRegion,
  pattern: Uint8Array,
): number {
  const { machine } = enqueue.api.runtime;
  const { memory, ranges } = region;
  const bytes = byteCount(ranges);
  const perform = (): void => {
    for (let i = 0; i < ranges.length; i += 2)
      machine.memory.fill(memory.allocation.storage, ranges[i], ranges[i + 1] - ranges[i], pattern);
  };
  const work: Transfer = {
    kind: 'transfer',
    bytes,
    crossesBus: false,
    accesses: bytes === 0 ? [] : [access(region, true)],
    perform,
  };
  return enqueue.run({
    kind: 'fill',
    type,
    work,
    uses: [memory],
    object: memory.traced,
    detail: describeBytes(region),
  });
}

/** Changes no bytes unless it may discard them, but counts as a read: it must be ordered with any writer (SHARE-1). */
export function enqueueMigration(
  enqueue: Enqueue,
  type: number,
  regions: DeviceRegion[],
  flags: number,
): number {
  checkBits(
    flags,
    CL.CL_MIGRATE_MEM_OBJECT_HOST | CL.CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
    'migration flags',
  );
  const { machine } = enqueue.api.runtime;
  const discards = (flags & CL.CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) !== 0;
  const bytes = regions.reduce((sum, { ranges }) => sum + byteCount(ranges), 0);
  const perform = (): void => {
    if (!discards) return;
    for (const {
      memory,
      ranges: [start, end],
    } of regions)
      machine.memory.undefine(memory.allocation.storage, start, end - start);
  };
  return enqueue.run({
    kind: 'migrate',
    type,
    work: {
      kind: 'transfer',
      bytes: discards ? 0 : bytes,
      crossesBus: true,
      accesses: regions.map((region) => access(region, discards)),
      perform,
    },
    uses: regions.map(({ memory }) => memory),
    object: regions[0].memory.traced,
    detail: { size: bytes, rows: 1, offset: 0 },
  });
}
