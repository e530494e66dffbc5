// Replays a run to see the work-items of one group come to its barriers.

import type { Meeting, Stop } from '../../compiler/kernel.ts';
import type { GroupWatcher } from '../../machine/machine.ts';
import type { HostProgram } from '../../runtime/host.ts';
import type { Settings } from '../../scenario/scenario.ts';
import type { Absence, Arrivals, ArrivalsRequest, Round } from '../../trace/arrivals.ts';
import { simulate, type Probe, type SimulateOptions } from '../simulate.ts';

const MOST_ROUNDS = 24;
const MOST_DIVERGENT = 8;

/** Null if the group never starts. */
export function recordArrivals(
  program: HostProgram,
  settings: Settings,
  wanted: ArrivalsRequest,
  options: SimulateOptions = {},
): Arrivals | null {
  let chosen: Register | undefined;
  const onDivergence = (register: Register): void => {
    if (!chosen?.divergent) chosen = register;
  };
  const probe: Probe = {
    connect(simulation) {
      chosen = undefined;
      simulation.watchGroup = (command, group, size) => {
        if (command !== wanted.command || (wanted.group ?? group) !== group || chosen?.divergent)
          return undefined;
        const register = new Register(group, size, onDivergence);
        chosen ??= register;
        return register;
      };
    },
    raced() {},
    faulted() {},
  };
  simulate(program, settings, { ...options, probe });
  return chosen?.close() ?? null;
}

class Register implements GroupWatcher {
  divergent = 0;
  private readonly rounds: Round[] = [];
  private total = 0;
  /** By work-item: where it last stopped, and while it waits there, its turn among all arrivals. */
  private readonly stops: (Stop | undefined)[];
  private readonly turns: Float64Array;
  private arrivals = 0;

  constructor(
    private readonly group: number,
    private readonly size: number,
    private readonly onDivergence: (register: Register) => void,
  ) {
    this.stops = Array.from({ length: size });
    this.turns = new Float64Array(size);
  }

  arrived(item: number, stop: Stop): void {
    this.stops[item] = stop;
    this.turns[item] = ++this.arrivals;
  }

  met(meeting: Stop & Meeting, items: number[] | null, [first, end]: [number, number]): void {
    const lacksSome = items !== null && items.length < end - first;
    this.total++;
    if (lacksSome ? this.divergent++ < MOST_DIVERGENT : this.total <= MOST_ROUNDS) {
      const company = Array.from({ length: end - first }, (_, index) => first + index);
      this.keep(meeting, items ?? company, company, false);
    }
    if (lacksSome) this.onDivergence(this);
    if (items) for (const item of items) this.turns[item] = 0;
    else this.turns.fill(0);
  }

  /** Those who still wait were never let on. */
  close(): Arrivals {
    const everyone = [...this.stops.keys()];
    for (const stop of new Set(this.stops)) {
      const waiting = everyone.filter((item) => this.stops[item] === stop && this.turns[item] > 0);
      if (!stop || !('subGroup' in stop) || waiting.length === 0) continue;
      this.total++;
      this.keep(stop, waiting, stop.subGroup ? waiting : everyone, true);
    }
    return { group: this.group, size: this.size, rounds: this.rounds, total: this.total };
  }

  private keep(meeting: Stop & Meeting, items: number[], company: number[], isCutShort: boolean): void {
    const present = new Set(items);
    const absent = new Map<Stop | string, Absence>();
    for (const item of company.filter((other) => !present.has(other))) {
      const stop = this.stops[item];
      const isRunning = !stop || (isCutShort && this.turns[item] === 0);
      const reason = isRunning
        ? 'running'
        : stop.kind === 'end'
          ? 'returned'
          : stop === meeting
            ? 'arguments'
            : 'elsewhere';
      const key = reason === 'elsewhere' ? stop! : reason;
      if (!absent.has(key))
        absent.set(key, { items: [], reason, location: reason === 'elsewhere' ? stop!.location : undefined });
      absent.get(key)!.items.push(item);
    }
    this.rounds.push({
      number: this.total,
      name: meeting.name,
      location: meeting.location,
      arrived: items.toSorted((a, b) => this.turns[a] - this.turns[b]),
      absent: [...absent.values()],
    });
  }
}
