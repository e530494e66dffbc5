// Runs a work-group: each work-item goes on until it ends or must wait, and then the next has its turn (OPEN-17).

import type { Stop } from '../compiler/kernel.ts';
import { CONTROL, GROUP, ITEM, UNDEFINED_BYTE } from '../compiler/layout.ts';
import type { Location } from '../trace/location.ts';
import { reportUnawaitedCopies } from './async-copy.ts';
import type { GroupState as Outcome, Triple, WorkGroup } from './machine.ts';
import { hold, holdMeetings } from './meetings.ts';
import { GroupState, type LaunchState } from './state.ts';
import { reportSpin } from './waits.ts';

/** Work-items that are next to each other in the running order, and stand at the same stop. */
interface Batch {
  from: number;
  to: number;
  stop: number;
  key: number;
}

/** What a group needs of its launch beyond the shared state. */
export interface GroupHost extends LaunchState {
  /** The address of the table of a group's work-items, in running order. */
  itemTable(shape: Triple): number;
  /** Calls the kernel's `run`. */
  execute(group: GroupState, item: number, last: number, resume: number): void;
  sliceEnded(group: Group): void;
  readonly shortcuts: { trustsLocal: boolean };
}

/** The operations of a slice are counted in 32 bits. */
const MOST_STEPS = 2 ** 20;
/** A spinning work-item is seen to spin again within this many steps. */
const STEPS_TO_SPIN = 4;
const STEPS_LEFT = CONTROL.budget / 4 + 1;

function append(batches: Batch[], from: number, to: number, stop: number, key: number): void {
  const last = batches.at(-1);
  if (last?.to === from && last.stop === stop && last.key === key) last.to = to;
  else batches.push({ from, to, stop, key });
}

const countOf = (batches: Batch[]): number => batches.reduce((sum, { from, to }) => sum + to - from, 0);

export class Group extends GroupState implements WorkGroup {
  steps = 0;
  operations = 0;
  parked: { item: number; batch: Batch }[] = [];
  done = false;
  private ready: Batch[];
  private waiting: Batch[] = [];
  private spinning: Batch[] = [];
  /** CONTROL.changes when the spinning work-items last had their turn, and whether nothing else could run then. */
  private changesSeen = 0;
  private stalled = false;
  private readonly table: number;

  constructor(
    private readonly host: GroupHost,
    number: number,
  ) {
    super(host, number);
    this.watcher = host.options.watchGroup?.(host.options.command, number, this.size);
    this.table = host.itemTable(this.shape);
    this.ready = [{ from: 0, to: this.size, stop: 0, key: 0 }];
    const { localCells, localEnd } = host.views;
    if (localEnd === GROUP.size || host.shortcuts.trustsLocal) return;
    this.heap.bytes.fill(UNDEFINED_BYTE, this.block + GROUP.size, this.block + localCells);
    this.heap.bytes.fill(0, this.block + localCells, this.block + localEnd);
  }

  run(steps: number): Outcome {
    const { heap } = this;
    const changes = heap.words[CONTROL.changes >> 2];
    const unchanged = changes === this.changesSeen;
    let budget = Math.min(Math.max(1, steps), MOST_STEPS) - 1;
    if (this.spinning.length) {
      budget += STEPS_TO_SPIN * countOf(this.spinning);
      // With atomics stepped, looking again at what has not changed would only add choices.
      if (!(unchanged && this.host.options.stepAtomics)) this.ready.push(...this.spinning.splice(0));
    }
    heap.words[CONTROL.budget >> 2] = 0;
    heap.words[STEPS_LEFT] = budget;
    this.penalty = 0;
    while (heap.words[STEPS_LEFT] >= this.penalty && (this.ready.length || this.letOthersOn()))
      this.runBatch();
    this.steps = budget - heap.words[STEPS_LEFT] + this.penalty;
    this.operations = heap.words[CONTROL.budget >> 2] >>> 0;
    const outcome = this.outcome(unchanged && changes === heap.words[CONTROL.changes >> 2]);
    if (outcome === 'done' && !this.done) {
      reportUnawaitedCopies(this);
      this.close();
    }
    this.host.sliceEnded(this);
    return outcome;
  }

  private outcome(unchanged: boolean): Outcome {
    const cutShort = this.heap.words[STEPS_LEFT] < this.penalty && this.waiting.length > 0;
    const wasStalled = this.stalled;
    this.stalled = false;
    if (this.ready.length || cutShort) return 'running';
    if (!this.spinning.length) return this.parked.length ? 'parked' : 'done';
    if (!unchanged) return 'running';
    if (this.parked.length) return 'parked';
    this.stalled = true;
    return wasStalled ? 'spinning' : 'running';
  }

