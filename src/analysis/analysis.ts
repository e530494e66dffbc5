// Listens to a run and judges it. It never steers the run, and knows nothing of the driver.

import { group } from 'd3-array';
import type { KernelFault } from '../machine/fault.ts';
import type { Allocation, Caller, DeviceMemory, LaunchReport } from '../machine/machine.ts';
import type { Command, TracedObject, Transfer } from '../runtime/command.ts';
import type { HostAccessKind, HostDefinedness, HostMemory } from '../runtime/host.ts';
import type {
  DeviceEnqueueOutcome,
  HostPosition,
  Listener,
  Mapping,
  MemoryObject,
} from '../runtime/listener.ts';
import type { Finding } from '../trace/finding.ts';
import type { Location } from '../trace/location.ts';
import { addTo } from '../trace/multimap.ts';
import { behindUnsetEvents } from '../trace/query/commands.ts';
import type { Recorder } from '../trace/recorder.ts';
import type { RunResult } from '../trace/result.ts';
import type { Trace } from '../trace/trace.ts';
import { DeviceEnqueues } from './device-enqueues.ts';
import { driverViolations } from './driver-violations.ts';
import { FindingList, type Draft } from './finding-list.ts';
import { checkFlushes } from './flushes.ts';
import { explainHang, type HangState } from './hangs.ts';
import { HostNames } from './host-names.ts';
import { HostViews } from './host-views.ts';
import type { Judgement } from './judgement.ts';
import { kernelFinding } from './kernel-findings.ts';
import { MappedSpells } from './mapped-spells.ts';
import { MappingViews } from './mapping-views.ts';
import { noteOvertaking } from './overtaking.ts';
import { PendingTransfers } from './pending-transfers.ts';
import { readingsOf, rootsOf } from './promises.ts';
import { Races } from './races.ts';
import { strayPointer } from './stray-pointers.ts';
import { UndefinedBytes } from './undefined-bytes.ts';
import { noteUnfinished } from './unfinished.ts';
import { UseLog } from './use-log.ts';
import { KERNEL_OBJECTS, type Use } from './uses.ts';
import { WholeObjects } from './whole-objects.ts';

/** What the analysis may look at while the run goes on. */
export interface Observed {
  trace: Recorder;
  memory: HostMemory;
  device: Pick<DeviceMemory, 'read' | 'undefinedRanges' | 'partialRanges'>;
  now(): number;
  position(): HostPosition;
  /** Told of each pair of uses that race. */
  raced?: Judgement['raced'];
}

export interface Assessment {
  findings: Finding[];
  hang: RunResult['reason'];
  /** What the run could not settle, in words. */
  uncovered: string[];
  /** The host saw a command complete that nobody had flushed. Whether it depends on that shows on a lazy driver. */
  sawUnflushed: boolean;
}

export class Analysis implements Listener {
  readonly faults: KernelFault[] = [];
  private readonly findings = new FindingList();
  private readonly uses = new UseLog();
  private readonly memories = new Map<Allocation, MemoryObject>();
  private readonly spells = new MappedSpells();
  /** By row, the transfers that have yet to run. */
  private readonly unrun: (Transfer | undefined)[] = [];
  private readonly deviceEnqueues = new DeviceEnqueues();
  private readonly deviceEventsSetBy: Judgement['deviceEventsSetBy'] = new Map();
  private readonly handoffs: Judgement['handoffs'] = new Map();
  private readonly hostNames: HostNames;
  private readonly pending: PendingTransfers;
  private readonly mappings: MappingViews;
  private readonly views: HostViews;
  private readonly undefinedBytes: UndefinedBytes;

  constructor(private readonly observed: Observed) {
    this.hostNames = new HostNames(observed.memory);
    this.pending = new PendingTransfers(observed.trace, observed.memory, this.hostNames);
    this.undefinedBytes = new UndefinedBytes(observed.memory, observed.device, observed.now);
    const report = (draft: Draft): void => void this.findings.add(draft);
    this.mappings = new MappingViews(observed.memory, observed.device, report);
    this.views = new HostViews(observed.memory, this.mappings, report);
  }

  get hasErrors(): boolean {
    return this.findings.list()[0]?.severity === 'error';
  }

  report(finding: Finding): void {
    this.findings.add(finding);
  }

  memoryCreated(memory: MemoryObject): void {
    this.memories.set(memory.allocation, memory);
    this.views.created(memory);
  }

  memoryDeleted(allocation: Allocation, ordered: boolean): void {
    this.views.deleted(allocation);
    if (ordered) return;
    const position = this.observed.position();
    const site = this.observed.trace.calls.columns.site[position.call];
    const use = {
      kind: 'free',
      allocation,
      ranges: [0, allocation.size],
      site,
      position,
      time: this.observed.now(),
    } as const;
    this.uses.addHost(use);
  }

