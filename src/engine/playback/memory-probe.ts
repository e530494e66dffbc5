// Listens to a replay, and logs who writes which bytes on both sides. Like the analysis, it never steers.

import type { Use } from '../../analysis/uses.ts';
import type { KernelFault } from '../../machine/fault.ts';
import type { Allocation } from '../../machine/machine.ts';
import type { Command, KernelWork, Transfer } from '../../runtime/command.ts';
import type { Host, HostAccessKind } from '../../runtime/host.ts';
import type { Listener, Mapping, MemoryObject } from '../../runtime/listener.ts';
import type { Simulation } from '../../runtime/simulation.ts';
import type { Location } from '../../trace/location.ts';
import type { MemoryLog, Pairing, WriteSource } from '../../trace/playback/memory-log.ts';
import { intersect, landing, normalize, shift, subtract, union, type Ranges } from '../../trace/ranges.ts';
import { imageFormat, parameterFormat } from './formats.ts';
import { HostArrays, offsetsIn, type HostArray } from './host-arrays.ts';
import type { LogBuilder, Tracked, Writer } from './log-builder.ts';

const MAX_PAIRINGS = 10_000;

interface Storage extends Tracked {
  allocation: Allocation;
  hostAddress: number | undefined;
}

export class MemoryProbe implements Partial<Listener> {
  private readonly arrays: HostArrays;
  private readonly storages = new Map<Allocation, Storage>();
  /** With the sub-buffers. */
  private readonly allocations: Allocation[] = [];
  private readonly pairings = new Map<string, Pairing>();
  /** Written since the last write was logged, by the kernel's line or else under null. */
  private readonly written = new Map<Storage, Map<Location | null, number[]>>();
  /** By running launch: what it has been seen to write. */
  private readonly reported = new Map<Command, Map<Storage, Ranges>>();
  private readonly unmapping = new Map<Command, number>();
  private readonly racing = new Map<Tracked, number[]>();
  /** While a call creates an object: the host's bytes that it copies, and then the object. */
  private creation: { addresses: number[]; storage?: Storage; writer?: Writer } | undefined;

  constructor(
    private readonly simulation: Simulation,
    host: Host,
    private readonly builder: LogBuilder,
  ) {
    this.arrays = new HostArrays(host.memory, builder);
  }

  /** The host's own code has run, up to the named call if any. */
  hostRan(call?: string): void {
    this.commit(this.writer('creation'));
    this.arrays.look(this.writer('host'), call === 'exit');
    this.creation = call?.startsWith('clCreate') ? { addresses: [] } : undefined;
  }

  hostAccess(_kind: HostAccessKind, address: number, size: number): void {
    if (this.creation && !this.creation.storage) this.creation.addresses.push(address, address + size);
  }

  memoryCreated({ kind, allocation, hostAddress, layout }: MemoryObject): void {
    const { memory, trace } = this.simulation;
    const { creation } = this;
    this.creation = undefined;
    this.allocations.push(allocation);
    if (allocation.storage !== allocation) return;
    const { size } = allocation;
    const tracked = this.builder.track(
      { kind, name: '', size, format: layout && imageFormat(layout) },
      {
        read: () => memory.read(allocation, 0, size),
        undefinedIn: (start, end) => memory.undefinedRanges(allocation, start, end - start),
      },
    );
    if (!tracked) return;
    const storage = Object.assign(tracked, { allocation, hostAddress });
    this.storages.set(allocation, storage);
    memory.observeWrites(allocation, (start, end, location) => this.noteWrite(storage, start, end, location));
    // At the call's start, so that the object is there at that call's step.
    const writer = { ...this.writer('creation'), time: trace.calls.columns.start[trace.calls.length - 1] };
    const addresses = hostAddress === undefined ? creation?.addresses : [hostAddress, hostAddress + size];
    if (addresses?.length)
      this.pair(this.arrays.at(addresses, writer), addresses, storage, [0, size], writer.time);
    this.builder.log(writer, storage, [0, size]);
    this.creation = { addresses: [], storage, writer };
  }

