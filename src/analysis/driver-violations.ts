// Holds what the driver did against what OpenCL promises. Only the trace is read, never the driver's name.

import { commandLocation } from '../trace/query/commands.ts';
import { kindOf } from '../trace/query/names.ts';
import { NEVER, NONE } from '../trace/table.ts';
import { DEPENDENCY_KINDS, ENQUEUE_FLAGS, type DependencyKind, type Trace } from '../trace/trace.ts';
import type { Draft } from './finding-list.ts';
import { callLocation, callName, commandAt, queueOf } from './wording.ts';

const ORDER_RULES: Record<DependencyKind, string> = {
  'wait-list': 'LIST-1',
  'queue-order': 'QUEUE-1',
  barrier: 'MARK-3',
  'earlier-command': 'MARK-1',
};
const BLOCKING_RULES: Record<string, string> = { read: 'XFER-1', write: 'XFER-2', map: 'MAP-1' };
const NOT_YOURS = "nothing in the program needs to change; report it to the driver's authors";

type Violation = Pick<Draft, 'rule' | 'message' | 'locations' | 'commands' | 'severity'> & {
  workaround?: string;
};

/** `settled` says that the run went on until nothing more could happen. */
export function driverViolations(trace: Trace, settled: boolean): Draft[] {
  const bySites = new Map<string, Draft>();
  const report = (key: string, describe: () => Violation): void => {
    const known = bySites.get(key);
    if (known) {
      known.count!++;
      return;
    }
    const { workaround, ...violation } = describe();
    const fix = `${NOT_YOURS}${workaround ? `. Until it is fixed, ${workaround}` : ''}`;
    bySites.set(key, { ...violation, kind: 'driver-violation', blame: 'driver', count: 1, fix });
  };
  checkWaits(trace, report);
  checkPrerequisites(trace, report);
  checkLives(trace, settled, report);
  return [...bySites.values()];
}

type Report = (key: string, describe: () => Violation) => void;

function checkWaits(trace: Trace, report: Report): void {
  const { waits, calls, commands, flushes } = trace;
  for (let row = 0; row < waits.length; row++) {
    const call = waits.call[row];
    const command = waits.command[row];
    const returned = calls.end[call];
    if (commands.completed[command] <= returned) continue;
    const flushed = commands.queue[command] === NONE || flushes.time[commands.flush[command]] <= returned;
    report(`wait ${calls.site[call]} ${flushed}`, () => {
      const name = callName(trace, call);
      const own = commands.call[command] === call;
      const common = {
        locations: [callLocation(trace, call), commandLocation(trace, command)],
        commands: [command],
      };
      if (!flushed) {
        const message = `${own ? 'the blocking ' : ''}${name} returned without flushing ${queueOf(trace, command)}, so its commands can pile up unsubmitted`;
        return { ...common, rule: 'FLUSH-2', message, workaround: "wait for the command's event" };
      }
      const state = commands.started[command] <= returned ? 'was still running' : 'had not started';
      const message = `${name} returned while ${commandAt(trace, command)} ${state}`;
      if (!own) return { ...common, rule: name === 'clFinish' ? 'FIN-1' : 'WAIT-1', message };
      const rule = BLOCKING_RULES[kindOf(trace, command)] ?? 'XFER-3';
      if (rule !== 'XFER-2') return { ...common, rule, message };
      return { ...common, rule, severity: 'note', message: `${message}, which was legal until 2018 (AMB-1)` };
    });
  }
}

function checkPrerequisites(trace: Trace, report: Report): void {
  const { dependencies, commands } = trace;
  for (let row = 0; row < dependencies.length; row++) {
    const command = dependencies.command[row];
    const prerequisite = dependencies.prerequisite[row];
    const ready = commands.completed[prerequisite];
    if (Math.min(commands.started[command], commands.copied[command], commands.completed[command]) >= ready)
      continue;
    report(`order ${commands.site[command]}`, () => {
      const earlyCopy = commands.started[command] >= ready && kindOf(trace, command) === 'map';
      return {
        rule: earlyCopy ? 'MAP-1' : ORDER_RULES[DEPENDENCY_KINDS[dependencies.kind[row]]],
        message: `${commandAt(trace, command)} ${earlyCopy ? 'took its copy' : 'ran'} before ${commandAt(trace, prerequisite)}, which it must wait for, was complete`,
        workaround: 'wait on the host before enqueuing it',
        locations: [commandLocation(trace, command), commandLocation(trace, prerequisite)],
        commands: [command, prerequisite],
      };
    });
  }
}

function checkLives(trace: Trace, settled: boolean, report: Report): void {
  const {
    queued,
    submitted,
    ready,
    started,
    ended,
    completed,
    parent,
    queue,
    promised,
    flush,
    site,
    enqueueFlag,
  } = trace.commands;
  const life = [queued, submitted, ready, started, ended, completed];
  const about = (row: number, rule: string, what: string): void =>
    report(`${rule} ${site[row]}`, () => ({
      rule,
      message: `${commandAt(trace, row)} ${what}`,
      locations: [commandLocation(trace, row)],
      commands: [row],
    }));
  for (let row = 0; row < trace.commands.length; row++) {
    if (queue[row] === NONE) continue;
    let latest = 0;
    for (let state = 0; state < life.length; state++) {
      const time = life[state][row];
      if (time < latest) about(row, 'STATE-1', 'went through its states out of order');
      else if (time !== NEVER) latest = time;
    }
    if (parent[row] === NONE) {
      const ownCall = promised[row] === trace.commands.call[row];
      if (settled && promised[row] !== NONE && flush[row] === NONE && !ownCall)
        about(row, 'FLUSH-1', 'was flushed but never reached the device');
    } else if (completed[row] > completed[parent[row]])
      about(row, 'DEV-10', 'was unfinished when its parent completed');
    else if (ENQUEUE_FLAGS[enqueueFlag[row]] === 'WAIT_KERNEL' && started[row] < ended[parent[row]]) {
      about(row, 'DEV-8', 'started before its parent had ended');
    }
  }
}
