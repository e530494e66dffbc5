// One sentence for each step.

import { printedText } from '../output.ts';
import { callResult, finalState } from '../query/describe.ts';
import { commandPhrase, kindOf, queueName, stringAt, subjectName } from '../query/names.ts';
import { prerequisitesOf } from '../query/relatives.ts';
import { rowsHolding } from '../query/rows.ts';
import { counted, formatCount } from '../query/units.ts';
import type { RunResult } from '../result.ts';
import { NEVER, NONE } from '../table.ts';
import { FLUSH_CAUSES, type Trace } from '../trace.ts';
import type { Step } from './steps.ts';

const QUOTED_CHARACTERS = 60;
const ENDINGS: Record<RunResult['outcome'], string> = {
  exited: 'The run is over',
  hung: 'Nothing more can happen: the program hangs',
  crashed: 'The program crashes',
  'build-failed': 'The program does not build',
  'over-limit': 'The run passes a limit, and is stopped',
};

export interface Told extends Pick<RunResult, 'trace'> {
  output: Readonly<RunResult['output']>;
  /** Absent while the run goes on. */
  outcome?: RunResult['outcome'];
}

export function captionOf(run: Told, step: Step): string {
  const text = tell(run, step);
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

function tell({ trace, output, outcome }: Told, { kind, row }: Step): string {
  const { commands, calls, groups } = trace;
  const it = (): string => commandPhrase(trace, row);
  switch (kind) {
    case 'start':
      return 'the program starts';
    case 'queued':
      return tellEnqueue(trace, row);
    case 'copied':
      return `the driver moves the bytes of ${it()} now, before that command has started`;
    case 'submitted':
      return tellFlush(trace, row);
    case 'ready':
      return prerequisitesOf(trace, row, 1).length > 0
        ? `${it()} is ready: all that it waits for is complete`
        : `${it()} is ready: nothing holds it back`;
    case 'started':
      return `${it()} starts${commands.engine[row] === NONE ? '' : ` on copy engine ${commands.engine[row]}`}`;
    case 'group': {
      const more = groups.count[row] > 1 ? `, and ${formatCount(groups.count[row] - 1)} more after it` : '';
      const kernel = commandPhrase(trace, groups.command[row]);
      return `work-group ${groups.group[row]} of ${kernel} runs on compute unit ${groups.unit[row]}${more}`;
    }
    case 'ended': {
      const refused =
        commands.refused[row] > 0 ? `, with ${counted(commands.refused[row], 'enqueue')} refused` : '';
      const rest = commands.parent.includes(row)
        ? 'its children are not complete'
        : 'is not yet reported complete';
      return `${it()} has done its own work${refused}, but ${rest}`;
    }
    case 'completed':
      if (commands.status[row] < 0) return `${it()} has ${finalState(trace, row)}`;
      return `${it()} is ${kindOf(trace, row) === 'user-event' ? 'set to CL_COMPLETE' : 'complete'}`;
    case 'callback':
      return `the ${subjectName(trace, { table: 'callbacks', row })} runs, as a thread of its own`;
    case 'call':
      return tellCall(trace, row);
    case 'blocked':
      return `${callerOf(trace, row)} blocks in ${stringAt(trace, calls.name[row])}, waiting for ${awaitedBy(trace, row)}`;
    case 'returned':
      return `the call of ${stringAt(trace, calls.name[row])} returns${calls.status[row] < 0 ? ` ${callResult(trace, row)}` : ''}, and ${callerOf(trace, row)} goes on`;
    case 'print': {
      const { total } = trace.prints;
      const printed = printedText(output)
        .slice(total[row - 1] ?? 0, total[row])
        .trim();
      const [line] = printed.slice(0, QUOTED_CHARACTERS).split('\n');
      return `the program prints “${line}${line === printed ? '' : ' …'}”`;
    }
    case 'exit':
      return 'the host has returned, with work still pending';
    case 'end':
      return outcome ? ENDINGS[outcome] : 'the run has come this far';
  }
}

function tellEnqueue(trace: Trace, command: number): string {
  const { parent, workItem, queue, call } = trace.commands;
  const it = commandPhrase(trace, command);
  const who =
    parent[command] === NONE
      ? callerOf(trace, call[command])
      : `work-item ${workItem[command]} of ${commandPhrase(trace, parent[command])}`;
  return queue[command] === NONE
    ? `${who} creates ${it}`
    : `${who} enqueues ${it} on '${queueName(trace, queue[command])}'`;
}

function tellFlush(trace: Trace, command: number): string {
  const { commands, flushes, calls } = trace;
  const flush = commands.flush[command];
  const batch = rowsHolding(commands.flush, flush).filter(
    (row) => commands.submitted[row] === commands.submitted[command],
  );
  const what = batch.length === 1 ? commandPhrase(trace, command) : counted(batch.length, 'command');
  const queue = queueName(trace, flushes.queue[flush]);
  return FLUSH_CAUSES[flushes.cause[flush]] === 'driver'
    ? `the driver submits ${what} from '${queue}', though nothing obliges it to`
    : `the flush in ${stringAt(trace, calls.name[flushes.call[flush]])} submits ${what} from '${queue}'`;
}

function tellCall(trace: Trace, call: number): string {
  const { name, repeats, status, command, end } = trace.calls;
  const called = stringAt(trace, name[call]);
  const about = command[call] === NONE ? '' : ` on ${commandPhrase(trace, command[call])}`;
  const often = repeats[call] > 1 ? `, ${formatCount(repeats[call])} times` : '';
  const failure =
    status[call] < 0 && end[call] !== NEVER ? `, which fails with ${callResult(trace, call)}` : '';
  return `${callerOf(trace, call)} ${called === 'sleep' ? 'sleeps' : `calls ${called}`}${about}${often}${failure}`;
}

function callerOf({ calls }: Trace, call: number): string {
  return calls.callback[call] === NONE ? 'the host' : 'the callback';
}

function awaitedBy(trace: Trace, call: number): string {
  const { waitedQueue, waitedCommand } = trace.calls;
  return waitedQueue[call] === NONE
    ? commandPhrase(trace, waitedCommand[call])
    : `all of '${queueName(trace, waitedQueue[call])}'`;
}
