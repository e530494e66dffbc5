// Status queries. They order nothing (POLL-1), but their answers show the driver's pace (OPEN-2).
//
// A stepped driver keeps each answer as it is for as long as it can, and offers every later one as a choice.
// A loop that still asks after PATIENCE equal answers is a wait: a turn in which it goes on waiting is taken to bring
// it back to the same state. So only its first turn after each change is varied, and a status short of complete that
// does not end it is tried once, not in combination with every later choice.

import { siteKey } from '../../trace/query/keys.ts';
import type { ChoicePoint } from '../choices.ts';
import { isPending, State, type Command } from '../command.ts';
import type { Queues } from '../queues.ts';
import { lineOf, type Simulation } from '../simulation.ts';
import type { Calls, Repeatable } from './calls.ts';
import { Hung, PATIENCE, type Waiting } from './waiting.ts';

/** How many of a run of equal answers are offered as choices, in a loop that is not known to be a wait. */
const OFFERED = 16;
/** The driver's patience with a loop that is known to be a wait. */
const PATIENCE_IN_A_WAIT = 2;
const VISIBLE_STATES = [State.complete, State.running, State.submitted] as const;

/** The queries about one command at one site. */
interface Question {
  command: Command;
  site: number;
  /** The name under which its site may be known as a wait. */
  loop: string;
  /** When it was last asked, counted in queries. */
  askedAt: number;
  /** How many answers had changed when the current run of equal ones began, and its length. */
  epoch: number;
  streak: number;
  /** The position among the run's choices just after one that gave it a status short of complete. */
  partlyAnsweredAt: number | undefined;
}

export class Polls {
  private readonly lastCalls = new Map<Command, Repeatable>();
  private readonly askedWhileIdle = new Map<Command, number>();
  private readonly questions = new Map<Command, Map<number, Question>>();
  /** Asked more often than was offered, and not known to be a wait. */
  private readonly longStreaks = new Set<Question>();
  private readonly occurrences: number[] = [];
  private readonly askers = new Map<ChoicePoint, Question>();
  private asked = 0;
  private epoch = 0;
  /** The first partial answer after which a wait went on. */
  private detour: { question: Question; from: number } | undefined;

  constructor(
    private readonly simulation: Simulation,
    private readonly queues: Queues,
    private readonly calls: Calls,
    private readonly waiting: Waiting,
  ) {}

  poll(command: Command): number {
    const { calls, waiting } = this;
    const { trace, choices } = this.simulation;
    const { footprint } = waiting.callbacks;
    if (footprint && !waiting.callbacks.runsAfter(command)) {
      footprint.add('user-events', 'read');
      footprint.seesPace ||= calls.inCallback;
    }
    if (choices.stepped && isPending(command)) this.chooseProgress(command);
    const status = command.executionStatus;
    const last = this.lastCalls.get(command);
    const call = calls.repeat(last, status);
    trace.calls.columns.command[calls.position.call] = command.row;
    if (call !== last) {
      this.lastCalls.set(command, call);
      if (!isPending(command)) calls.waited(command, true);
    }
    if (isPending(command)) choices.metVisible = true;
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
    const { simulation, detour } = this;
    for (const { site } of this.longStreaks) {
      simulation.choices.leaveUncovered(
        `answers that change after more than ${OFFERED} polls at ${lineOf(simulation, site)} (OPEN-2)`,
      );
    }
    if (!detour) return;
    for (const point of simulation.choices.points.slice(detour.from)) {
      if (this.askers.get(point) !== detour.question) point.worthTrying = [];
    }
  }

  private chooseProgress(command: Command): void {
    const { trace, choices } = this.simulation;
    const question = this.ask(command);
    const { site } = question;
    const options = this.answersTo(question);
    question.askedAt = ++this.asked;
    const occurrence = (this.occurrences[site] ??= 0);
    if (options.length > 1) this.occurrences[site]++;
    const name = (): string => `${siteKey(trace, site)}#${occurrence}`;
    const { taken, point } = choices.offer('poll', name, options.length);
    if (point) this.askers.set(point, question);

    const state = options[taken];
    if (state === undefined) return;
    this.waiting.settle(command, state);
    this.epoch++;
    if (state < State.complete && taken !== 0) question.partlyAnsweredAt ??= choices.points.length;
  }

  /** The states that the driver may bring the command to. Undefined leaves it as it is. */
  private answersTo(question: Question): (State | undefined)[] {
    const { command, loop, streak, partlyAnsweredAt } = question;
    const isWait = this.simulation.choices.isKnownWait(loop);
    const prospect = this.queues.prospect(command);
    const furthest = !command.queue ? State.queued : prospect === 'gated' ? State.submitted : State.complete;
    const later = VISIBLE_STATES.filter((state) => state > command.state && state <= furthest);
    const offeredInAWait = partlyAnsweredAt === undefined ? 1 : 0;
    if (streak <= (isWait ? offeredInAWait : OFFERED)) return [undefined, ...later];
    if (!isWait && later.length > 0) this.longStreaks.add(question);
    if (streak <= (isWait ? PATIENCE_IN_A_WAIT : PATIENCE)) return [];

    if (!isWait) this.recognizeWait(question);
    if (partlyAnsweredAt !== undefined) this.detour ??= { question, from: partlyAnsweredAt };
    if (prospect === 'completes') return later;
    return command.promised && command.state === State.queued ? [State.submitted] : [];
  }

  private ask(command: Command): Question {
    const { site } = this.calls;
    const { epoch } = this;
    let bySite = this.questions.get(command);
    if (!bySite) this.questions.set(command, (bySite = new Map()));
    let question = bySite.get(site);
    if (!question) {
      const loop = `wait ${siteKey(this.simulation.trace, site)}`;
      question = { command, site, loop, askedAt: 0, epoch, streak: 0, partlyAnsweredAt: undefined };
      bySite.set(site, question);
    }
    if (question.epoch !== epoch) Object.assign(question, { epoch, streak: 0 });
    question.streak++;
    return question;
  }

  /** The loop has outlasted the driver's patience. Its questions are those asked during its last turn. */
  private recognizeWait({ loop, askedAt }: Question): void {
    const { waits } = this.simulation.choices;
    waits.add(loop);
    this.waiting.callbacks.recognizeWait();
    for (const question of this.longStreaks) {
      if (question.askedAt < askedAt) continue;
      waits.add(question.loop);
      this.longStreaks.delete(question);
    }
  }
}
