// Lets a person play the driver. Nothing happens until the schedule's next move says so.
//
// A move only lifts a limit that the lifecycle then applies under its usual rules, so no list of moves can make an
// illegal run. Where the list ends, or names a move that is not legal, every limit is lifted for good.

import { move, type Decision, type Drive, type HostState, type Move } from '../../trace/playback/moves.ts';
import { NEVER, NONE } from '../../trace/table.ts';
import { isPending, State, type Command, type Queue } from '../command.ts';
import type { Host } from '../host.ts';
import type { Lifecycle } from '../lifecycle.ts';
import type { Queues } from '../queues.ts';
import { keyOf, type Simulation } from '../simulation.ts';
import type { Calls } from '../threads/calls.ts';
import { PATIENCE, type Waiting } from '../threads/waiting.ts';
import { GroupGate } from './group-gate.ts';

/** Keeps one move apart from the next on the timeline. */
const MOVE_NS = 500;
/** The host counts as looping well before a driver would give in to it unasked. */
const LOOPING_STEPS = PATIENCE / 2;
/** A decision lists the moves of this many commands. A schedule may name those of the others too. */
const LISTED_COMMANDS = 5000;
const MOVE_NAME = /^(\S+)(?: (\S+))?(?: (\d+))?$/;

interface DueCallback {
  command: Command;
  number: number;
  run(): void;
  /** Leaves it to the driver. */
  release(): void;
}

interface Parts {
  lifecycle: Lifecycle;
  queues: Queues;
  calls: Calls;
  waiting: Waiting;
  host: Host;
}

export class Director {
  readonly drive: Drive = { made: [] };
  private readonly byKey = new Map<string, Command>();
  private readonly queues = new Set<Queue>();
  /** Ready or running, and not yet let finish. */
  private readonly held = new Set<Command>();
  private readonly gates = new Map<Command, GroupGate>();
  private readonly resumers = new Map<Command, () => void>();
  private readonly due = new Set<DueCallback>();
  private readonly dueCounts = new Map<Command, number>();
  private untilBlocked = false;
  private loopAllowed = false;

  constructor(
    private readonly simulation: Simulation,
    private readonly parts: Parts,
  ) {}

  created(command: Command): void {
    this.byKey.set(keyOf(this.simulation, command), command);
    this.queues.add(command.queue!);
    command.limit = State.ready;
    command.observe(() => {
      if (command.state === State.ready && command.limit < State.complete) this.held.add(command);
      else if (command.state > State.running) this.held.delete(command);
    });
  }

  /** `resume` offers the kernel's groups to the compute units again. */
  launched(command: Command, resume: () => void): void {
    this.resumers.set(command, resume);
  }

  gateFor(command: Command, groups: number): GroupGate {
    const gate = new GroupGate(command, groups);
    this.gates.set(command, gate);
    return gate;
  }

  callbackDue(command: Command, run: () => void, release: () => void): void {
    const number = this.dueCounts.get(command) ?? 0;
    this.dueCounts.set(command, number + 1);
    this.due.add({ command, number, run, release });
  }

  /** After a call or a sleep, and at a fuel tick, which is a decision only in a long loop. */
  hostPaused(at: 'call' | 'tick'): void {
    const { calls, waiting } = this.parts;
    if (calls.inCallback) return;
    const loops = (): boolean => waiting.idleSteps > LOOPING_STEPS;
    if (at === 'tick' && !loops()) return;
    this.settle();
    this.loopAllowed &&= loops();
    if (this.loopAllowed || (this.untilBlocked && !loops())) return;
    while (this.hasMoves && this.decide(loops() && this.owesProgress(false) ? 'looping' : 'free', []));
    this.loopAllowed = loops();
  }

  /** The host cannot go on, and nothing is under way. Either makes a move, or hands over to the driver. */
  hostBlocked(awaited: readonly Command[]): void {
    const hasExited = this.simulation.trace.hostEnd !== NEVER;
    if (hasExited && !this.hasMoves) this.release();
    else this.decide(hasExited ? 'exited' : 'blocked', awaited.filter(isPending));
  }

  private get hasMoves(): boolean {
    return this.owesProgress(true) || [...this.queues].some(({ unsubmitted }) => unsubmitted.length > 0);
  }

  private owesProgress(blocked: boolean): boolean {
    return this.held.size > 0 || (this.due.size > 0 && this.mayCallBack(blocked));
  }

  private mayCallBack(blocked: boolean): boolean {
    return !this.parts.calls.inCallback && (blocked || !this.parts.host.heldMutexes?.().length);
  }

