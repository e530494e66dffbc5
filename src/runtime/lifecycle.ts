// Moves each command through the states of STATE-1, as far as its prerequisites and the driver allow.

import type { Caller } from '../machine/machine.ts';
import { LimitExceeded, LIMITS } from '../spec/limits.ts';
import { formatCount } from '../trace/query/units.ts';
import { COMMAND_KINDS, DEPENDENCY_KINDS, type CommandKind, type DependencyKind } from '../trace/trace.ts';
import { PACES } from './choices.ts';
import {
  Command,
  extended,
  isPending,
  NO_COMMANDS,
  State,
  type KernelWork,
  type Queue,
  type Transfer,
} from './command.ts';
import { Details, type ByteSpan } from './details.ts';
import { chooseFailedStatus, type FailedStatus } from './failures.ts';
import { chooseFor, shortKeyOf, type Simulation } from './simulation.ts';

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

/** The devices, as commands reach them. */
export interface Engines {
  /** Takes a ready command's work, and calls `start` and then `finishWork`. */
  execute(command: Command): void;
  /** A child or a parent has ended, or has failed before its start. */
  relativeEnded(command: Command): void;
}

const notify = (observer: () => void): void => observer();

export class Lifecycle {
  /** Commands that only their `limit` keeps from going on. */
  private readonly held = new Set<Command>();
  /** Counts changes of state, so that a waiting host can tell whether anything has happened. */
  changes = 0;
  private pending = 0;
  /** What this driver gives every command that it terminates. */
  private failedStatus: FailedStatus | undefined;
  private readonly details: Details;

  constructor(
    private readonly simulation: Simulation,
    private readonly engines: Engines,
  ) {
    this.details = new Details(simulation.trace);
  }

  /** `parent` and `caller` are for what a kernel makes. */
  create(
    kind: CommandKind,
    queue: Queue | undefined,
    site: number,
    occurrence: number,
    parent?: Command,
    caller?: Caller,
  ): Command {
    const { trace, clock, choices } = this.simulation;
    const depth = parent ? parent.depth + 1 : 0;
    if (
      trace.commands.length >= LIMITS.commands ||
      ++this.pending > LIMITS.pendingCommands ||
      depth > LIMITS.childDepth
    )
      throw this.refusal();
    const row = trace.commands.add();
    const command = new Command(row, kind, queue, parent);
    const { columns } = trace.commands;
    columns.kind[row] = COMMAND_KINDS.indexOf(kind);
    columns.site[row] = site;
    columns.occurrence[row] = occurrence;
    columns.queued[row] = clock.now;
    columns.refused[row] = 0;
    if (parent) {
      columns.parent[row] = parent.row;
      columns.workItem[row] = caller!.item;
      columns.workGroup[row] = caller!.group;
      command.depth = depth;
      if (choices.open) command.shortKey = shortKeyOf(this.simulation, command);
    }
    this.changes++;
    if (!queue) {
      this.enter(command, State.submitted, columns.submitted);
      return command;
    }
    columns.queue[row] = queue.row;
    if (parent) parent.pendingChildren++;
    if (choices.open) this.choosePace(command);
    return command;
  }

  assign(command: Command, work: Transfer | KernelWork | undefined, bytes?: ByteSpan): void {
    const { trace } = this.simulation;
    const { columns } = trace.commands;
    const { row } = command;
    command.work = work;
    if (bytes) columns.detail[row] = this.details.ofBytes(columns.site[row], bytes);
    else if (work?.kind === 'kernel') {
      columns.kernel[row] = trace.string(work.invocation.kernel.name);
      columns.detail[row] = this.details.ofRange(columns.site[row], work.range);
    }
  }

