// The order that shows without a search, and holds in every reading of the rules. In most programs it is all that the
// checkers need, which spares them building the whole order. A "no" from here proves nothing.

import { bisectLeft } from 'd3-array';
import { NONE } from '../trace/table.ts';
import { COMMAND_KINDS, type Trace } from '../trace/trace.ts';

const WRITE = COMMAND_KINDS.indexOf('write');
const NO_CALL = 2 ** 31 - 1;

export class PlainOrder {
  private waits: Int32Array | undefined = undefined;

  constructor(private readonly trace: Trace) {}

  /** Whether `a` is complete before `b` starts: by their queue, a dependency, or a wait of the main thread. */
  precedes(a: number, b: number): boolean {
    const { commands, calls, dependencies } = this.trace;
    if (inQueueOrder(this.trace, a, b)) return true;
    const { command, prerequisite, length } = dependencies;
    for (let row = bisectLeft(command, b); row < length && command[row] === b; row++)
      if (prerequisite[row] === a) return true;
    const enqueue = commands.call[b];
    return enqueue !== NONE && calls.callback[enqueue] === NONE && this.waitFor(a) < enqueue;
  }

  isAwaited(command: number): boolean {
    return this.waitFor(command) !== NO_CALL;
  }

  private waitFor(command: number): number {
    return (this.waits ??= firstWaits(this.trace))[command];
  }
}

export function inQueueOrder({ commands: { queue }, queues }: Trace, a: number, b: number): boolean {
  return a < b && queue[a] === queue[b] && !queues[queue[a]].outOfOrder;
}

/** For each command, the main thread's first call that waits for it or for a dependent. */
function firstWaits({ commands, calls, waits, dependencies }: Trace): Int32Array {
  const first = new Int32Array(commands.length).fill(NO_CALL);
  for (let row = 0; row < waits.length; row++) {
    const call = waits.call[row];
    const command = waits.command[row];
    // AMB-1.
    const isBlockingWrite = commands.kind[command] === WRITE && commands.call[command] === call;
    if (!waits.polled[row] && !isBlockingWrite && calls.callback[call] === NONE)
      first[command] = Math.min(first[command], call);
  }
  const { command, prerequisite } = dependencies;
  for (let row = dependencies.length - 1; row >= 0; row--)
    first[prerequisite[row]] = Math.min(first[prerequisite[row]], first[command[row]]);
  return first;
}
