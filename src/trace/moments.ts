// The moments of a run, and the edges that OpenCL promises between them (spec: Memory Ordering Rules).
//
// Only a promise adds an edge: program order, a wait list, a queue's order, a wait on the host. Simulated time never
// does, so two commands that happened not to overlap in this run can still be unordered.

import { NONE } from './table.ts';
import { COMMAND_KINDS, DEPENDENCY_KINDS, ENQUEUE_FLAGS, type DependencyKind, type Trace } from './trace.ts';

/** A point in the life of a command, a work-group or a thread. */
export type Moment = number;

/** The promise that makes an edge. `life` leads from one moment of a command to a later one. */
export type EdgeKind =
  | DependencyKind
  | (typeof ENQUEUE_FLAGS)[number]
  | 'life'
  | 'enqueue'
  | 'set'
  | 'children'
  | 'host-wait'
  | 'registered'
  | 'callback'
  | 'program-order'
  | 'handoff';

type EdgeVisitor = (from: Moment, to: Moment, kind: EdgeKind) => void;

/** How much to take on trust. The default is what today's specification promises. */
export interface Reading {
  /** Seeing CL_COMPLETE in a status query orders the host after the command (AMB-5). */
  pollsSynchronize?: boolean;
  /** A blocking write need not be complete on return (AMB-1). */
  stagedWrites?: boolean;
}

const WRITE = COMMAND_KINDS.indexOf('write');
const WAIT_KERNEL = ENQUEUE_FLAGS.indexOf('WAIT_KERNEL');
const WAIT_WORK_GROUP = ENQUEUE_FLAGS.indexOf('WAIT_WORK_GROUP');

export const startOf = (command: number): Moment => 3 * command;
/** Its own work is done; its children may not be. */
export const endOf = (command: number): Moment => 3 * command + 1;
export const completionOf = (command: number): Moment => 3 * command + 2;

export class Moments {
  readonly count: number;
  private readonly firstCall: Moment;
  private readonly firstCallback: Moment;
  /** By parent, then by group: only groups that a child waits for (DEV-9) have a moment of their own. */
  private readonly groupEnds = new Map<number, Map<number, Moment>>();

  constructor(private readonly trace: Trace) {
    const { commands, calls, callbacks } = trace;
    this.firstCall = 3 * commands.length;
    this.firstCallback = this.firstCall + 2 * calls.length;
    let count = this.firstCallback + callbacks.length;
    for (let row = 0; row < commands.length; row++) {
      if (commands.enqueueFlag[row] !== WAIT_WORK_GROUP) continue;
      let groups = this.groupEnds.get(commands.parent[row]);
      if (!groups) this.groupEnds.set(commands.parent[row], (groups = new Map()));
      if (!groups.has(commands.workGroup[row])) groups.set(commands.workGroup[row], count++);
    }
    this.count = count;
  }

  entryOf(call: number): Moment {
    return this.firstCall + 2 * call;
  }

  /** Stands for the thread's own code too, up to its next call. */
  returnOf(call: number): Moment {
    return this.firstCall + 2 * call + 1;
  }

  callbackStart(callback: number): Moment {
    return this.firstCallback + callback;
  }

  groupEnd(command: number, group: number): Moment {
    return this.groupEnds.get(command)?.get(group) ?? endOf(command);
  }

  /** NONE unless the moment is a command's. */
  commandAt(moment: Moment): number {
    return moment < this.firstCall ? Math.floor(moment / 3) : NONE;
  }

  /** NONE unless the moment is a call's. */
  callAt(moment: Moment): number {
    return moment >= this.firstCall && moment < this.firstCallback ? (moment - this.firstCall) >> 1 : NONE;
  }

  isOnMainThread(moment: Moment): boolean {
    const call = this.callAt(moment);
    return call !== NONE && this.trace.calls.callback[call] === NONE;
  }

  forEachEdge(reading: Reading, edge: EdgeVisitor): void {
    this.commandEdges(edge);
    this.threadEdges(edge);
    const { waits, commands } = this.trace;
    for (let row = 0; row < waits.length; row++) {
      const call = waits.call[row];
      const command = waits.command[row];
      if (waits.polled[row] && !reading.pollsSynchronize) continue;
      if (reading.stagedWrites && commands.kind[command] === WRITE && commands.call[command] === call)
        continue;
      edge(completionOf(command), this.returnOf(call), 'host-wait');
    }
  }

  private commandEdges(edge: EdgeVisitor): void {
    const { commands, dependencies } = this.trace;
    for (let row = 0; row < commands.length; row++) {
      const parent = commands.parent[row];
      const isUserEvent = commands.queue[row] === NONE;
      edge(startOf(row), endOf(row), 'life');
      edge(endOf(row), completionOf(row), 'life');
      if (parent === NONE) {
        // SYNC-1 and USER-2.
        const call = isUserEvent ? commands.promised[row] : commands.call[row];
        if (call !== NONE) edge(this.entryOf(call), startOf(row), isUserEvent ? 'set' : 'enqueue');
        continue;
      }
      // DEV-7 to DEV-10.
      const flag = commands.enqueueFlag[row];
      if (flag === WAIT_KERNEL) edge(endOf(parent), startOf(row), 'WAIT_KERNEL');
      else if (flag === WAIT_WORK_GROUP)
        edge(this.groupEnd(parent, commands.workGroup[row]), startOf(row), 'WAIT_WORK_GROUP');
      else edge(startOf(parent), startOf(row), 'NO_WAIT');
      if (!isUserEvent) edge(completionOf(row), completionOf(parent), 'children');
    }
    for (const [command, groups] of this.groupEnds) {
      for (const moment of groups.values()) {
        edge(startOf(command), moment, 'life');
        edge(moment, endOf(command), 'life');
      }
    }
    for (let row = 0; row < dependencies.length; row++) {
      edge(
        completionOf(dependencies.prerequisite[row]),
        startOf(dependencies.command[row]),
        DEPENDENCY_KINDS[dependencies.kind[row]],
      );
    }
  }

  private threadEdges(edge: EdgeVisitor): void {
    const { calls, callbacks, handoffs } = this.trace;
    const latest = new Int32Array(callbacks.length + 1).fill(NONE);
    for (let row = 0; row < callbacks.length; row++) {
      const start = (latest[row + 1] = this.callbackStart(row));
      const command = callbacks.command[row];
      // AMB-11 and CB-2.
      edge(this.entryOf(callbacks.call[row]), start, 'registered');
      if (command !== NONE && callbacks.status[row] <= 0) edge(completionOf(command), start, 'callback');
    }
    for (let row = 0; row < calls.length; row++) {
      const thread = calls.callback[row] + 1;
      if (latest[thread] !== NONE) edge(latest[thread], this.entryOf(row), 'program-order');
      edge(this.entryOf(row), (latest[thread] = this.returnOf(row)), 'program-order');
    }
    for (let row = 0; row < handoffs.length; row++) {
      edge(this.entryOf(handoffs.release[row]), this.returnOf(handoffs.acquire[row]), 'handoff');
    }
  }
}
