// What the graph's nodes and edges say.

import type { Location } from '../../trace/location.ts';
import { stateAt } from '../../trace/playback/now.ts';
import type { Step } from '../../trace/playback/steps.ts';
import type { GraphEdge, GraphNode } from '../../trace/query/event-graph.ts';
import { queueName, subjectLocation, subjectName } from '../../trace/query/names.ts';
import { formatCount } from '../../trace/query/units.ts';
import { NONE } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';

export interface Progress {
  hasBegun: boolean;
  /** Empty once all is done. */
  text: string;
}

export function nodeLocation(trace: Trace, node: GraphNode): Location | undefined {
  return node.kind === 'access'
    ? node.location
    : subjectLocation(trace, { table: node.table, row: node.rows[0] });
}

export function nodeTitle(trace: Trace, node: GraphNode): string {
  if (node.kind === 'access') return 'host access';
  const { kind, table, rows } = node;
  const name = subjectName(trace, { table, row: rows[0] });
  return `${name}${kind === 'completions' ? ' complete' : ''}${times(rows.length)}`;
}

export function nodePlace(trace: Trace, node: GraphNode): string {
  const line = nodeLocation(trace, node)?.line;
  const isCommand = node.kind !== 'access' && node.table === 'commands';
  const queue = isCommand ? trace.commands.queue[node.rows[0]] : NONE;
  const place = queue === NONE ? (isCommand ? 'user event' : 'host') : queueName(trace, queue);
  return line === undefined ? place : `${place}, line ${line}`;
}

export function edgeLines({ label, rule, count, race }: GraphEdge): [string, string] {
  if (race) return ['missing edge', race.label ? `race on ${race.label.split(',')[0]}` : 'race'];
  return [label, `${rule}${times(count)}`];
}

/** An edge between the repeats of one line, as a line of their node. */
export function loopLine({ label, rule, race }: GraphEdge): string {
  return race ? 'they race with each other' : `among them: ${label}, ${rule}`;
}

export function progressOf(trace: Trace, node: GraphNode, step: Step): Progress {
  if (node.kind === 'access') return { hasBegun: node.time <= step.time, text: '' };
  const { kind, table, rows } = node;
  const stateOf = (row: number): string | undefined => {
    if (table === 'commands') return stateAt(trace, step, row);
    const { start, end } = trace[table];
    return start[row] > step.time
      ? undefined
      : end[row] <= step.time
        ? 'complete'
        : table === 'calls'
          ? 'blocked'
          : 'running';
  };
  const first = stateOf(rows[0]);
  const complete = rows.reduce((count, row) => count + Number(stateOf(row) === 'complete'), 0);
  if (kind === 'completions' && complete === 0) return { hasBegun: false, text: '' };
  if (first === undefined || complete === rows.length) return { hasBegun: first !== undefined, text: '' };
  return {
    hasBegun: true,
    text:
      rows.length === 1
        ? `${step.kind === 'end' ? 'still ' : ''}${first}`
        : `${formatCount(complete)} complete`,
  };
}

function times(count: number): string {
  return count > 1 ? ` ×${formatCount(count)}` : '';
}
