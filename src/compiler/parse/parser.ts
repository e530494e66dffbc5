// What every part of the grammar shares: the position, the names that are types, and recovery from an error.

import { BUILD_LIMITS } from '../../spec/limits.ts';
import { attempt, lineOf, type Diagnostics } from '../diagnostics.ts';
import type { Version } from '../../spec/builtins/family.ts';
import { predefinedTypes } from '../predefined-types.ts';
import { tokenAt, type Token } from '../token.ts';
import { KEYWORDS, type Keyword } from './keywords.ts';
import type { BlockLiteralSyntax, DeclaredSyntax, ListSyntax, SkippedSyntax } from './syntax.ts';

/** The productions that expressions lead back to, handed in so that imports point one way. */
export interface Grammar {
  typeName(parser: Parser): DeclaredSyntax;
  initializerList(parser: Parser): ListSyntax;
  blockLiteral(parser: Parser): BlockLiteralSyntax;
}

/** A vector type is told apart because `(float4)(a, b)` is no cast of a comma expression. */
export type NameRole = 'value' | 'type' | 'vector-type';

const CLOSERS: Partial<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

export class Parser {
  readonly report: Diagnostics;
  readonly version: Version;
  readonly grammar: Grammar;
  token: Token;
  private readonly tokens: Token[];
  private position = 0;
  private depth = 0;
  private bracesPair: boolean | undefined;
  private readonly scopes = [new Map<string, NameRole>()];

  constructor(tokens: Token[], version: Version, grammar: Grammar, report: Diagnostics) {
    this.tokens = tokens;
    this.token = tokens[0];
    this.version = version;
    this.grammar = grammar;
    this.report = report;
  }

  peek(ahead = 1): Token {
    return this.tokens[Math.min(this.position + ahead, this.tokens.length - 1)];
  }

  advance(): Token {
    const { token } = this;
    if (token.kind !== 'end') this.token = this.tokens[++this.position];
    return token;
  }

  at(text: string): boolean {
    return this.token.text === text;
  }

  atEnd(): boolean {
    return this.token.kind === 'end';
  }

  accept(text: string): Token | null {
    return this.at(text) ? this.advance() : null;
  }

  expect(text: string, context: string): Token {
    return this.accept(text) ?? this.expected(`'${text}' ${context}`);
  }

  close(opening: Token): void {
    const closer = CLOSERS[opening.text]!;
    if (this.accept(closer)) return;
    const where = opening.line === this.token.line ? '' : ` on ${lineOf(opening, this.token)}`;
    this.expected(`'${closer}' to close the '${opening.text}'${where}`);
  }

  /** A semicolon forgotten at the end of a line is reported there and taken as read. */
  semicolon(context: string): void {
    if (this.accept(';')) return;
    const previous = this.peek(-1);
    const endsLine = previous.line < this.token.line || this.at('}') || this.atEnd();
    if (!endsLine || this.token.kind === 'other') this.expected(`';' ${context}`);
    const column = previous.column + (previous.macro ?? previous.text).length;
    const after = { ...tokenAt(previous, 'punctuator', ';'), column, macro: null, location: null };
    this.report.error(after, `expected ';' ${context}`);
  }

  expected(what: string): never {
    const { token } = this;
    if (token.kind === 'other') this.report.fail(token, strayMessage(token.text));
    this.report.fail(
      token,
      `expected ${what}, but ${this.atEnd() ? 'the text ends here' : `found '${token.text}'`}`,
    );
  }

  keyword(token = this.token): Keyword | undefined {
    return token.kind === 'name' ? KEYWORDS.get(token.text) : undefined;
  }

  isName(token = this.token): boolean {
    return token.kind === 'name' && !KEYWORDS.has(token.text);
  }

  name(what: string): Token {
    if (this.isName()) return this.advance();
    if (!this.keyword()) this.expected(what);
    this.report.fail(this.token, `'${this.token.text}' is a keyword of OpenCL C, so it cannot be ${what}`);
  }

  /** Undefined for a name that is not declared. */
  roleOf({ text }: Token): NameRole | undefined {
    for (let i = this.scopes.length - 1; i >= 0; i--) {
      const role = this.scopes[i].get(text);
      if (role) return role;
    }
    const type = predefinedTypes(this.version).get(text);
    return type && (type.kind === 'vector' ? 'vector-type' : 'type');
  }

