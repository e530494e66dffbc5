// Answers the checkers' questions about order, building each reading of the rules only if it is asked for.

import { completionOf, endOf, startOf, type Moment, type Reading } from '../trace/moments.ts';
import { Order, orderOf } from '../trace/order.ts';
import { NONE } from '../trace/table.ts';
import { COMMAND_KINDS, type Trace } from '../trace/trace.ts';
import { inQueueOrder, PlainOrder } from './plain-order.ts';
import type { Use } from './uses.ts';

const WRITE = COMMAND_KINDS.indexOf('write');

/** One reading of the rules. */
export class Promises {
  private built: Order | undefined;
  private readonly plain: PlainOrder;

  constructor(
    private readonly trace: Trace,
    private readonly roots: Int32Array,
    private readonly reading?: Reading,
  ) {
    this.plain = new PlainOrder(trace);
  }

  get order(): Order {
    return (this.built ??= this.reading ? new Order(this.trace, this.reading) : orderOf(this.trace));
  }

  get effort(): number {
    return this.built?.effort ?? 0;
  }

  /** Whether `a` happens before `b`. Uses by one command, or by one thread, are the concern of neither race. */
  before(a: Use, b: Use): boolean {
    if (a.by === 'command' && b.by === 'command') {
      if (a.command === b.command || inQueueOrder(this.trace, a.command, b.command)) return true;
      // A search from one child to another would pass through all their siblings.
      const [first, second] = [this.roots[a.command], this.roots[b.command]];
      const isChild = first !== a.command || second !== b.command;
      if (isChild && first !== second && this.completesBefore(first, second)) return true;
    } else if (a.by === 'host' && b.by === 'host' && a.position.callback === b.position.callback) return true;
    const [from, to] = [this.lastMoment(a), this.firstMoment(b)];
    return from === NONE || (to !== NONE && this.order.precedes(from, to));
  }

  ordered(a: Use, b: Use): boolean {
    return this.before(a, b) || this.before(b, a);
  }

  /** Whether one command, with all its children, is complete before the other starts. */
  completesBefore(a: number, b: number): boolean {
    return inQueueOrder(this.trace, a, b) || this.order.precedes(completionOf(a), startOf(b));
  }

  /** NONE for the main thread before its first call. */
  firstMoment(use: Use): Moment {
    if (use.by === 'command') return startOf(use.command);
    const { call, callback } = use.position;
    if (call !== NONE) return this.order.moments.returnOf(call);
    return callback === NONE ? NONE : this.order.moments.callbackStart(callback);
  }

  lastMoment(use: Use): Moment {
    if (use.by === 'host') return this.firstMoment(use);
    return use.group < 0 ? endOf(use.command) : this.order.moments.groupEnd(use.command, use.group);
  }

  /** Whether the main thread ever waits until the command is complete. */
  isAwaited(command: number): boolean {
    return this.plain.isAwaited(command) || this.order.firstCallAfter(completionOf(command)) !== NONE;
  }
}

export interface Readings {
  strict: Promises;
  /** Absent where the run has nothing for it to differ in. */
  withPolls: Promises | undefined;
  before2018: Promises | undefined;
}

export function readingsOf(trace: Trace, roots: Int32Array): Readings {
  const { waits, commands } = trace;
  const hasBlockingWrite = waits.command.some(
    (command, row) => commands.kind[command] === WRITE && commands.call[command] === waits.call[row],
  );
  return {
    strict: new Promises(trace, roots),
    withPolls: waits.polled.includes(1) ? new Promises(trace, roots, { pollsSynchronize: true }) : undefined,
    before2018: hasBlockingWrite ? new Promises(trace, roots, { stagedWrites: true }) : undefined,
  };
}

/** The host command that a child descends from; a host command is its own. */
export function rootsOf({ commands }: Trace): Int32Array {
  const roots = new Int32Array(commands.length);
  for (let row = 0; row < roots.length; row++)
    roots[row] = commands.parent[row] === NONE ? row : roots[commands.parent[row]];
  return roots;
}
