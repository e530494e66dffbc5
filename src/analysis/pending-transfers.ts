// Has the host report its accesses to a transfer's array, until it is ordered after that transfer.
//
// Watching too long costs only time, since races are judged afterwards on the full order. So this follows just
// the common route to the host: a wait on the main thread, and the prerequisites of what it waited for.

import { bisectLeft } from 'd3-array';
import { isPending, type Access, type Command, type Transfer } from '../runtime/command.ts';
import type { HostMemory } from '../runtime/host.ts';
import type { Recorder } from '../trace/recorder.ts';
import type { HostNames } from './host-names.ts';

export class PendingTransfers {
  private readonly watched = new Map<number, { command: Command; accesses: Access[] }>();
  private readonly known = new Set<number>();
  /** No command before this one is watched. */
  private oldest = 0;

  constructor(
    private readonly trace: Recorder,
    private readonly memory: HostMemory,
    private readonly names: HostNames,
  ) {}

  watch(command: Command, transfer: Transfer): void {
    const accesses = transfer.accesses.filter(({ allocation, ranges }) => !allocation && ranges.length > 0);
    if (accesses.length === 0) return;
    this.names.note(accesses[0].ranges[0], this.trace.commands.columns.site[command.row]);
    if (this.watched.size === 0) this.oldest = command.row;
    this.watched.set(command.row, { command, accesses });
    this.count(accesses, 1);
  }

  hostWaited({ row }: Command): void {
    const { watched, known } = this;
    const { dependencies } = this.trace;
    const stack = [row];
    while (stack.length > 0 && watched.size > 0) {
      const next = stack.pop()!;
      if (next < this.oldest || known.has(next)) continue;
      known.add(next);
      const entry = watched.get(next);
      // A faulty driver's wait may return early, and then the array must stay alive.
      if (entry && !isPending(entry.command)) {
        watched.delete(next);
        this.count(entry.accesses, -1);
      }
      const { command, prerequisite } = dependencies.columns;
      for (let i = bisectLeft(command, next, 0, dependencies.length); command[i] === next; i++)
        stack.push(prerequisite[i]);
    }
    if (watched.size === 0 && known.size > 0) known.clear();
  }

  private count(accesses: readonly Access[], change: 1 | -1): void {
    for (const { ranges, writes } of accesses) {
      this.memory.watch(ranges[0], ranges[ranges.length - 1] - ranges[0], writes ? 'all' : 'writes', change);
    }
  }
}
