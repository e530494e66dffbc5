// Runs a work-group: each work-item goes on until it ends or must wait, and then the next has its turn (OPEN-17).

import { CONTROL, GROUP, ITEM, UNDEFINED_BYTE } from '../compiler/layout.ts';
import type { Location } from '../trace/location.ts';
import { reportUnawaitedCopies } from './async-copy.ts';
import type { GroupState as Outcome, WorkGroup } from './machine.ts';
import { hold } from './meetings.ts';
import { GroupState, type LaunchState } from './state.ts';
import { STEPS_LEFT, Turns } from './turns.ts';

/** What a group needs of its launch beyond the shared state. */
export interface GroupHost extends LaunchState {
  /** Calls the kernel's `run`. */
  execute(group: GroupState, item: number, last: number, resume: number): void;
  sliceEnded(group: Group): void;
  readonly shortcuts: { trustsLocal: boolean };
}

/** The operations of a slice are counted in 32 bits. */
const MOST_STEPS = 2 ** 20;
const NOBODY: WorkGroup['parked'] = [];

export class Group extends GroupState implements WorkGroup {
  steps = 0;
  operations = 0;
  done = false;
  /** Most groups keep together and end in their first slice, and so never need this. */
  private turns: Turns | null = null;
  declare readonly launch: GroupHost;

  constructor(launch: GroupHost, number: number) {
    super(launch, number);
    this.watcher = launch.options.watchGroup?.(launch.options.command, number, this.size);
    const { localCells, localEnd } = launch.views;
    if (localEnd === GROUP.size || launch.shortcuts.trustsLocal) return;
    this.heap.bytes.fill(UNDEFINED_BYTE, this.block + GROUP.size, this.block + localCells);
    this.heap.bytes.fill(0, this.block + localCells, this.block + localEnd);
  }

  get parked(): WorkGroup['parked'] {
    return this.turns?.parked ?? NOBODY;
  }

  run(steps: number): Outcome {
    const { heap } = this;
    const changes = heap.words[CONTROL.changes >> 2];
    const budget = Math.min(Math.max(1, steps), MOST_STEPS) - 1 + (this.turns?.beginSlice(changes) ?? 0);
    heap.words[CONTROL.budget >> 2] = 0;
    heap.words[STEPS_LEFT] = budget;
    this.penalty = 0;
    if (!this.done) this.turns ??= this.runTogether(changes);
    const outcome = this.turns ? this.turns.run() : 'done';
    this.steps = budget - heap.words[STEPS_LEFT] + this.penalty;
    this.operations = heap.words[CONTROL.budget >> 2] >>> 0;
    if (outcome === 'done' && !this.done) {
      reportUnawaitedCopies(this);
      this.close();
    }
    this.launch.sliceEnded(this);
    return outcome;
  }

  /** From the start, for as long as all work-items meet at the same stops. Null if they end so. */
  private runTogether(changes: number): Turns | null {
    for (let from = 0; ;) {
      this.execute(0, this.size, from);
      const { words } = this.heap;
      const index = words[CONTROL.lastStop >> 2];
      const key = words[(CONTROL.lastStop >> 2) + 1];
      const isTogether =
        !this.watcher &&
        words[CONTROL.item >> 2] === this.table + (this.size - 1) * ITEM.size &&
        words[CONTROL.firstStop >> 2] === index &&
        words[(CONTROL.firstStop >> 2) + 1] === key;
      if (isTogether && index === 0) return null;
      const stop = this.launch.kernel.stops[index];
      if (!isTogether || !('subGroup' in stop) || stop.subGroup || words[STEPS_LEFT] < this.penalty)
        return new Turns(this, from, changes);
      hold(this, index, key, null);
      from = index;
    }
  }

  execute(from: number, to: number, resume: number): void {
    this.launch.execute(this, this.table + from * ITEM.size, this.table + (to - 1) * ITEM.size, resume);
  }

  release(item: number): void {
    this.turns!.release(item);
  }

  location(): Location {
    return this.turns?.location() ?? this.launch.kernel.stops[0].location;
  }

  close(): void {
    this.done = true;
    this.launch.ordering?.forget(this);
    this.launch.views.giveGroupBlock(this.block);
  }
}
