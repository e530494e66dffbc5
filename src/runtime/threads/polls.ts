// Status queries. They order nothing (POLL-1), but their answers show the driver's pace (OPEN-2).
//
// A stepped driver keeps each answer as it is for as long as it can, and offers every later one as a choice.
// A loop that still asks after PATIENCE equal answers is taken as one wait, so only its first polls are varied.

import { siteKey } from '../../trace/query/keys.ts';
import type { ChoicePoint } from '../choices.ts';
import { isPending, State, type Command } from '../command.ts';
import type { Queues } from '../queues.ts';
import { lineOf, type Simulation } from '../simulation.ts';
import type { Calls, Repeatable } from './calls.ts';
import { Hung, PATIENCE, type Waiting } from './waiting.ts';

/** How many polls of a run of equal answers are offered as choices: in any loop, and in one that only waits. */
const OFFERED = 16;
const OFFERED_IN_A_WAIT = 2;
const VISIBLE_STATES = [State.submitted, State.running, State.complete] as const;

/** Equal answers about one command, at one site. */
interface Streak {
  site: number;
  status: number;
  length: number;
  points: ChoicePoint[];
}

export class Polls {
  /** Some query was made while its answer could still vary. */
  any = false;
  private readonly lastCalls = new Map<Command, Repeatable>();
  private readonly askedWhileIdle = new Map<Command, number>();
  private readonly streaks = new Map<Command, Map<number, Streak>>();
  private readonly longStreaks = new Set<Streak>();
  private readonly waitingSites = new Set<number>();
  private readonly occurrences: number[] = [];

  constructor(
    private readonly simulation: Simulation,
    private readonly queues: Queues,
    private readonly calls: Calls,
    private readonly waiting: Waiting,
  ) {}

  poll(command: Command): number {
    const { calls, waiting } = this;
    const { trace, choices } = this.simulation;
    if (choices.stepped && isPending(command)) this.chooseProgress(command);
    const status = command.executionStatus;
    const last = this.lastCalls.get(command);
    const call = calls.repeat(last, status);
    trace.calls.columns.command[calls.position.call] = command.row;
    if (call !== last) {
      this.lastCalls.set(command, call);
      if (!isPending(command)) calls.waited(command, true);
    }
    if (isPending(command)) this.any = choices.metVisible = true;
    if (waiting.idle(calls.site, 1) === 1) this.askedWhileIdle.clear();
    const asked = (this.askedWhileIdle.get(command) ?? 0) + 1;
    this.askedWhileIdle.set(command, asked);
    // A pass over many events is no waiting loop, however long it is.
    if (waiting.idleForEver && asked > PATIENCE)
      throw new Hung('polling', [command], calls.site, calls.position.call);
    return status;
  }

  /** At the end of a run. */
  finish(): void {
    for (const { site } of this.longStreaks) {
      const line = lineOf(this.simulation, site);
      this.simulation.choices.leaveUncovered(
        `answers that change after more than ${OFFERED} polls at ${line} (OPEN-2)`,
      );
    }
  }

  private chooseProgress(command: Command): void {
    const { calls } = this;
    const streak = this.streakOf(command);
    const isWait = this.waitingSites.has(calls.site);
    const prospect = this.queues.prospect(command);
    const furthest = !command.queue ? State.queued : prospect === 'gated' ? State.submitted : State.complete;
    const later = VISIBLE_STATES.filter((state) => state > command.state && state <= furthest).reverse();
    if (++streak.length > OFFERED && !isWait) this.longStreaks.add(streak);

    let options: (State | undefined)[] = [];
    if (streak.length > (isWait ? OFFERED_IN_A_WAIT : PATIENCE)) {
      this.recognizeWaits();
      if (prospect === 'completes') options = later;
      else if (command.promised && command.state === State.queued) options = [State.submitted];
    } else if (streak.length <= OFFERED) options = [undefined, ...later];

    const { trace, choices } = this.simulation;
    const occurrence = (this.occurrences[calls.site] ??= 0);
    if (options.length > 1) this.occurrences[calls.site]++;
    const { taken, point } = choices.offer(
      'poll',
      () => `${siteKey(trace, calls.site)}#${occurrence}`,
      options.length,
    );
    if (point && options[0] === undefined) streak.points.push(point);
    const state = options[taken];
    if (state !== undefined) this.waiting.settle(command, state);
  }

  private streakOf(command: Command): Streak {
    const { site } = this.calls;
    let bySite = this.streaks.get(command);
    if (!bySite) this.streaks.set(command, (bySite = new Map()));
    let streak = bySite.get(site);
    if (streak?.status !== command.executionStatus) {
      bySite.set(site, (streak = { site, status: command.executionStatus, length: 0, points: [] }));
    }
    return streak;
  }

  /** Every long streak belongs to the loop that has outlasted the driver's patience. */
  private recognizeWaits(): void {
    for (const { site, points } of this.longStreaks) {
      this.waitingSites.add(site);
      for (const point of points.slice(OFFERED_IN_A_WAIT)) point.worthTrying = [];
    }
    this.longStreaks.clear();
  }
}
