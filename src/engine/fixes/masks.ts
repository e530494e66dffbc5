// Copies of a text in which all but one language's code is blank. Offsets stay as they were.

import { literalsOf, replaceCommentsAndLiterals } from '../../scenario/literals.ts';
import type { Span } from './statements.ts';

const DIRECTIVE = /^[ \t]*#(?:\\\r?\n|.)*/gm;

const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

/** A literal keeps one quote at each end, so that it still counts as an argument. */
export function codeOf(text: string, isScript: boolean): string {
  const code = replaceCommentsAndLiterals(text, (found, isComment) =>
    isComment || found.length < 2 ? blank(found) : `"${blank(found.slice(1, -1))}"`,
  );
  return isScript ? code : code.replace(DIRECTIVE, blank);
}

/** The code inside the run of neighbouring string literals that reaches into `line`. */
export function kernelInLiterals(text: string, line: Span): string | undefined {
  const code = codeOf(text, true);
  let run: Span[] = [];
  const reachesLine = (): boolean => run.some(({ start, end }) => start < line.end && end > line.start);
  let previousEnd = 0;
  for (const { start, end, inside } of literalsOf(text)) {
    if (/[^\s+,\\]/.test(code.slice(previousEnd, start))) {
      if (reachesLine()) break;
      run = [];
    }
    previousEnd = end;
    run.push({ start: inside.start, end: inside.start + inside.text.length });
  }
  if (!reachesLine()) return undefined;

  let kernel = '';
  for (const { start, end } of run) {
    kernel += ' '.repeat(start - kernel.length);
    kernel += text
      .slice(start, end)
      .replace(/\\[^]/g, (escape) => ({ n: ' \n', '"': ' "' })[escape[1]] ?? '  ');
  }
  return codeOf(kernel.padEnd(text.length), false);
}
