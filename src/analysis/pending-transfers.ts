// Has the host report its accesses to a transfer's array, until it is ordered after that transfer.
//
// Watching too long costs only time, since races are judged afterwards on the full order. So this follows just
// the common route to the host: a wait on the main thread, and the prerequisites of what it waited for.

import { bisectLeft } from 'd3-array';
import type { Access, Command, Transfer } from '../runtime/command.ts';
import type { HostMemory } from '../runtime/host.ts';
import type { Recorder } from '../trace/recorder.ts';
import { NEVER } from '../trace/table.ts';
import type { HostNames } from './host-names.ts';

const isOnHost = ({ allocation, ranges }: Access): boolean => !allocation && ranges.length > 0;

export class PendingTransfers {
  /** By command. A Map of a million would take a second to fill. */
  private readonly watched: (Transfer | undefined)[] = [];
  private watching = 0;
  private readonly known = new Set<number>();
  /** No command before this one is watched. */
  private oldest = 0;

  constructor(
    private readonly trace: Recorder,
    private readonly memory: HostMemory,
    private readonly names: HostNames,
  ) {}

  watch(command: Command, transfer: Transfer): void {
    const { accesses } = transfer;
    const first = accesses.find(isOnHost);
    if (!first) return;
    this.names.note(first.ranges[0], this.trace.commands.columns.site[command.row]);
    if (this.watching === 0) this.oldest = command.row;
    this.watched[command.row] = transfer;
    this.count(accesses, 1);
  }

  hostWaited({ row }: Command): void {
    if (this.watching === 0) return;
    const { watched, known } = this;
    const { dependencies, commands } = this.trace;
    const stack = [row];
    while (stack.length > 0 && this.watching > 0) {
      const next = stack.pop()!;
      if (next < this.oldest || known.has(next)) continue;
      known.add(next);
      const transfer = watched[next];
      // A faulty driver's wait may return early, and then the array must stay alive.
      if (transfer && commands.columns.completed[next] !== NEVER) {
        watched[next] = undefined;
        this.count(transfer.accesses, -1);
      }
      const { command, prerequisite } = dependencies.columns;
      for (let i = bisectLeft(command, next, 0, dependencies.length); command[i] === next; i++)
        stack.push(prerequisite[i]);
    }
    if (this.watching === 0) known.clear();
  }

  private count(accesses: readonly Access[], change: 1 | -1): void {
    this.watching += change;
    for (const { ranges, writes } of accesses.filter(isOnHost)) {
      this.memory.watch(ranges[0], ranges[ranges.length - 1] - ranges[0], writes ? 'all' : 'writes', change);
    }
  }
}
