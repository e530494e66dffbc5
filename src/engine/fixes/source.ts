// Just enough syntax to edit TypeScript, C, C++ and OpenCL C: statements, calls and their arguments.
//
// It reads the text as written, with no preprocessor, and may misread it. That does no harm, since no edit is
// offered before the real compiler has built it and the search has judged it.

import { LineIndex } from '../../hosts/line-index.ts';
import { codeOf, kernelInLiterals } from './masks.ts';
import { holds, statementsOf, type Span, type Statement } from './statements.ts';

export interface Edit extends Span {
  file: string;
  text: string;
}

export interface Call extends Span {
  name: string;
  args: Span[];
}

const BLANK_OR_COMMENT = /^\s*(\/\/.*|\/\*.*\*\/\s*)?$/;
/** What surrounds a line of a kernel that is written as one string literal for each line. */
const LITERAL_HEAD = /^\s*["']\s*$/;
const LITERAL_TAIL = /^\s*\\n["']\s*\+?\s*\\?$/;

const FUNCTION_NAME = /(\w+)\s*\(/;
const ARROW_NAME = /(\w+)\s*=\s*(?:\([^()]*\)[^=;]*|\w+\s*)=>/g;

export class Source {
  readonly lines: LineIndex;
  private parsed?: Statement[];

  constructor(
    readonly file: string,
    readonly text: string,
    readonly isScript = /\.[cm]?[jt]s$/.test(file),
    /** As long as `text`, and blank wherever that is not code. */
    readonly code = codeOf(text, isScript),
  ) {
    this.lines = new LineIndex(text);
  }

  /** The kernel that this line belongs to, which a host may hold in string literals. */
  kernelAt(line: number): Source {
    const span = this.lineSpan(line);
    const code = this.file.endsWith('.cl') ? undefined : kernelInLiterals(this.text, span);
    const isQuoted =
      code && (!/\w/.test(this.codeOf(span)) || code.slice(span.start, span.end).includes(';'));
    return isQuoted ? new Source(this.file, this.text, false, code) : this;
  }

  isKernelAt(line: number): boolean {
    return this.file.endsWith('.cl') || this.kernelAt(line) !== this;
  }

  textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  codeOf({ start, end }: Span): string {
    return this.code.slice(start, end);
  }

  /** Where the code of a line begins, or else the column if there is one. */
  offsetOf(line: number, column?: number): number {
    const span = this.lineSpan(line);
    return span.start + (column ? column - 1 : Math.max(0, this.codeOf(span).search(/\w/)));
  }

  get whole(): Span {
    return { start: 0, end: this.text.length };
  }

  mentions(word: string, within: Span = this.whole): boolean {
    return new RegExp(`(?<![\\w$])${word.replaceAll('$', '\\$&')}(?![\\w$])`).test(this.codeOf(within));
  }

  freshName(wanted: string): string {
    let fresh = wanted;
    for (let n = 2; this.mentions(fresh); n++) fresh = `${wanted}${n}`;
    return fresh;
  }

  reaches({ start, end }: Span, line: number): boolean {
    return this.lines.lineAt(start) <= line && line <= this.lines.lineAt(end - 1);
  }

  /** The statements that hold an offset, innermost first. */
  around(offset: number): Statement[] {
    return this.statements.filter((statement) => holds(statement, offset));
  }

  /** Those that hold no other. */
  statementsOn(line: number): Statement[] {
    return this.statements.filter(
      (statement) => statement.kind === 'simple' && this.reaches(statement, line),
    );
  }

  /** The rest of a statement's block. */
  following({ start, block }: Statement): Statement[] {
    return this.statements.filter((other) => block && other.block === block && other.start > start);
  }

  /** The statements that call the function round an offset. An arrow function may have no body to add to. */
  functionAround(offset: number): { callers: Statement[]; hasBody: boolean } {
    const around = this.around(offset);
    const outermost = around.at(-1);
    const head = outermost ? this.codeOf({ start: outermost.start, end: offset }) : '';
    const isDefinition = outermost?.kind === 'compound';
    const name = (isDefinition ? FUNCTION_NAME.exec(head) : [...head.matchAll(ARROW_NAME)].at(-1))?.[1];
    if (!name) return { callers: [], hasBody: true };
    const calls = this.callsIn(this.whole, name).filter(({ start }) => !holds(outermost!, start));
    const callers = calls
      .map(({ start }) => this.around(start))
      .filter((each) => this.isScript || each.length > 1);
    return { callers: [...new Set(callers.map(([statement]) => statement))], hasBody: around.length > 1 };
  }

  /** `name` is a regular expression, here and in the next two. */
  callsIn(within: Span, name: string): Call[] {
    return [...this.codeOf(within).matchAll(new RegExp(`\\b(${name})\\s*\\(`, 'g'))].flatMap(
      (match) => this.call(match[1], within.start + match.index, match[0].length) ?? [],
    );
  }

  /** On the line, or else in the statement that it is part of. */
  callsAt(line: number, name: string): Call[] {
    const [statement] = this.around(this.offsetOf(line));
    const calls = this.callsIn(this.lineSpan(line), name);
    return calls.length === 0 && statement?.kind === 'simple' ? this.callsIn(statement, name) : calls;
  }

  /** Undefined if there are several. */
  callAt(line: number, name: string): Call | undefined {
    const calls = this.callsAt(line, name);
    return calls.length === 1 ? calls[0] : undefined;
  }

  replace({ start, end }: Span, text: string): Edit {
    return { file: this.file, start, end, text };
  }

  insert(at: number, text: string): Edit {
    return this.replace({ start: at, end: at }, text);
  }

  /** With its line, if it has that to itself. */
  remove({ start, end }: Statement): Edit {
    const [first, last] = [start, end - 1].map((offset) => this.lines.lineAt(offset));
    const from = this.lineSpan(first).start;
    const isAlone = !(this.text.slice(from, start) + this.text.slice(end, this.lineSpan(last).end)).trim();
    return this.replace(isAlone ? { start: from, end: this.lineSpan(last + 1).start } : { start, end }, '');
  }

  /** Adds a statement, on a line of its own if its neighbour has one. */
  beside(neighbour: Statement, side: 'before' | 'after', added: string): Edit[] {
    const { start, end, block } = neighbour;
    if (!block) {
      const [opening, closing] = side === 'before' ? [`{ ${added} `, ' }'] : ['{ ', ` ${added} }`];
      return [this.insert(start, opening), this.insert(end, closing)];
    }
    const first = this.lineSpan(this.lines.lineAt(start));
    const last = this.lineSpan(this.lines.lineAt(end - 1));
    const [head, tail] = [this.text.slice(first.start, start), this.text.slice(end, last.end)];
    const isQuoted = LITERAL_HEAD.test(head) && LITERAL_TAIL.test(tail);
    const isPlain =
      !head.trim() && (side === 'before' || BLANK_OR_COMMENT.test(tail)) && !tail.endsWith('\\');
    if (!isQuoted && !isPlain)
      return [side === 'before' ? this.insert(start, `${added} `) : this.insert(end, ` ${added}`)];
    const line = head + added + (isQuoted ? tail : '');
    const ending = /\r\n?|\n/.exec(this.text)?.[0] ?? '\n';
    return [
      side === 'before' ? this.insert(first.start, line + ending) : this.insert(last.end, ending + line),
    ];
  }

  private get statements(): Statement[] {
    return (this.parsed ??= statementsOf(this.code, this.isScript));
  }

  /** Without its line ending. */
  private lineSpan(line: number): Span {
    const [start, next] = [line, line + 1].map((each) =>
      Math.min(this.lines.offsetOf(each, 1), this.text.length),
    );
    return { start, end: start + this.text.slice(start, next).replace(/\r?\n?$/, '').length };
  }

  private call(name: string, start: number, openingLength: number): Call | undefined {
    const args: Span[] = [];
    for (let from = start + openingLength, at = from, depth = 0; at < this.code.length; at++) {
      const character = this.code[at];
      if (depth === 0 && (character === ',' || character === ')')) {
        const piece = this.code.slice(from, at);
        const end = from + piece.trimEnd().length;
        if (end > from) args.push({ start: end - piece.trim().length, end });
        if (character === ')') return { name, start, end: at + 1, args };
        from = at + 1;
      } else if ('([{'.includes(character)) depth++;
      else if (')]}'.includes(character)) depth--;
    }
    return undefined;
  }
}
