// Replays a run to see the work-items of one group come to its barriers, and race.

import type { Meeting, Stop } from '../../compiler/kernel.ts';
import type { KernelFault } from '../../machine/fault.ts';
import type { GroupWatcher } from '../../machine/machine.ts';
import type { HostProgram } from '../../runtime/host.ts';
import type { Settings } from '../../scenario/scenario.ts';
import type { Absence, Arrivals, ArrivalsRequest, ItemRace, Round } from '../../trace/arrivals.ts';
import { simulate, type Probe, type SimulateOptions } from '../simulate.ts';

const MOST_ROUNDS = 24;
const MOST_DIVERGENT = 8;
/** More than any device runs at once. */
const MOST_UNDER_WAY = 1024;
/** Of the groups that are most interesting, the first is shown. */
const INTEREST = { starts: 0, races: 1, diverges: 2 };

/** Null if the group never starts. */
export function recordArrivals(
  program: HostProgram,
  settings: Settings,
  wanted: ArrivalsRequest,
  options: SimulateOptions = {},
): Arrivals | null {
  let chosen: { register: Register; interest: number } | undefined;
  let races: ItemRace[] = [];
  const underWay = new Map<number, Register>();
  const offer = (register: Register | undefined, interest: number): void => {
    if (register && interest > (chosen?.interest ?? -1)) chosen = { register, interest };
  };
  const probe: Probe = {
    connect(simulation) {
      [chosen, races] = [undefined, []];
      simulation.watchGroup = (command, group, size) => {
        const isWanted = command === wanted.command && (wanted.group ?? group) === group;
        if (!isWanted || chosen?.interest === INTEREST.diverges) return undefined;
        const register: Register = new Register(group, size, () => offer(register, INTEREST.diverges));
        underWay.set(group, register);
        if (underWay.size > MOST_UNDER_WAY) underWay.delete(underWay.keys().next().value!);
        offer(register, INTEREST.starts);
        return register;
      };
    },
    raced() {},
    faulted(fault) {
      if (fault.kind !== 'race' || fault.command !== wanted.command) return;
      races.push(raceOf(fault));
      offer(underWay.get(fault.item.linear.group), INTEREST.races);
    },
  };
  simulate(program, settings, { ...options, probe });
  if (!chosen) return null;
  const arrivals = chosen.register.close();
  return {
    ...arrivals,
    races: races.filter(({ sides }) => sides.some(({ by }) => by?.group === arrivals.group)),
  };
}

function raceOf({
  element,
  earlier,
  access,
  location,
  item,
  copy,
}: KernelFault & { kind: 'race' }): ItemRace {
  return {
    name: element.name,
    sides: [
      { kind: access, location, by: copy ? undefined : item.linear },
      { kind: earlier.kind, location: earlier.location, by: earlier.item?.linear },
    ],
  };
}

class Register implements GroupWatcher {
  private divergent = 0;
  private readonly rounds: Round[] = [];
  private total = 0;
  /** By work-item: where it last stopped, and while it waits there, its turn among all arrivals. */
  private readonly stops: (Stop | undefined)[];
  private readonly turns: Float64Array;
  private arrivals = 0;

  constructor(
    private readonly group: number,
    private readonly size: number,
    private readonly onDivergence: () => void,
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
    if (lacksSome) this.onDivergence();
    if (items) for (const item of items) this.turns[item] = 0;
    else this.turns.fill(0);
  }

  /** Those who still wait were never let on. */
  close(): Omit<Arrivals, 'races'> {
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