  mapped(mapping: Mapping): void {
    this.spells.mapped(mapping);
    this.views.mapped(mapping, this.locationOf(mapping.map));
  }

  unmapped(mapping: Mapping, unmap: Command): void {
    this.views.close(mapping, this.locationOf(unmap));
    this.spells.unmapped(mapping, unmap.row, this.views.addressOf(mapping.allocation.storage) !== undefined);
  }

  mappingRecycled(mapping: Mapping): void {
    this.undefinedBytes.define(mapping.address, mapping.size);
    this.mappings.recycled(mapping);
  }

  svmRecycled(allocation: Allocation): void {
    this.views.svmRecycled(allocation);
  }

  hostDefinedness(): HostDefinedness {
    return this.undefinedBytes;
  }

  transferEnqueued(command: Command, transfer: Transfer, blocking: boolean): void {
    this.unrun[command.row] = transfer;
    if (!blocking) this.pending.watch(command, transfer);
    if (this.views.isEmpty || (command.kind !== 'read' && command.kind !== 'write')) return;
    const { accesses } = transfer;
    const own = accesses.find(({ allocation }) => allocation)?.allocation?.storage;
    for (const { allocation, ranges, writes } of accesses) {
      if (allocation || ranges.length === 0) continue;
      const kind = writes ? 'write' : 'read';
      const touch = { kind, location: this.locationOf(command), time: this.observed.now() } as const;
      for (const mapping of this.views.transferEnqueued(command.row, touch, ranges, own))
        this.spells.lent(mapping, command.row, ranges, writes);
    }
  }

  transferRan(command: Command, transfer: Transfer): void {
    const { accesses } = transfer;
    this.unrun[command.row] = undefined;
    this.uses.addTransfer(command.row, accesses);
    this.undefinedBytes.transferRan(
      command.row,
      this.observed.trace.commands.columns.site[command.row],
      accesses,
    );
    if (this.views.isEmpty) return;
    this.views.transferRan(command.row);
    for (const { allocation, ranges, writes } of accesses) {
      const address = allocation ? this.views.addressOf(allocation.storage) : undefined;
      if (!allocation || address === undefined) continue;
      const synchronizes = accesses.some(
        (other) => !other.allocation && other.ranges[0] === address + ranges[0],
      );
      this.views.commandTouched({
        command,
        location: this.locationOf(command),
        allocation,
        ranges,
        writes,
        synchronizes,
      });
      // HPTR-3: such a read may change the very bytes that another command works on.
      if (synchronizes && command.kind === 'read' && this.memories.get(allocation)?.kind !== 'svm')
        this.uses.addTransfer(command.row, [
          { allocation, ranges: [allocation.origin, allocation.origin + allocation.size], writes: true },
        ]);
    }
  }

  kernelRan(command: Command, report: LaunchReport): void {
    this.uses.addKernel(command.row, report);
    this.deviceEnqueues.kernelRan(command, report);
    if (report.handoff) this.handoffs.set(command.row, report.handoff);
    const { work } = command;
    for (const touch of report.touches) {
      if (work?.kind !== 'kernel' || work.given.has(touch.allocation.storage)) continue;
      const memory = this.memories.get(touch.allocation.storage);
      if (memory)
        this.findings.add(strayPointer(command.row, this.locationOf(command), touch, memory.kind === 'svm'));
    }
    if (this.views.isEmpty) return;
    for (const { allocation, ranges, kind } of report.touches) {
      if (this.views.addressOf(allocation.storage) === undefined) continue;
      const writes = kind.endsWith('write');
      this.views.commandTouched({
        command,
        location: this.locationOf(command),
        allocation,
        ranges,
        writes,
        synchronizes: false,
      });
    }
  }

  deviceEnqueue(outcome: DeviceEnqueueOutcome): void {
    this.deviceEnqueues.record(outcome);
  }

  deviceEventSet(event: Command, setter: Command, { group }: Caller): void {
    const set = { event: event.row, group };
    addTo(this.deviceEventsSetBy, setter.row, set);
  }

  kernelUsed(kernel: TracedObject, writes: boolean, site: number, position: HostPosition): void {
    const ranges = [KERNEL_OBJECTS + kernel.row, KERNEL_OBJECTS + kernel.row + 1];
    const time = this.observed.now();
    this.uses.addHost({ kind: writes ? 'write' : 'read', allocation: null, ranges, site, position, time });
  }

  hostWaited(command: Command): void {
    this.pending.hostWaited(command);
  }

  hostAtomic(writes: boolean, address: number, site: number, position: HostPosition): void {
    const use = {
      allocation: null,
      ranges: [address, address + 1],
      site,
      position,
      time: this.observed.now(),
    };
    this.uses.addHost({ ...use, kind: writes ? 'write' : 'read' }, true);
    this.hostNames.note(address, site);
  }

