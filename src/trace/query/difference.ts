// Where two runs part. Up to that moment they have made the same rows, so rows are compared by position.

import { printedText } from '../output.ts';
import type { OutputChunk } from '../result.ts';
import { NEVER, NONE } from '../table.ts';
import type { Trace } from '../trace.ts';
import type { Subject } from './keys.ts';
import { commandPhrase, queueName, stringAt, subjectName } from './names.ts';
import { formatTime } from './units.ts';

export interface Difference {
  time: number;
  /** In each run: what the difference is about, and what happens there, as a sentence without its full stop. */
  sides: [Side, Side];
}

export interface Side {
  subject: Subject | null;
  text: string;
}

const VERBS = {
  commands: {
    queued: ['is enqueued', 'is never enqueued'],
    submitted: ['is submitted', 'is never submitted'],
    ready: ['is ready', 'is never ready'],
    started: ['starts', 'never starts'],
    copied: ['takes its bytes', 'never takes its bytes'],
    ended: ['ends', 'never ends'],
    completed: ['completes', 'never completes'],
  },
  calls: { start: ['is called', 'is never called'], end: ['returns', 'never returns'] },
  callbacks: { start: ['starts', 'never starts'], end: ['returns', 'never returns'] },
} as const;

/** Null if the same things happen at the same times. Of differences at one moment, a cause comes before its effects. */
export function firstDifference(a: Trace, b: Trace): Difference | null {
  let first: Difference | null = null;
  const isEarlier = (time: number): boolean => time < (first?.time ?? NEVER);
  for (const table of ['commands', 'calls', 'callbacks'] as const) {
    const columns = Object.entries(VERBS[table]).map(([name, verbs]) => ({
      verbs,
      times: [a, b].map((trace) => trace[table][name as never] as Float64Array),
    }));
    for (let row = 0; row < Math.max(a[table].length, b[table].length); row++) {
      const subject = { table, row };
      if (!isEarlier(earliest(columns[0].times, row))) break;
      const isSame = identityOf(a, subject) === identityOf(b, subject);
      for (const { verbs, times } of isSame ? columns : columns.slice(0, 1)) {
        if ((isSame && times[0][row] === times[1][row]) || !isEarlier(earliest(times, row))) continue;
        const sides = [a, b].map((trace, side) => sideOf(trace, subject, verbs, times[side][row]));
        first = { time: earliest(times, row), sides: [sides[0], sides[1]] };
      }
    }
  }
  return first;
}

function earliest([a, b]: Float64Array[], row: number): number {
  return Math.min(a[row] ?? NEVER, b[row] ?? NEVER);
}

function sideOf(trace: Trace, subject: Subject, verbs: readonly string[], time: number | undefined): Side {
  const { table, row } = subject;
  if (time === undefined) return { subject: null, text: `there are no more ${table}` };
  const name = table === 'commands' ? commandPhrase(trace, row) : subjectName(trace, subject);
  return { subject, text: `${name} ${time === NEVER ? verbs[1] : `${verbs[0]} at ${formatTime(time, 1)}`}` };
}

/** Without its line, which an edit moves. */
function identityOf(trace: Trace, subject: Subject): string | undefined {
  const { table, row } = subject;
  if (row >= trace[table].length) return undefined;
  if (table !== 'commands') return subjectName(trace, subject);
  const { queue, workItem, detail } = trace.commands;
  const place = queue[row] === NONE ? '' : queueName(trace, queue[row]);
  return `${subjectName(trace, subject)}\n${place}\n${workItem[row]}\n${stringAt(trace, detail[row])}`;
}

/** The subject of the same name and occurrence in another run, even of an edited program. */
export function counterpart(from: Trace, subject: Subject, to: Trace): Subject | null {
  const { table } = subject;
  const identity = identityOf(from, subject);
  let before = 0;
  for (let row = 0; row < subject.row; row++) if (identityOf(from, { table, row }) === identity) before++;
  for (let row = 0; row < to[table].length; row++)
    if (identityOf(to, { table, row }) === identity && before-- === 0) return { table, row };
  return null;
}

/** The first line, counted from 1, at which the outputs differ. A text is undefined past its end. */
export function firstOutputDifference(
  ...outputs: [readonly OutputChunk[], readonly OutputChunk[]]
): { line: number; texts: (string | undefined)[] } | null {
  const [a, b] = outputs.map((output) => printedText(output).match(/.*?\n|.+/gs) ?? []);
  for (let index = 0; index < Math.max(a.length, b.length); index++)
    if (a[index] !== b[index]) return { line: index + 1, texts: [a[index], b[index]] };
  return null;
}
