// Copies of a text in which all but one language's code is blank. Offsets stay as they were.

import type { Span } from './statements.ts';

const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|(R"(\w*)\([^]*?\)\2"|"(?:\\\r\n|\\[^]|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[^]|[^`\\])*`)/g;
const DIRECTIVE = /^[ \t]*#(?:\\\r?\n|.)*/gm;

const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

/** A literal keeps one quote at each end, so that it still counts as an argument. */
export function codeOf(text: string, isScript: boolean): string {
  const code = text.replace(COMMENT_OR_LITERAL, (found, literal?: string) =>
    literal ? `"${blank(found.slice(1, -1))}"` : blank(found),
  );
  return isScript ? code : code.replace(DIRECTIVE, blank);
}

/** The code inside the run of neighbouring string literals that reaches into `line`. */
export function kernelInLiterals(text: string, line: Span): string | undefined {
  const code = codeOf(text, true);
  let run: Span[] = [];
  const reachesLine = (): boolean => run.some(({ start, end }) => start < line.end && end > line.start);
  let previousEnd = 0;
  for (const { index, 1: literal, 2: delimiter } of text.matchAll(COMMENT_OR_LITERAL)) {
    if (!literal) continue;
    if (/[^\s+,\\]/.test(code.slice(previousEnd, index))) {
      if (reachesLine()) break;
      run = [];
    }
    previousEnd = index + literal.length;
    const [opening, closing] =
      delimiter === undefined ? [1, 1] : [delimiter.length + 3, delimiter.length + 2];
    run.push({ start: index + opening, end: previousEnd - closing });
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
