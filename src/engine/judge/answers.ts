// What a program printed, against what the solution prints.

import type { RunResult } from '../../trace/result.ts';
import { behaviourOf, plain } from '../verify/trials.ts';
import type { Behaviour } from '../verify/verification.ts';

const QUOTED_CHARACTERS = 80;
const NOTES = '(use console.error or stderr for notes)';

export type Answer = Omit<Behaviour, 'replay'>;

export function answerOf(result: RunResult): Answer {
  return behaviourOf(result, plain('lazy'));
}

/** The lines on which two answers differ. */
export function differingLines(a: Answer, b: Answer): number[] {
  const [first, second] = [linesOf(a), linesOf(b)];
  return [...(first.length > second.length ? first : second).keys()].filter((i) => first[i] !== second[i]);
}

/** How `given` departs from `right`, as the rest of a sentence that starts "The program". */
export function departure(given: Answer, right: Answer, ignored?: ReadonlySet<number>): string | undefined {
  if (given.outcome === 'hung') return 'hangs';
  if (given.outcome === 'crashed') return 'crashes';
  const line = differingLines(given, right).find((each) => !ignored?.has(each));
  if (line !== undefined) {
    const [printed, expected] = [linesOf(given)[line], linesOf(right)[line]];
    if (expected === undefined) return `prints ${quote(printed)} after the answer ${NOTES}`;
    if (printed === undefined) return `does not print ${quote(expected)}`;
    if (linesOf(given).length > linesOf(right).length && linesOf(given).includes(expected, line))
      return `prints ${quote(printed)} before the answer ${NOTES}`;
    const at = printed.split('').findIndex((character, index) => character !== expected[index]);
    const from = at < 0 ? printed.length : at;
    return `prints ${quote(printed, from)} where the right answer is ${quote(expected, from)}`;
  }
  return given.exitCode === right.exitCode ? undefined : `exits with status ${given.exitCode}`;
}

export function linesOf({ stdout }: Answer): string[] {
  const text = stdout.trimEnd();
  return text ? text.split('\n').map((line) => line.trimEnd()) : [];
}

/** Of a long line, the part around `position`. */
export function quote(line: string, position = 0): string {
  const start = position < QUOTED_CHARACTERS ? 0 : position - QUOTED_CHARACTERS / 2;
  const end = start + QUOTED_CHARACTERS;
  return `"${start > 0 ? '…' : ''}${line.slice(start, end)}${end < line.length ? '…' : ''}"`;
}
