// Orders the atomics of one launch, a step at a time, when the explorer asks for that (OPEN-18).

import type { ParkedAtomic, WorkGroup } from '../../machine/machine.ts';
import { LimitExceeded } from '../../spec/limits.ts';
import type { ChoicePoint } from '../choices.ts';
import type { Command } from '../command.ts';
import { keyOf, lineOf, type Simulation } from '../simulation.ts';

/** A launch with more steps than this has far more orders than any search could try. */
const MAX_STEPS = 512;
/** Past that, a group still stops at each atomic, far too slowly for an endless loop to meet the limit on loop steps. */
const MAX_OVERFLOWS = 100_000;

export interface Resident {
  index: number;
  group: WorkGroup;
}

interface Candidate {
  resident: Resident;
  atomic: ParkedAtomic;
}

interface Step extends Candidate {
  candidates: Candidate[];
  point: ChoicePoint | undefined;
}

export class AtomicSteps {
  private readonly steps: Step[] = [];
  private overflows = 0;

  constructor(
    private readonly simulation: Simulation,
    private readonly command: Command,
  ) {}

  /** Whether the launch may still keep this many work-items parked in order to choose among them. */
  hasRoom(parked: number): boolean {
    if (this.steps.length + parked <= MAX_STEPS) return true;
    if (this.overflows === 0) this.leaveUncovered('every order of the atomics');
    if (++this.overflows > MAX_OVERFLOWS)
      throw new LimitExceeded('a kernel made too many atomic operations to be run a step at a time');
    return false;
  }

  /** Releases one parked work-item, and returns its group. */
  releaseOne(residents: readonly Resident[]): Resident {
    const { simulation, command, steps } = this;
    const candidates = residents
      .flatMap((resident) => resident.group.parked.map((atomic) => ({ resident, atomic: { ...atomic } })))
      .sort((a, b) => a.resident.index - b.resident.index || a.atomic.item - b.atomic.item);
    const name = (): string => `${keyOf(simulation, command)} ${steps.length}`;
    const actor = (option: number): string =>
      `${candidates[option].resident.index} ${candidates[option].atomic.item}`;
    const { taken, point } = simulation.choices.offer('atomic', name, candidates.length, actor);
    const { resident, atomic } = candidates[taken];
    steps.push({ resident, atomic, candidates, point });
    resident.group.release(atomic.item);
    return resident;
  }

  /** Partial-order reduction: at each step, only a work-item that later conflicts with it is worth going first. */
  narrow(): void {
    if (this.mayNoticeStaleness()) this.leaveUncovered('older values that an atomic load may return');
    this.steps.forEach((step, position) => {
      if (!step.point) return;
      const rivals = this.steps.slice(position + 1).filter((later) => conflict(step, later));
      const options = rivals.map((rival) => step.candidates.findIndex((other) => sameItem(other, rival)));
      // A rival that was not yet parked may be brought forward by any of the others.
      if (!options.includes(-1)) step.point.worthTrying = [...new Set(options)];
    });
  }

  /**
   * Where work-items contend for one object alone, a load of an older value is that load made sooner (ATOM-1), which
   * is explored. A second object, a meeting between two of them, or a spurious failure breaks that.
   */
  private mayNoticeStaleness(): boolean {
    const { steps } = this;
    if (!steps.some(({ atomic }) => atomic.mayBeStale)) return false;
    const contended = steps.filter((step) => steps.some((other) => conflict(step, other)));
    const doubtful = contended.filter(({ atomic }) => atomic.mayBeStale);
    if (doubtful.length === 0) return false;
    const meetsAnother = (step: Step): boolean =>
      step.atomic.meets &&
      contended.some((other) => other.resident.index === step.resident.index && !sameItem(step, other));
    return (
      doubtful.some(({ atomic }) => atomic.writes) ||
      contended.some((step) => !sameObject(step, contended[0]) || meetsAnother(step))
    );
  }

  private leaveUncovered(what: string): void {
    const { simulation, command } = this;
    const line = lineOf(simulation, simulation.trace.commands.columns.site[command.row]);
    simulation.choices.leaveUncovered(`${what} in the kernel launched at ${line} (OPEN-18)`);
  }
}

function sameItem(a: Candidate, b: Candidate): boolean {
  return a.resident.index === b.resident.index && a.atomic.item === b.atomic.item;
}

function conflict(a: Candidate, b: Candidate): boolean {
  return !sameItem(a, b) && (a.atomic.writes || b.atomic.writes) && sameObject(a, b);
}

function sameObject(a: Candidate, b: Candidate): boolean {
  return (
    a.atomic.storage === b.atomic.storage &&
    a.atomic.offset === b.atomic.offset &&
    (a.atomic.storage !== null || a.resident.index === b.resident.index)
  );
}
