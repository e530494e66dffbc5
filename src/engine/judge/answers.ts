// What a program printed, against what the solution prints.

import type { RunResult } from '../../trace/result.ts';
import { behaviourOf, plain } from '../verify/trials.ts';
import type { Behaviour } from '../verify/verification.ts';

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
    if (expected === undefined)
      return `prints ${quote(printed)} after the answer (use console.error or stderr for notes)`;
    if (printed === undefined) return `does not print ${quote(expected)}`;
    return `prints ${quote(printed)} where the right answer is ${quote(expected)}`;
  }
  return given.exitCode === right.exitCode ? undefined : `exits with status ${given.exitCode}`;
}

export function linesOf({ stdout }: Answer): string[] {
  const text = stdout.trimEnd();
  return text ? text.split('\n').map((line) => line.trimEnd()) : [];
}

export function quote(line: string): string {
  return `"${line.length > 80 ? `${line.slice(0, 80)}…` : line}"`;
}