  /** Returns whether there is another decision to make before the host goes on. */
  private decide(host: HostState, awaited: readonly Command[]): boolean {
    const { clock, choices } = this.simulation;
    const legal = choices.chooseMove((name) => this.find(name, host));
    if (legal) this.drive.made.push(legal.move);
    else this.drive.decision = this.describe(host, awaited);
    clock.elapse(MOVE_NS);
    this.untilBlocked = false;
    if (legal) legal.make();
    else this.release();
    if (!this.simulation.director || legal!.move.command === NONE) return false;
    this.settle();
    return true;
  }

  private find(name: string, host: HostState): { move: Move; make(): void } | undefined {
    const [, kind, key, digits] = MOVE_NAME.exec(name) ?? [];
    if (name === 'rest') return { move: move(name), make: () => this.release() };
    if (name === 'host' || name === 'host-until-blocked') {
      const make = (): void => void (this.untilBlocked = name !== 'host');
      return host === 'free' ? { move: move(name), make } : undefined;
    }
    const command =
      this.byKey.get(key) ??
      [...this.due].find((due) => keyOf(this.simulation, due.command) === key)?.command;
    if (!command) return undefined;
    const number = digits === undefined ? NONE : Number(digits);
    if (kind === 'group' && this.gates.get(command)?.mayChoose(number)) {
      const make = (): void => {
        this.gates.get(command)!.choose(number);
        this.resumers.get(command)!();
      };
      return { move: move(kind, command.row, number), make };
    }
    const found = this.movesOf(command, host).find((each) => each.kind === kind && each.number === number);
    return found && { move: found, make: () => this.make(found, command) };
  }

  private movesOf(command: Command, host: HostState): Move[] {
    const { row, queue } = command;
    const moves: Move[] = [];
    if (queue?.unsubmitted.at(-1) === command) moves.push(move('submit', row));
    if (this.held.has(command)) {
      if (command.limit === State.ready && command.work && command.status === 0)
        moves.push(move('start', row));
      moves.push(move('finish', row));
    }
    if (this.dueCounts.has(command) && this.mayCallBack(host === 'blocked' || host === 'exited')) {
      for (const due of this.due) if (due.command === command) moves.push(move('callback', row, due.number));
    }
    return moves;
  }

  private make({ kind, number }: Move, command: Command): void {
    if (kind === 'submit') this.parts.queues.submit(command.queue!, 'driver', NONE);
    else if (kind === 'start') this.parts.lifecycle.demand([command], State.running);
    else if (kind === 'finish') this.letFinish(command);
    else {
      const callback = [...this.due].find((due) => due.command === command && due.number === number)!;
      this.due.delete(callback);
      callback.run();
    }
  }

  private letFinish(command: Command): void {
    this.held.delete(command);
    this.parts.lifecycle.demand([command], State.complete);
    if (command.state === State.running && !command.worked) this.resumers.get(command)?.();
  }

  private describe(host: HostState, awaited: readonly Command[]): Decision {
    const newest = [...this.queues].flatMap(({ unsubmitted }) => unsubmitted.slice(-1));
    const due = [...this.due].map(({ command }) => command);
    const commands = [...new Set([...newest, ...due, ...this.held])].slice(0, LISTED_COMMANDS);
    const spare = new Map<Command, number>();
    for (const command of due) spare.set(command, (spare.get(command) ?? 0) + 1);
    const isNotDue = (command: Command): boolean =>
      spare.set(command, (spare.get(command) ?? 0) - 1).get(command)! < 0;
    return {
      trace: this.simulation.trace.snapshot(this.simulation.clock.now),
      host,
      awaited: awaited.map(({ row }) => row),
      moves: [
        ...(host === 'free' ? [move('host'), move('host-until-blocked')] : []),
        ...commands.flatMap((command) => this.movesOf(command, host)),
      ],
      kernels: [...this.gates]
        .filter(([command]) => this.held.has(command))
        .map(([{ row }, { groups, chosen }]) => ({ command: row, groups, chosen: [...chosen] })),
      callbacksNotDue: this.parts.waiting.callbacks
        .awaited()
        .filter(isNotDue)
        .map(({ row }) => row),
    };
  }

  private settle(): void {
    const { clock } = this.simulation;
    while (clock.nextTime < Infinity) clock.fireNext();
  }

  private release(): void {
    this.simulation.director = undefined;
    for (const command of this.byKey.values()) if (isPending(command)) this.letFinish(command);
    for (const callback of this.due) callback.release();
  }
}
