// Gives the work-items of a group their turns once they no longer stand at one stop (OPEN-17).

import type { Stop } from '../compiler/kernel.ts';
import { CONTROL, ITEM } from '../compiler/layout.ts';
import type { Location } from '../trace/location.ts';
import type { GroupState as Outcome } from './machine.ts';
import { hold, holdMeetings } from './meetings.ts';
import type { GroupState } from './state.ts';
import { reportSpin } from './waits.ts';

/** Work-items that are next to each other in the running order, and stand at the same stop. */
interface Batch {
  from: number;
  to: number;
  stop: number;
  key: number;
}

export interface RunnableGroup extends GroupState {
  /** Runs the work-items at these places in the running order, from the stop numbered `resume`. */
  execute(from: number, to: number, resume: number): void;
}

/** A spinning work-item is seen to spin again within this many steps. */
const STEPS_TO_SPIN = 4;
export const STEPS_LEFT = CONTROL.budget / 4 + 1;

function append(batches: Batch[], from: number, to: number, stop: number, key: number): void {
  const last = batches.at(-1);
  if (last?.to === from && last.stop === stop && last.key === key) last.to = to;
  else batches.push({ from, to, stop, key });
}

const countOf = (batches: Batch[]): number => batches.reduce((sum, { from, to }) => sum + to - from, 0);

export class Turns {
  parked: { item: number; batch: Batch }[] = [];
  private readonly ready: Batch[];
  private waiting: Batch[] = [];
  private spinning: Batch[] = [];
  /** CONTROL.changes when the spinning work-items last had their turn, and whether nothing else could run then. */
  private changesSeen = 0;
  private stalled = false;
  /** Whether it was still that as the slice began. */
  private unchanged: boolean;

  /** The whole group has just been run from `stop`, in a slice that began with `changes`. */
  constructor(
    private readonly group: RunnableGroup,
    stop: number,
    private changes: number,
  ) {
    this.ready = [{ from: 0, to: group.size, stop, key: 0 }];
    this.unchanged = changes === this.changesSeen;
    this.noteStops();
  }

  /** Yields how many steps the slice needs beyond those that it was given. */
  beginSlice(changes: number): number {
    this.changes = changes;
    this.unchanged = changes === this.changesSeen;
    const steps = STEPS_TO_SPIN * countOf(this.spinning);
    // With atomics stepped, looking again at what has not changed would only add choices.
    if (steps && !(this.unchanged && this.group.launch.options.stepAtomics))
      this.ready.push(...this.spinning.splice(0));
    return steps;
  }

  run(): Outcome {
    const { group, ready } = this;
    while (group.heap.words[STEPS_LEFT] >= group.penalty && (ready.length || this.letOthersOn())) {
      group.execute(ready[0].from, ready[0].to, ready[0].stop);
      this.noteStops();
    }
    return this.outcome(this.unchanged && this.changes === group.heap.words[CONTROL.changes >> 2]);
  }

  private outcome(unchanged: boolean): Outcome {
    const cutShort = this.group.heap.words[STEPS_LEFT] < this.group.penalty && this.waiting.length > 0;
    const wasStalled = this.stalled;
    this.stalled = false;
    if (this.ready.length || cutShort) return 'running';
    if (!this.spinning.length) return this.parked.length ? 'parked' : 'done';
    if (!unchanged) return 'running';
    if (this.parked.length) return 'parked';
    this.stalled = true;
    return wasStalled ? 'spinning' : 'running';
  }

  /** Sorts the work-items that ran last by where they stopped. */
  private noteStops(): void {
    const {
      heap: { words },
      table,
    } = this.group;
    const batch = this.ready[0];
    const { from } = batch;
    const last = (words[CONTROL.item >> 2] - table) / ITEM.size;
    batch.from = last + 1;
    if (batch.from === batch.to) this.ready.shift();
    if (last > from)
      this.arrive(from, last, words[CONTROL.firstStop >> 2], words[(CONTROL.firstStop >> 2) + 1]);
    this.arrive(last, last + 1, words[CONTROL.lastStop >> 2], words[(CONTROL.lastStop >> 2) + 1]);
  }

  private arrive(from: number, to: number, index: number, key: number): void {
    const stop = this.group.launch.kernel.stops[index];
    if (this.group.watcher && (stop.kind === 'end' || 'subGroup' in stop))
      for (let position = from; position < to; position++)
        this.group.watcher.arrived(this.itemOf(position), stop);
    if (stop.kind === 'end') return;
    if (stop.kind === 'yield') return void this.ready.unshift({ from, to, stop: index, key });
    if (stop.kind === 'park') return this.park(from, to, index);
    if (stop.kind !== 'spin') return append(this.waiting, from, to, index, key);
    append(this.spinning, from, to, index, key);
    this.changesSeen = this.group.heap.words[CONTROL.changes >> 2];
    if (!stop.meets) reportSpin(this.group, stop, this.itemOf(from));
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
    const { stops } = this.group.launch.kernel;
    if (!waiting.length && !spinning.length) return false;
    const first = waiting.at(0);
    if (
      first?.from === 0 &&
      first.to === this.group.size &&
      !(stops[first.stop] as { subGroup?: boolean }).subGroup
    ) {
      hold(this.group, first.stop, first.key, null);
      this.ready.push(waiting.pop()!);
      return true;
    }
    if (spinning.length && this.goOnToBarriers()) return true;
    if (!first) return false;
    const arrivals = { stops: new Int32Array(this.group.size), keys: new Int32Array(this.group.size) };
    for (const { from, to, stop, key } of waiting) {
      for (let position = from; position < to; position++) {
        arrivals.stops[this.itemOf(position)] = stop;
        arrivals.keys[this.itemOf(position)] = key;
      }
    }
    if (!holdMeetings(this.group, arrivals, !spinning.length && !this.parked.length)) return false;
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
    const { stops } = this.group.launch.kernel;
    const meeting = this.spinning.filter(({ stop }) => (stops[stop] as { meets?: boolean }).meets);
    if (countOf(meeting) === this.group.size) {
      reportSpin(this.group, stops[meeting[0].stop] as Stop & { kind: 'spin' }, this.itemOf(meeting[0].from));
      return false;
    }
    this.spinning = this.spinning.filter((batch) => !meeting.includes(batch));
    this.ready.push(...meeting);
    return meeting.length > 0;
  }

  private itemOf(position: number): number {
    return this.group.itemAt(this.group.table + position * ITEM.size);
  }

  location(): Location {
    const batch = this.spinning[0] ?? this.ready[0] ?? this.parked[0]?.batch ?? this.waiting[0];
    return this.group.launch.kernel.stops[batch?.stop ?? 0].location;
  }
}
