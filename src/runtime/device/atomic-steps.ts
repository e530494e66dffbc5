// Orders the atomics of one launch, a step at a time, when the explorer asks for that (OPEN-18).

import type { ParkedAtomic, WorkGroup } from '../../machine/machine.ts';
import type { ChoicePoint } from '../choices.ts';
import type { Command } from '../command.ts';
import { keyOf, lineOf, type Simulation } from '../simulation.ts';

/** A launch with more steps than this has far more orders than any search could try. */
const MAX_STEPS = 512;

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

  constructor(
    private readonly simulation: Simulation,
    private readonly command: Command,
  ) {}

  /** Whether the launch may still keep this many work-items parked in order to choose among them. */
  hasRoom(parked: number): boolean {
    if (this.steps.length + parked <= MAX_STEPS) return true;
    this.leaveUncovered('the order of atomics');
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
    this.steps.forEach((step, position) => {
      if (step.atomic.mayBeStale && this.steps.some((other) => conflict(step, other))) {
        this.leaveUncovered('older values that an atomic load may return');
      }
      if (!step.point) return;
      const rivals = this.steps.slice(position + 1).filter((later) => conflict(step, later));
      const options = rivals.map((rival) => step.candidates.findIndex((other) => sameItem(other, rival)));
      // A rival that was not yet parked may be brought forward by any of the others.
      if (!options.includes(-1)) step.point.worthTrying = [...new Set(options)];
    });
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
  return (
    !sameItem(a, b) &&
    (a.atomic.writes || b.atomic.writes) &&
    a.atomic.storage === b.atomic.storage &&
    a.atomic.offset === b.atomic.offset &&
    (a.atomic.storage !== null || a.resident.index === b.resident.index)
  );
}
