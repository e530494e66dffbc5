// The columns of the table that stands in for the timeline. Whatever a mark shows, one of these says.

import type { Finding } from '../../../trace/finding.ts';
import { callResult, finalState } from '../../../trace/query/describe.ts';
import { commandName, kindOf, queueName, stringAt } from '../../../trace/query/names.ts';
import { prerequisitesOf } from '../../../trace/query/relatives.ts';
import { formatCount, formatTime } from '../../../trace/query/units.ts';
import { NEVER, NONE } from '../../../trace/table.ts';
import { FLUSH_CAUSES, type Trace } from '../../../trace/trace.ts';
import type { Shading } from './shading.ts';
import { awaitedName } from './wording.ts';

interface Context {
  trace: Trace;
  findings: readonly Finding[];
  shading: Shading | null;
}

interface Column {
  title: string;
  text: (context: Context, row: number) => string;
  applies?: (context: Context) => boolean;
}

const NAMES_LISTED = 3;

/** To the nanosecond, so that the order of any two can be read off. */
function exactTime(time: number): string {
  return time === NEVER ? '–' : formatTime(time, 1);
}

function commandTime(
  title: string,
  column: 'queued' | 'submitted' | 'ready' | 'started' | 'ended' | 'completed',
): Column {
  return { title, text: ({ trace }, row) => exactTime(trace.commands[column][row]) };
}

export const COLUMNS: Record<'commands' | 'calls', Column[]> = {
  commands: [
    {
      title: 'Queue',
      text: ({ trace }, row) =>
        kindOf(trace, row) === 'user-event' ? '' : queueName(trace, trace.commands.queue[row]),
    },
    { title: 'State', text: ({ trace }, row) => finalState(trace, row) },
    {
      title: 'Findings',
      text: ({ findings }, row) =>
        [...new Set(findings.filter(({ commands }) => commands.includes(row)).map(({ kind }) => kind))].join(
          ', ',
        ),
      applies: ({ findings }) => findings.length > 0,
    },
    {
      title: 'Order to the selection',
      text: ({ shading }, row) => shading?.(row) ?? 'selected',
      applies: ({ shading }) => shading !== null,
    },
    {
      title: 'Waits for',
      text({ trace }, row) {
        const all = prerequisitesOf(trace, row);
        const names = all
          .slice(0, NAMES_LISTED)
          .map(({ command }) => commandName(trace, command))
          .join(', ');
        return all.length > NAMES_LISTED
          ? `${names} and ${formatCount(all.length - NAMES_LISTED)} more`
          : names;
      },
    },
    {
      title: 'Flush',
      text: ({ trace }, row) => FLUSH_CAUSES[trace.flushes.cause[trace.commands.flush[row]]] ?? '',
    },
    commandTime('Queued', 'queued'),
    commandTime('Submitted', 'submitted'),
    commandTime('Ready', 'ready'),
    commandTime('Started', 'started'),
    commandTime('Ended', 'ended'),
    commandTime('Complete', 'completed'),
    { title: 'Event', text: ({ trace }, row) => stringAt(trace, trace.commands.name[row]) },
  ],
  calls: [
    { title: 'Result', text: ({ trace }, row) => callResult(trace, row) },
    {
      title: 'Blocked',
      text({ trace }, row) {
        const { blocked, end } = trace.calls;
        if (blocked[row] === NEVER) return '';
        return end[row] === NEVER ? 'to the end' : formatTime(end[row] - blocked[row]);
      },
    },
    { title: 'Waits for', text: ({ trace }, row) => awaitedName(trace, row) },
    { title: 'Start', text: ({ trace }, row) => exactTime(trace.calls.start[row]) },
    { title: 'End', text: ({ trace }, row) => exactTime(trace.calls.end[row]) },
    {
      title: 'Thread',
      text: ({ trace }, row) => (trace.calls.callback[row] === NONE ? 'main' : 'callback'),
      applies: ({ trace }) => trace.callbacks.length > 0,
    },
  ],
};
