// Moves each command through the states of STATE-1, as far as its prerequisites and the driver allow.

import type { Caller } from '../machine/machine.ts';
import { CL } from '../spec/constants.ts';
import { LimitExceeded, LIMITS } from '../spec/limits.ts';
import { formatCount } from '../trace/query/units.ts';
import { COMMAND_KINDS, DEPENDENCY_KINDS, type CommandKind, type DependencyKind } from '../trace/trace.ts';
import { PACES } from './choices.ts';
import { Command, isPending, NO_COMMANDS, State, type Queue } from './command.ts';
import { chooseFor, lineOf, shortKeyOf, type Simulation } from './simulation.ts';

/** A command without work takes this long, and so does news of a last child's completion. */
const SIGNAL_NS = 200;
const DELAY_NS = {
  usual: 0,
  late: 0,
  'at-once': 0,
  slow: 9000,
  slower: 40_000,
  'at-once-but-slow': 3_141_593,
} as const;

export interface Origin {
  site: number;
  occurrence: number;
  parent?: Command;
  caller?: Caller;
}

export class Lifecycle {
  /** Commands that only their `limit` keeps from going on. */
  private readonly held = new Set<Command>();
  /** Counts changes of state, so that a waiting host can tell whether anything has happened. */
  changes = 0;
  private pending = 0;

  /** `execute` hands a ready command's work to its device, which calls `start` and then `finishWork`. */
  constructor(
    private readonly simulation: Simulation,
    private readonly execute: (command: Command) => void,
  ) {}

  create(kind: CommandKind, queue: Queue | undefined, origin: Origin): Command {
    const { trace, clock, choices } = this.simulation;
    if (trace.commands.length >= LIMITS.commands) {
      throw new LimitExceeded(`the program made more than ${formatCount(LIMITS.commands)} commands`);
    }
    if (++this.pending > LIMITS.pendingCommands) {
      const limit = formatCount(LIMITS.pendingCommands);
      throw new LimitExceeded(`the program passed the limit of ${limit} commands that are not complete`);
    }
    const { parent } = origin;
    if (parent && parent.depth >= LIMITS.childDepth) {
      const limit = formatCount(LIMITS.childDepth);
      throw new LimitExceeded(`children enqueued children past the limit of ${limit} generations`);
    }
    const command = new Command(trace.commands.add(), kind, queue, parent);
    const { row } = command;
    const { columns } = trace.commands;
    columns.kind[row] = COMMAND_KINDS.indexOf(kind);
    columns.site[row] = origin.site;
    columns.occurrence[row] = origin.occurrence;
    columns.queued[row] = clock.now;
    columns.refused[row] = 0;
    if (parent) {
      columns.parent[row] = parent.row;
      columns.workItem[row] = origin.caller!.item;
      columns.workGroup[row] = origin.caller!.group;
      command.depth = parent.depth + 1;
      if (choices.open) command.shortKey = shortKeyOf(this.simulation, command);
    }
    this.changes++;
    if (!queue) {
      this.enter(command, State.submitted, columns.submitted);
      return command;
    }
    columns.queue[row] = queue.row;
    if (parent) parent.pendingChildren++;
    if (choices.open) command.pace = PACES[chooseFor(this.simulation, 'pace', command, PACES.length)];
    if (choices.stepped && !parent) command.limit = State.queued;
    else if (command.pace === 'late') command.limit = State.ready;
    this.simulation.director?.created(command);
    return command;
  }

  require(command: Command, prerequisites: readonly Command[], kind: DependencyKind): void {
    const { dependencies } = this.simulation.trace;
    if (kind === 'wait-list') command.listed = prerequisites;
    for (const prerequisite of prerequisites) {
      const row = dependencies.add();
      dependencies.columns.command[row] = command.row;
      dependencies.columns.prerequisite[row] = prerequisite.row;
      dependencies.columns.kind[row] = DEPENDENCY_KINDS.indexOf(kind);
      if (isPending(prerequisite)) {
        command.unmet++;
        if (prerequisite.dependents) prerequisite.dependents.push(command);
        else prerequisite.dependents = [command];
        if (command.prerequisites === NO_COMMANDS) command.prerequisites = [prerequisite];
        else (command.prerequisites as Command[]).push(prerequisite);
      } else if (prerequisite.status < 0) this.inheritFailure(command, prerequisite);
    }
  }

