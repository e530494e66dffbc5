// What a link in a lesson points at. An anchor is a name or a text, never a line number, so it survives edits.

import { textOf } from '../scenario/content.ts';
import type { ScenarioFile } from '../scenario/scenario.ts';
import type { Location } from '../trace/location.ts';
import type { Subject } from '../trace/query/keys.ts';
import { commandName, queueName, stringAt, subjectLocation } from '../trace/query/names.ts';
import { NONE } from '../trace/table.ts';
import type { Trace } from '../trace/trace.ts';

export interface Anchor {
  kind: 'command' | 'call' | 'queue' | 'code';
  name: string;
  /** Which match, counted from 1. */
  nth: number;
}

export interface Anchored {
  subject?: Subject;
  location?: Location;
}

export function parseAnchor(target: string): Anchor | undefined {
  const match = /^(command|call|queue|code):(.+?)(?:#(\d+))?$/s.exec(target);
  return match ? { kind: match[1] as Anchor['kind'], name: match[2], nth: Number(match[3] ?? 1) } : undefined;
}

const VIEWS = ['timeline', 'graph', 'kernel', 'compare', 'queues', 'memory'] as const;
export type ViewName = (typeof VIEWS)[number];

export function parseView(target: string): ViewName | undefined {
  return VIEWS.find((name) => target === `view:${name}`);
}

/** Undefined if the program or its run has no such thing at present. */
export function resolveAnchor(
  anchor: Anchor,
  files: readonly ScenarioFile[],
  trace: Trace | null,
): Anchored | undefined {
  // Before the run, a call can still be found in the code.
  if (anchor.kind === 'code' || (anchor.kind === 'call' && !trace)) {
    const location = linesWith(anchor.name, files)[anchor.nth - 1];
    return location && { location };
  }
  if (!trace) return undefined;
  const table = anchor.kind === 'call' ? 'calls' : 'commands';
  let toSkip = anchor.nth - 1;
  const row = trace[table].name.findIndex(
    (_, each) => namesOf(trace, anchor.kind, each).includes(anchor.name) && toSkip-- === 0,
  );
  return row < 0 ? undefined : { subject: { table, row }, location: subjectLocation(trace, { table, row }) };
}

function namesOf(trace: Trace, kind: Anchor['kind'], row: number): string[] {
  if (kind === 'call') return [stringAt(trace, trace.calls.name[row])];
  const { queue, name } = trace.commands;
  if (kind === 'queue') return queue[row] === NONE ? [] : [queueName(trace, queue[row])];
  return [commandName(trace, row), stringAt(trace, name[row])];
}

function linesWith(text: string, files: readonly ScenarioFile[]): Location[] {
  return files.flatMap(({ path, content }) =>
    textOf(content)
      .split('\n')
      .flatMap((line, index) => (line.includes(text) ? [{ file: path, line: index + 1 }] : [])),
  );
}
