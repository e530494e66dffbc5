// What the length of this run hung on: back from its end, always to whatever came last of all that was waited for.
//
// Unlike happens-before this is about one driver's timing, so a busy engine is a cause too.

import { bisectRight, greatest, rollups, sum } from 'd3-array';
import { NEVER, NONE } from '../table.ts';
import type { Trace } from '../trace.ts';
import { deviceOf } from './commands.ts';
import { mainThreadWaits } from './levels.ts';
import { prerequisitesOf } from './relatives.ts';
import { rowsWhere } from './rows.ts';

/** From `start` to `end`, a command ran, or was on its way through the driver; or else the host ran. */
export interface Leg {
  kind: 'running' | 'driver' | 'host';
  /** NONE for the host. */
  command: number;
  start: number;
  end: number;
}

/** The legs of one kind and source line. `command` is the first. */
export interface Share extends Pick<Leg, 'kind' | 'command'> {
  count: number;
  time: number;
}

/** In order of time and without gaps, from 0 to the end of the run. Empty if the host never got there. */
export function criticalPath(trace: Trace): Leg[] {
  return trace.calls.end.includes(NEVER) ? [] : new Walk(trace).legs.reverse();
}

/** The longest first. */
export function sharesOf({ commands }: Trace, legs: Leg[]): Share[] {
  const shareOf = (same: Leg[]): Share => ({
    kind: same[0].kind,
    command: same[0].command,
    count: new Set(same.map(({ command }) => command)).size,
    time: sum(same, ({ start, end }) => end - start),
  });
  return rollups(legs, shareOf, ({ kind, command }) => (kind === 'running' ? commands.site[command] : kind))
    .map(([, share]) => share)
    .sort((a, b) => b.time - a.time);
}

class Walk {
  readonly legs: Leg[] = [];
  private now: number;
  /** By command: the child that completed last, and who left it its engine or first compute unit, and when. */
  private readonly lastChild: Int32Array;
  private readonly rival: Int32Array;
  private readonly freed: Float64Array;
  /** The main thread's blocked calls. The walk has yet to pass the first `waitsLeft`. */
  private readonly waits: Int32Array;
  private waitsLeft: number;

  constructor(private readonly trace: Trace) {
    const { commands, calls } = trace;
    const { completed, parent, length } = commands;
    this.lastChild = new Int32Array(length).fill(NONE);
    this.rival = new Int32Array(length).fill(NONE);
    this.freed = new Float64Array(length);
    this.findRivals();
    this.waits = mainThreadWaits(trace);
    this.waitsLeft = this.waits.length;

    let last = NONE;
    for (let row = 0; row < length; row++) {
      if (completed[row] === NEVER) continue;
      if (completed[row] > (completed[last] ?? trace.hostEnd)) last = row;
      if (parent[row] !== NONE && completed[row] >= (completed[this.lastChild[parent[row]]] ?? 0))
        this.lastChild[parent[row]] = row;
    }
    this.now = trace.end;
    // Causes that take no time could name each other for ever.
    for (let at = last, left = 4 * length + calls.length; this.now > 0 && left > 0; left--)
      at = at === NONE ? this.leaveHost() : this.leaveCommand(at);
    this.goBack('host', NONE, 0);
  }

  private findRivals(): void {
    const { commands, groups } = this.trace;
    const holders = new Map<number, [command: number, end: number]>();
    const hold = (place: number, command: number, start: number, end: number): void => {
      const key = place * this.trace.devices.length + deviceOf(this.trace, command);
      const holder = holders.get(key);
      if (holder && holder[0] !== command && start === commands.started[command])
        [this.rival[command], this.freed[command]] = holder;
      holders.set(key, [command, end]);
    };
    for (let row = 0; row < groups.length; row++)
      hold(groups.unit[row], groups.command[row], groups.start[row], groups.end[row]);
    holders.clear();
    const { engine, started, ended } = commands;
    const transfers = rowsWhere(commands.length, (row) => engine[row] !== NONE && started[row] !== NEVER);
    for (const row of transfers.sort((a, b) => started[a] - started[b]))
      hold(engine[row], row, started[row], ended[row]);
  }

  private goBack(kind: Leg['kind'], command: number, start: number): void {
    if (start >= this.now) return;
    this.legs.push({ kind, command, start, end: this.now });
    this.now = start;
  }

  private leaveHost(): number {
    const { calls, commands } = this.trace;
    while (this.waitsLeft > 0) {
      const call = this.waits[--this.waitsLeft];
      const command = calls.waitedCommand[call];
      const completed = commands.completed[command];
      if (!(completed <= Math.min(this.now, calls.end[call]) && completed > calls.blocked[call])) continue;
      this.goBack('host', NONE, completed);
      return command;
    }
    this.goBack('host', NONE, 0);
    return NONE;
  }

  private leaveCommand(row: number): number {
    const { commands, callbacks } = this.trace;
    const { submitted, ready, started, ended, completed, parent } = commands;
    const via = (cause: number, time: number): number => (this.goBack('driver', row, time), cause);

    const child = this.lastChild[row];
    if (completed[child] > ended[row] && completed[child] <= this.now) return via(child, completed[child]);
    this.goBack('driver', row, ended[row]);
    this.goBack('running', row, started[row]);
    if (this.freed[row] > ready[row] && this.freed[row] === this.now) return this.rival[row];

    const last = greatest(prerequisitesOf(this.trace, row), ({ command }) => completed[command])?.command;
    const released = Math.min(this.now, commands.queue[row] === NONE ? completed[row] : submitted[row]);
    const fromParent = parent[row] === NONE ? 0 : Math.min(ready[row], ended[parent[row]]);
    if (last !== undefined && completed[last] <= this.now && completed[last] >= released) {
      if (completed[last] >= Math.min(fromParent, ready[row] - 1)) return via(last, completed[last]);
    }
    if (parent[row] !== NONE) return via(parent[row], fromParent);

    this.goBack('driver', row, released);
    const callback = bisectRight(callbacks.start, this.now) - 1;
    const trigger = callbacks.end[callback] >= this.now ? callbacks.command[callback] : NONE;
    if (trigger === NONE || completed[trigger] > this.now) return NONE;
    this.goBack('host', NONE, completed[trigger]);
    return trigger;
  }
}