  private runBatch(): void {
    const { heap, table } = this;
    const batch = this.ready[0];
    const { from } = batch;
    this.host.execute(this, table + from * ITEM.size, table + (batch.to - 1) * ITEM.size, batch.stop);
    const { words } = heap;
    const last = (words[CONTROL.item >> 2] - table) / ITEM.size;
    batch.from = last + 1;
    if (batch.from === batch.to) this.ready.shift();
    if (last > from)
      this.arrive(from, last, words[CONTROL.firstStop >> 2], words[(CONTROL.firstStop >> 2) + 1]);
    this.arrive(last, last + 1, words[CONTROL.lastStop >> 2], words[(CONTROL.lastStop >> 2) + 1]);
  }

  private arrive(from: number, to: number, index: number, key: number): void {
    const stop = this.launch.kernel.stops[index];
    if (this.watcher && (stop.kind === 'end' || 'subGroup' in stop))
      for (let position = from; position < to; position++) this.watcher.arrived(this.itemOf(position), stop);
    if (stop.kind === 'end') return;
    if (stop.kind === 'yield') return void this.ready.unshift({ from, to, stop: index, key });
    if (stop.kind === 'park') return this.park(from, to, index);
    if (stop.kind !== 'spin') return append(this.waiting, from, to, index, key);
    append(this.spinning, from, to, index, key);
    this.changesSeen = this.heap.words[CONTROL.changes >> 2];
    if (!stop.meets) reportSpin(this, stop, this.itemOf(from));
  }

  private park(from: number, to: number, stop: number): void {
    for (let position = from; position < to; position++)
      this.parked.push({
        item: this.itemOf(position),
        batch: { from: position, to: position + 1, stop, key: 0 },
      });
  }

  release(item: number): void {
    this.ready.push(this.parked.find((atomic) => atomic.item === item)!.batch);
    this.parked = this.parked.filter((atomic) => atomic.item !== item);
  }

  /** With nobody ready: holds the meetings that are complete. False if that lets nobody go on. */
  private letOthersOn(): boolean {
    const { waiting, spinning } = this;
    const { stops } = this.launch.kernel;
    if (!waiting.length && !spinning.length) return false;
    const first = waiting.at(0);
    if (
      first?.from === 0 &&
      first.to === this.size &&
      !(stops[first.stop] as { subGroup?: boolean }).subGroup
    ) {
      hold(this, first.stop, first.key, null);
      this.ready.push(waiting.pop()!);
      return true;
    }
    if (spinning.length && this.goOnToBarriers()) return true;
    if (!first) return false;
    const arrivals = { stops: new Int32Array(this.size), keys: new Int32Array(this.size) };
    for (const { from, to, stop, key } of waiting) {
      for (let position = from; position < to; position++) {
        arrivals.stops[this.itemOf(position)] = stop;
        arrivals.keys[this.itemOf(position)] = key;
      }
    }
    if (!holdMeetings(this, arrivals, !spinning.length && !this.parked.length)) return false;
    this.waiting = [];
    for (const { from, to, stop, key } of waiting.sort((a, b) => a.from - b.from)) {
      for (let position = from; position < to; position++) {
        append(
          arrivals.stops[this.itemOf(position)] ? this.waiting : this.ready,
          position,
          position + 1,
          stop,
          key,
        );
      }
    }
    return true;
  }

  /** A loop with a barrier is stuck only if every work-item finds it so. */
  private goOnToBarriers(): boolean {
    const { stops } = this.launch.kernel;
    const meeting = this.spinning.filter(({ stop }) => (stops[stop] as { meets?: boolean }).meets);
    if (countOf(meeting) === this.size) {
      reportSpin(this, stops[meeting[0].stop] as Stop & { kind: 'spin' }, this.itemOf(meeting[0].from));
      return false;
    }
    this.spinning = this.spinning.filter((batch) => !meeting.includes(batch));
    this.ready.push(...meeting);
    return meeting.length > 0;
  }

  private itemOf(position: number): number {
    return this.itemAt(this.table + position * ITEM.size);
  }

  location(): Location {
    const batch = this.spinning[0] ?? this.ready[0] ?? this.parked[0]?.batch ?? this.waiting[0];
    return this.launch.kernel.stops[batch?.stop ?? 0].location;
  }

  close(): void {
    this.done = true;
    this.launch.ordering?.forget(this);
    this.heap.give(this.block, this.blockSize);
  }
}