  isTypedefName(token = this.token): boolean {
    return token.kind === 'name' && (this.roleOf(token) ?? 'value') !== 'value';
  }

  startsType(token = this.token): boolean {
    const keyword = this.keyword(token);
    return keyword ? keyword.role !== 'other' : this.isTypedefName(token);
  }

  declare(name: Token, role: NameRole): void {
    this.scopes[this.scopes.length - 1].set(name.text, role);
  }

  scoped<T>(production: () => T): T {
    this.scopes.push(new Map());
    try {
      return production();
    } finally {
      this.scopes.pop();
    }
  }

  /** A link of a chain, such as `else if`, takes less stack than a bracket and so counts for less. */
  nested<T>(production: (parser: Parser) => T, kind: 'nesting' | 'blockNesting' | 'chain' = 'nesting'): T {
    const cost = BUILD_LIMITS.chain / BUILD_LIMITS[kind];
    if ((this.depth += cost) > BUILD_LIMITS.chain) {
      const { nesting, blockNesting, chain } = BUILD_LIMITS;
      const limit = `${nesting} brackets or statements, ${blockNesting} blocks, or ${chain} links of a chain`;
      this.report.stop(this.token, `this nests deeper than the limit of ${limit}`);
    }
    const result = production(this);
    this.depth -= cost;
    return result;
  }

  /** Parses a statement or declaration. After an error, skips to its end. */
  recovering<T>(production: (parser: Parser) => T): T | SkippedSyntax {
    const { position: start, depth } = this;
    const result = attempt(() => production(this));
    if (result) return result;
    this.depth = depth;
    this.report.silenceLine(this.token);
    // With a brace too many or too few, there is no telling where a statement or function ends.
    if (!(this.bracesPair ??= bracesPair(this.tokens))) this.report.halt();
    this.skipFrom(start);
    // Nothing that follows an unfinished text can be trusted to be wrong.
    if (this.atEnd() && this.peek(-1).text !== '}' && this.peek(-1).text !== ';') this.report.halt();
    const names = this.tokens.slice(start, this.position).filter((token) => this.isName(token));
    if (this.tokens[start].text === 'typedef' && names.length > 0)
      this.declare(names[names.length - 1], 'type');
    return { kind: 'skipped', at: this.tokens[start], names: names.map((token) => token.text) };
  }

  private skipFrom(start: number): void {
    const failure = this.position;
    let braces = 0;
    let inLoopHeader = this.tokens[start].text === 'for';
    let parentheses = 0;
    for (this.position = start, this.token = this.tokens[start]; !this.atEnd();) {
      if (this.at('}') && braces === 0 && this.position > start) return;
      const { text, kind } = this.advance();
      if (text === '{') braces++;
      else if (text === '}') braces--;
      else if (text === '(') parentheses++;
      else if (text === ')') parentheses--;
      if (text === '{' || (text === ')' && parentheses === 0)) inLoopHeader = false;
      if (failure === start && braces === 0 && this.token.startsLine) return;
      if (this.position <= failure || braces > 0 || this.at('else')) continue;
      // An unclosed quote has swallowed the rest of its line, semicolon included.
      if ((text === ';' && !inLoopHeader) || (kind === 'other' && /;\s*$/.test(text))) return;
      const continues = this.token.kind === 'punctuator' || this.token.line === this.peek(-1).line;
      if (text === '}' && (braces < 0 || this.at('}') || !continues)) return;
    }
  }
}

function bracesPair(tokens: Token[]): boolean {
  return tokens.reduce((open, { text }) => open + Number(text === '{') - Number(text === '}'), 0) === 0;
}

function strayMessage(text: string): string {
  if (/^L?["']/.test(text))
    return `this ${text.includes('"') ? 'string' : 'character constant'} has no closing quote`;
  const code = `U+${text.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
  if (/[‘’“”–—−]/.test(text))
    return `'${text}' (${code}) is a typographic character; retype it in plain ASCII`;
  return `the character ${/[!-~]/.test(text) ? `'${text}'` : code} has no meaning in OpenCL C`;
}