  memoryDeleted(allocation: Allocation): void {
    const storage = this.storages.get(allocation);
    if (storage) this.builder.retire(storage, this.simulation.clock.now);
  }

  transferEnqueued(command: Command, { accesses }: Transfer): void {
    const writer = this.writer('creation');
    const onDevice = accesses.find(({ allocation }) => allocation);
    const storage = onDevice && this.storages.get(onDevice.allocation!.storage);
    for (const { allocation, ranges } of accesses) {
      if (allocation) continue;
      if (command.kind === 'map' && storage?.hostAddress === undefined) {
        const { strings, objects, commands } = this.simulation.trace;
        const name = strings[objects.columns.name[commands.columns.object[command.row]]];
        this.arrays.addMapping(`mapping of ${name}`, ranges, writer);
      }
      const array = this.arrays.at(ranges, writer);
      if (storage) this.pair(array, ranges, storage, onDevice.ranges, writer.time);
    }
  }

  /** A map that discards the old contents names no bytes of the device until now. */
  mapped({ allocation, offset, size, address }: Mapping): void {
    const storage = this.storages.get(allocation.storage);
    const [addresses, start] = [[address, address + size], allocation.origin + offset];
    const writer = this.writer('creation');
    if (storage)
      this.pair(this.arrays.at(addresses, writer), addresses, storage, [start, start + size], writer.time);
  }

  unmapped({ address }: Mapping, unmap: Command): void {
    if (unmap.worked) this.arrays.unmapped(address, this.simulation.clock.now);
    else this.unmapping.set(unmap, address);
  }

  transferRan(command: Command, { accesses }: Transfer): void {
    const writer = { ...this.writer('transfer'), command: command.row };
    const source = accesses.find(({ allocation, writes }) => allocation && !writes);
    for (const { allocation, ranges, writes } of accesses) {
      const array = allocation ? undefined : this.arrays.at(ranges, writer);
      if (!array) continue;
      if (!writes) {
        this.arrays.lookAt(array, ranges, this.writer('host'));
        continue;
      }
      const gaps = source
        ? this.gapsCopied(source.allocation!, source.ranges, ranges)
        : command.kind === 'map'
          ? ranges
          : [];
      this.builder.log(writer, array, offsetsIn(array, ranges), undefined, offsetsIn(array, gaps));
    }
    this.commit(writer);
    const mapping = this.unmapping.get(command);
    if (this.unmapping.delete(command)) this.arrays.unmapped(mapping!, writer.time);
  }

  sliceRan(command: Command, groupRow: number, group: number): void {
    if (!this.reported.has(command)) {
      this.reported.set(command, new Map());
      this.noteFormats(command.work as KernelWork);
    }
    this.commit(
      { ...this.writer('kernel'), command: command.row, groupRow, group },
      this.reported.get(command),
    );
  }

  kernelRan(command: Command): void {
    // Closing a launch tells of some bytes once more.
    this.commit({ ...this.writer('kernel'), command: command.row }, this.reported.get(command));
    this.reported.delete(command);
  }

  raced(a: Use, b: Use): void {
    const shared = intersect(a.ranges, b.ranges);
    if (a.allocation) return this.noteRace(this.storages.get(a.allocation.storage), shared);
    const time = b.by === 'host' ? b.time : this.simulation.trace.commands.columns.queued[b.command];
    const holders = this.arrays.all.filter((array) => offsetsIn(array, shared).length > 0);
    const array = holders.find(({ block }) => block.deleted >= time) ?? holders.at(-1);
    if (array) this.noteRace(array, offsetsIn(array, shared));
  }