  /** The command may keep the list, which must not change afterwards. */
  require(command: Command, prerequisites: readonly Command[], kind: DependencyKind): void {
    const { dependencies } = this.simulation.trace;
    const { unmet } = command;
    if (kind === 'wait-list') command.listed = prerequisites;
    for (let i = 0; i < prerequisites.length; i++) {
      const prerequisite = prerequisites[i];
      const row = dependencies.add();
      const { columns } = dependencies;
      columns.command[row] = command.row;
      columns.prerequisite[row] = prerequisite.row;
      columns.kind[row] = DEPENDENCY_KINDS.indexOf(kind);
      if (isPending(prerequisite)) {
        command.unmet++;
        prerequisite.dependents = extended(prerequisite.dependents, command);
      } else if (prerequisite.status < 0) this.inheritFailure(command, prerequisite);
    }
    if (command.unmet === unmet) return;
    command.prerequisites =
      command.prerequisites === NO_COMMANDS ? prerequisites : [...command.prerequisites, ...prerequisites];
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
      else this.simulation.clock.after(DELAY_NS[command.pace], this.dispatch, command);
    } else if (command.state === State.running && command.worked && this.mayReach(command, State.ended)) {
      this.enter(command, State.ended, columns.ended);
      command.work = undefined;
      if (command.parent || command.children !== NO_COMMANDS) this.engines.relativeEnded(command);
      if (command.pendingChildren === 0) this.complete(command);
    }
  }

  start(command: Command): void {
    this.enter(command, State.running, this.simulation.trace.commands.columns.started);
  }

  readonly finishWork = (command: Command): void => {
    command.worked = true;
    this.advance(command);
  };

  /** Ends a command with its `status`. A user event is completed directly. */
  readonly complete = (command: Command): void => {
    const { clock, trace } = this.simulation;
    const { dependents, lease, parent, state } = command;
    this.pending--;
    trace.commands.columns.status[command.row] = command.status;
    this.enter(command, State.complete, trace.commands.columns.completed);
    command.prerequisites = command.listed = command.dependents = NO_COMMANDS;
    command.observers = command.work = command.lease = undefined;
    const isChild = parent !== undefined && command.queue !== undefined;
    if (isChild && state !== State.ended) this.engines.relativeEnded(command);
    lease?.giveBack();
    for (let i = 0; i < dependents.length; i++) {
      if (command.status < 0) this.inheritFailure(dependents[i], command);
      this.satisfy(dependents[i]);
    }
    if (isChild) {
      if (command.status < 0 && parent.status === 0) parent.status = command.status;
      if (--parent.pendingChildren === 0 && parent.state === State.ended) {
        clock.after(SIGNAL_NS, this.complete, parent);
      }
    }
  };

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

  private refusal(): LimitExceeded {
    if (this.simulation.trace.commands.length >= LIMITS.commands)
      return new LimitExceeded(`the program made more than ${formatCount(LIMITS.commands)} commands`);
    return new LimitExceeded(
      this.pending > LIMITS.pendingCommands
        ? `the program passed the limit of ${formatCount(LIMITS.pendingCommands)} commands that are not complete`
        : `children enqueued children past the limit of ${formatCount(LIMITS.childDepth)} generations`,
    );
  }

  private choosePace(command: Command): void {
    const { simulation } = this;
    command.pace = PACES[chooseFor(simulation, 'pace', command, PACES.length)];
    if (simulation.choices.stepped && !command.parent) command.limit = State.queued;
    else if (command.pace === 'late') command.limit = State.ready;
    simulation.director?.created(command);
  }

  private readonly dispatch = (command: Command): void => {
    const { clock } = this.simulation;
    if (command.status < 0) clock.after(SIGNAL_NS, this.complete, command);
    else if (command.work) this.engines.execute(command);
    else {
      this.start(command);
      clock.after(SIGNAL_NS, this.finishWork, command);
    }
  };

  private mayReach(command: Command, state: State): boolean {
    if (command.limit < state) this.held.add(command);
    return command.limit >= state;
  }

  private enter(command: Command, state: State, times: Float64Array): void {
    command.state = state;
    times[command.row] = this.simulation.clock.now;
    this.changes++;
    command.observers?.forEach(notify);
  }

  /** ERR-1 binds only a listed event. AMB-12 terminates the other dependents too, unless a choice lets them run. */
  private inheritFailure(command: Command, failed: Command): void {
    const { simulation } = this;
    if (command.status < 0) return;
    if (command.listed.includes(failed) || chooseFor(simulation, 'failure', command, 2) === 0) {
      this.failedStatus ??= chooseFailedStatus(simulation, failed);
      command.status = this.failedStatus(failed);
    }
  }
}
