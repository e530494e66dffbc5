// Orders the atomics of one launch, a step at a time, and settles what each load returns, when the explorer asks for
// that (OPEN-18).

import type { WorkGroup } from '../../machine/machine.ts';
import { conflict, type Contest, contestsIn } from '../../machine/stepping/contests.ts';
import { areInterchangeable } from '../../machine/stepping/interchange.ts';
import { mayBeReordered, meetBetween } from '../../machine/stepping/reordering.ts';
import { type StepChoices, StepLog } from '../../machine/stepping/step-log.ts';
import type { Step, Turn } from '../../machine/stepping/steps.ts';
import { ENUMERATORS } from '../../spec/builtins/constants.ts';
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

interface Offer {
  turn: number;
  candidates: { resident: Resident; item: number }[];
  point: ChoicePoint;
}

export class AtomicSteps implements StepChoices {
  readonly log = new StepLog(this);
  private readonly offers: Offer[] = [];
  private readonly answers = new Map<Step, ChoicePoint | undefined>();
  private overflows = 0;

  constructor(
    private readonly simulation: Simulation,
    private readonly command: Command,
  ) {}

  get offering(): boolean {
    return this.overflows === 0;
  }

  /** Whether the launch may still keep this many work-items parked in order to choose among them. */
  hasRoom(parked: number): boolean {
    if (this.log.turns.length + parked <= MAX_STEPS) return true;
    if (++this.overflows > MAX_OVERFLOWS)
      throw new LimitExceeded('a kernel made too many atomic operations to be run a step at a time');
    return false;
  }

  /** Releases one parked work-item, and returns its group. */
  releaseOne(residents: readonly Resident[]): Resident {
    const candidates = residents
      .flatMap((resident) => resident.group.parked.map(({ item }) => ({ resident, item })))
      .sort((a, b) => a.resident.index - b.resident.index || a.item - b.item);
    const turn = this.log.turns.length;
    const actor = (option: number): string =>
      `${candidates[option].resident.index} ${candidates[option].item}`;
    const { taken, point } = this.simulation.choices.offer(
      'atomic',
      () => this.nameOf(turn),
      candidates.length,
      actor,
    );
    if (point) this.offers.push({ turn, candidates, point });
    const { resident, item } = candidates[taken];
    resident.group.release(item);
    return resident;
  }

  answer(step: Step): number {
    const options = this.offering ? step.answers : 1;
    const { taken, point } = this.simulation.choices.offer('answer', () => this.nameOf(step.turn), options);
    this.answers.set(step, point);
    return taken;
  }

  stuttered(): void {
    this.simulation.choices.repeatsAnother();
  }

  /** Keeps only the options that could make a difference, and names what no option covers. */
  narrow(): void {
    const { log, offers } = this;
    this.simulation.heartbeat(2 * log.turns.length + log.touches.length / 8);
    const contests = contestsIn(log);
    const settled = log.hasAllTurns && (contests.length === 0 || areInterchangeable(log, contests));
    if (settled) for (const { point } of offers) point.worthTrying = [];
    else if (!this.offering) return this.leaveUncovered('every order of the atomics');
    else this.narrowOrders(contests);
    if (!settled) this.simulation.heartbeat(log.turns.length ** 2 / 64);

    // Where work-items contend for one object alone, a load of an older value is that load made sooner (ATOM-1).
    const [only] = contests;
    const isSooner =
      !settled && contests.length === 1 && !only.some((a) => only.some((b) => meetBetween(a, b)));
    const retried = this.onlyRetried();
    for (const [{ answers, maySpuriouslyFail, address }, point] of this.answers) {
      if (retried.has(address)) {
        if (point) point.worthTrying = [];
      } else if (!point) this.leaveUncovered('every answer that an atomic may get');
      else if (isSooner) point.worthTrying = maySpuriouslyFail ? [answers - 1] : [];
    }
    if (settled) return;
    if (mayBeReordered(contests)) this.leaveUncovered('atomics that take effect out of program order');
    if (!isSooner && log.olderValues.mayMissSome)
      this.leaveUncovered('every order of seq_cst operations among weaker atomics');
  }

  /** Objects that only loops of one operation touch. There a weak answer causes a retry, or skips one that is futile. */
  private onlyRetried(): Set<number> {
    const operations = new Map<number, string | undefined>();
    for (const { step } of this.log.turns) {
      if (!step) continue;
      const { address, atomic, floats } = step;
      const agrees = !operations.has(address) || operations.get(address) === atomic.retries;
      operations.set(address, agrees && !floats.some(Number.isNaN) ? atomic.retries : undefined);
    }
    return new Set([...operations].flatMap(([address, operation]) => (operation ? address : [])));
  }

  /** Partial-order reduction: at each turn, only a work-item that later conflicts with it is worth going first. */
  private narrowOrders(contests: Contest[]): void {
    const { turns } = this.log;
    const contended = new Set(contests.flat());
    const isSeqCst = ({ step }: Turn): boolean => !step || step.order === ENUMERATORS.memory_order_seq_cst;
    const conflicts = (a: Turn, b: Turn): boolean => {
      if (!a.step || !b.step) return a.actor !== b.actor && isSeqCst(a) && isSeqCst(b);
      return a.step.address === b.step.address && contended.has(a.step) && conflict(a.step, b.step);
    };
    for (const { turn, candidates, point } of this.offers) {
      const rivals = turns.slice(turn + 1).filter((later) => conflicts(turns[turn], later));
      const options = [...new Set(rivals.map(({ actor }) => actor))].flatMap(({ group, item }) => {
        const own = candidates.findIndex((each) => each.item === item && each.resident.index === group);
        if (own >= 0) return own;
        const mates = [...candidates.keys()].filter((option) => candidates[option].resident.index === group);
        // A rival that was not yet parked waits at a meeting for the rest of its group, or in a loop for anybody.
        return mates.length > 0 ? mates : [...candidates.keys()];
      });
      point.worthTrying = [...new Set(options)];
    }
  }

  private nameOf(turn: number): string {
    return `${keyOf(this.simulation, this.command)} ${turn}`;
  }

  private leaveUncovered(what: string): void {
    const { simulation, command } = this;
    const line = lineOf(simulation, simulation.trace.commands.columns.site[command.row]);
    simulation.choices.leaveUncovered(`${what} in the kernel launched at ${line} (OPEN-18)`);
  }
}