  /** The machine tells of the first element that each pair of lines races on. */
  faulted(fault: KernelFault): void {
    if (fault.kind !== 'race' || fault.element.space !== 'global') return;
    const { object, offset, accessSize } = fault.element;
    const allocation = this.allocations.findLast(({ owner }) => owner.name === object);
    if (!allocation) return;
    this.noteRace(
      this.storages.get(allocation.storage),
      shift([offset, offset + accessSize], allocation.origin),
    );
  }

  finish(): Omit<MemoryLog, 'digest'> {
    for (const { block, allocation } of this.storages.values()) block.name = allocation.owner.name;
    for (const [{ block }, ranges] of this.racing) block.racing = normalize(ranges);
    const pairings = [...this.pairings.values()];
    return { ...this.builder.finish(), pairings, hostUnwatched: this.arrays.unwatched };
  }

  private writer(source: WriteSource): Writer {
    const { clock, trace } = this.simulation;
    return { source, time: clock.now, call: trace.calls.length - 1 };
  }

  private noteWrite(storage: Storage, start: number, end: number, location: Location | null): void {
    if (!this.builder.isOpen) return;
    if (this.creation?.storage === storage)
      return this.builder.log(this.creation.writer!, storage, [start, end]);
    const byLine = this.written.get(storage) ?? new Map<Location | null, number[]>();
    this.written.set(storage, byLine);
    if (!byLine.get(location)?.push(start, end)) byLine.set(location, [start, end]);
  }

  /** The machine may tell again of bytes that a launch wrote before. Those count only if they have changed. */
  private commit(writer: Writer, reported?: Map<Storage, Ranges>): void {
    const written = [...this.written];
    this.written.clear();
    for (const [storage, byLine] of written) {
      for (const [location, unsorted] of byLine) {
        let ranges = normalize(unsorted);
        const before = reported?.get(storage);
        reported?.set(storage, before ? union(before, ranges) : ranges);
        if (before)
          ranges = union(subtract(ranges, before), this.builder.changed(storage, intersect(ranges, before)));
        this.builder.log(writer, storage, ranges, location ?? undefined);
      }
    }
  }

  /** The host's addresses that have been given undefined bytes of the device. */
  private gapsCopied({ storage }: Allocation, offsets: Ranges, addresses: Ranges): Ranges {
    const { memory } = this.simulation;
    return landing(offsets, addresses, (offset, size) => memory.undefinedRanges(storage, offset, size));
  }

  private pair(
    array: HostArray | undefined,
    addresses: Ranges,
    storage: Storage,
    offsets: Ranges,
    time: number,
  ): void {
    if (!array) return;
    const distance = addresses[0] - array.address - offsets[0];
    const key = `${array.index} ${storage.index} ${distance}`;
    if (!this.pairings.has(key) && this.pairings.size < MAX_PAIRINGS) {
      const shared = array.block.kind === 'mapping' || storage.hostAddress === addresses[0] - offsets[0];
      this.pairings.set(key, {
        host: array.index,
        device: storage.index,
        shift: distance,
        ranges: [],
        times: [],
        shared,
      });
    }
    const pairing = this.pairings.get(key);
    if (!pairing) return;
    pairing.times.push(time);
    const moved = shift(offsets, addresses[0] - offsets[0]);
    const isAligned = moved.length === addresses.length && moved.every((bound, i) => bound === addresses[i]);
    if (isAligned) pairing.ranges = union(pairing.ranges, offsets);
  }

  private noteFormats({ invocation, range }: KernelWork): void {
    invocation.args.forEach((arg, index) => {
      const allocation = arg.kind === 'pointer' ? arg.allocation : null;
      const block = allocation && this.storages.get(allocation.storage)?.block;
      const typeName = invocation.kernel.parameters[index]?.typeName;
      if (block && typeName) block.format ??= parameterFormat(typeName, block.size, range);
    });
  }

  private noteRace(tracked: Tracked | undefined, ranges: Ranges): void {
    if (!tracked) return;
    const all = this.racing.get(tracked) ?? [];
    this.racing.set(tracked, all);
    for (const bound of ranges) all.push(bound);
  }
}