  /** One of the conditions counted in `unmet` now holds. */
  satisfy(command: Command): void {
    if (--command.unmet === 0) this.advance(command);
  }

  advance(command: Command): void {
    const { columns } = this.simulation.trace.commands;
    if (command.state === State.queued) {
      if (!command.flushed || !this.mayReach(command, State.submitted)) return;
      this.enter(command, State.submitted, columns.submitted);
    }
    if (command.state === State.submitted) {
      if (command.unmet > 0) return;
      this.enter(command, State.ready, columns.ready);
    }
    if (command.state === State.ready) {
      if (command.dispatched || !this.mayReach(command, State.running)) return;
      command.dispatched = true;
      if (command.pace === 'usual') this.dispatch(command);
      else this.simulation.clock.after(DELAY_NS[command.pace], () => this.dispatch(command));
    } else if (command.state === State.running && command.worked && this.mayReach(command, State.ended)) {
      this.enter(command, State.ended, columns.ended);
      if (command.pendingChildren === 0) this.complete(command);
    }
  }

  start(command: Command): void {
    this.enter(command, State.running, this.simulation.trace.commands.columns.started);
  }

  finishWork(command: Command): void {
    command.worked = true;
    this.advance(command);
  }

  /** Ends a command with its `status`. A user event is completed directly. */
  complete(command: Command): void {
    const { clock, trace } = this.simulation;
    const { dependents, retire, parent } = command;
    this.pending--;
    trace.commands.columns.status[command.row] = command.status;
    this.enter(command, State.complete, trace.commands.columns.completed);
    command.prerequisites = command.listed = NO_COMMANDS;
    command.dependents = command.observers = command.work = command.retire = undefined;
    retire?.();
    for (const dependent of dependents ?? NO_COMMANDS) {
      if (command.status < 0) this.inheritFailure(dependent, command);
      this.satisfy(dependent);
    }
    if (parent && command.queue) {
      if (command.status < 0 && parent.status === 0) parent.status = command.status;
      if (--parent.pendingChildren === 0 && parent.state === State.ended) {
        clock.after(SIGNAL_NS, () => this.complete(parent));
      }
    }
  }

  /** Lets the commands reach `state`, and so all that they wait for complete. Returns whether that freed any. */
  demand(commands: readonly Command[], state: State): boolean {
    let freed = false;
    const needed: Command[] = [];
    const raise = (command: Command, limit: State): void => {
      if (command.demanded || !isPending(command)) return;
      command.demanded = limit === State.complete;
      if (limit >= State.running) for (const prerequisite of command.prerequisites) needed.push(prerequisite);
      if (command.limit >= limit) return;
      command.limit = limit;
      if (!this.held.delete(command)) return;
      freed = true;
      this.advance(command);
    };
    for (const command of commands) raise(command, state);
    while (needed.length > 0) raise(needed.pop()!, State.complete);
    return freed;
  }

  /** Frees the command that has been held longest. Returns false if none is held. */
  releaseOne(): boolean {
    const [oldest] = this.held;
    return oldest !== undefined && this.demand([oldest], State.complete);
  }

  private dispatch(command: Command): void {
    const { clock } = this.simulation;
    if (command.status < 0) clock.after(SIGNAL_NS, () => this.complete(command));
    else if (command.work) this.execute(command);
    else {
      this.start(command);
      clock.after(SIGNAL_NS, () => this.finishWork(command));
    }
  }

  private mayReach(command: Command, state: State): boolean {
    if (command.limit < state) this.held.add(command);
    return command.limit >= state;
  }

  private enter(command: Command, state: State, times: Float64Array): void {
    command.state = state;
    times[command.row] = this.simulation.clock.now;
    this.changes++;
    if (command.observers) for (const observer of command.observers) observer();
  }

  /** ERR-1 binds only a listed event. AMB-12 terminates the other dependents too, unless a choice lets them run. */
  private inheritFailure(command: Command, failed: Command): void {
    const { simulation } = this;
    if (command.status < 0) return;
    if (command.listed.includes(failed) || chooseFor(simulation, 'failure', command, 2) === 0) {
      command.status = CL.CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    if (failed.queue) return;
    const line = lineOf(simulation, simulation.trace.commands.columns.site[failed.row]);
    simulation.choices.leaveUncovered(`what a driver does after the user event of ${line} fails (OPEN-14)`);
  }
}