  hostAccess(
    kind: HostAccessKind,
    address: number,
    size: number,
    site: number,
    position: HostPosition,
  ): void {
    const { trace, now } = this.observed;
    const ranges = [address, address + size];
    const time = now();
    this.uses.addHost({ kind, allocation: null, ranges, site, position, time });
    this.hostNames.note(address, site);
    this.views.hostTouched({ kind, location: trace.sites[site], time }, ranges, (allocation, ranges) => {
      const use = { kind, allocation, ranges, site, position, time };
      this.uses.addHost(use);
      if (kind === 'free') this.spells.arrayFreed(use);
    });
  }

  /**
   * A transfer that never ran here may run on another driver. One behind an unset user event is judged in the runs that
   * set it, since whoever does so may also order it.
   */
  private recordUnrun(trace: Trace): void {
    if (!this.unrun.some(Boolean)) return;
    const behind = behindUnsetEvents(trace);
    this.unrun.forEach((transfer, command) => {
      if (transfer && !behind[command]) this.uses.addTransfer(command, transfer.accesses);
    });
  }

  /** `settled` says that the run went on until nothing more could happen. */
  assess(trace: Trace, settled: boolean, hang: HangState | undefined): Assessment {
    const { findings, memories } = this;
    const uncovered = new Set<string>();
    const roots = rootsOf(trace);
    const judgement: Judgement = {
      trace,
      findings,
      readings: readingsOf(trace, roots),
      roots,
      deviceEventsSetBy: this.deviceEventsSetBy,
      handoffs: this.handoffs,
      isMemoryObject: (allocation) => ['buffer', 'image'].includes(memories.get(allocation!)?.kind ?? ''),
      raced: this.observed.raced,
      leaveUncovered: (what) => void uncovered.add(what),
    };
    const [ofMemory, others] = [true, false].map((wanted) =>
      this.faults.filter((fault) => (undefinedObject(fault) !== undefined) === wanted),
    );
    for (const fault of others) findings.add(kernelFinding(fault));
    this.mappings.finish();
    this.recordUnrun(trace);
    const { contested } = this.judgeMemory(judgement);
    // A kernel that overtook the one that fills its input needs that order, not another fill.
    for (const fault of ofMemory)
      if (!contested.has(undefinedObject(fault)!)) findings.add(kernelFinding(fault));
    this.deviceEnqueues.judge(judgement);
    const sawUnflushed = checkFlushes(judgement);
    const reason = hang && explainHang(judgement, hang);
    // Any other error may be the cause: a read that overtook its kernel, or a launch that failed.
    if (!this.hasErrors) this.undefinedBytes.judge(judgement);
    if (settled && !hang) noteUnfinished(judgement);
    noteOvertaking(judgement);
    for (const violation of driverViolations(trace, settled)) findings.add(violation);
    return { findings: findings.list(), hang: reason, uncovered: [...uncovered], sawUnflushed };
  }

  private judgeMemory(judgement: Judgement): Races {
    const { trace, roots } = judgement;
    const races = new Races(judgement, {
      trace,
      roots,
      isSvm: ({ allocation }) => this.memories.get(allocation!)?.kind === 'svm',
      isMemoryObject: ({ allocation }) => judgement.isMemoryObject(allocation),
      hostName: (address) => this.hostNames.at(address),
      mappedAt: (address) => this.spells.objectAt(address),
      isOnStack: (address) => this.observed.memory.isOnStack?.(address) ?? false,
    });
    const spells = group(this.spells.all(), ({ allocation }): Allocation | null => allocation.storage);
    const byStorage = this.uses.byStorage(trace, (storage) => spells.has(storage));
    // A kernel reports when it ends, which may be after a child that comes later in the promised order.
    if (trace.queues.some(({ capacityBytes }) => capacityBytes)) {
      const startOf = (use: Use): number =>
        use.by === 'host' ? use.time : trace.commands.started[use.command];
      for (const [storage, uses] of byStorage) if (storage) uses.sort((a, b) => startOf(a) - startOf(b) || 0);
    }
    for (const uses of byStorage.values()) races.check(uses);
    this.spells.judge(trace, races);

    const wholeObjects = new WholeObjects(judgement, races);
    for (const [storage, uses] of byStorage) {
      if (storage) wholeObjects.check(storage, uses, spells.get(storage) ?? []);
    }
    return races;
  }

  private locationOf({ row }: Command): Location {
    const { sites, commands } = this.observed.trace;
    return sites[commands.columns.site[row]];
  }
}

/** The host's name for the object in which a kernel found an undefined value. */
function undefinedObject(fault: KernelFault): string | undefined {
  return (fault.kind === 'undefined' && fault.origin?.element?.object) || undefined;
}
