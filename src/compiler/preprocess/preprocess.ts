// Directives and included files (C99 6.10).
//
// `#line` changes `__LINE__` and `__FILE__` only: a location always names the real place in the user's files.

import { BUILD_LIMITS } from '../../spec/limits.ts';
import { predefinedMacro } from '../../spec/builtins/macros.ts';
import { attempt, didYouMean, lineOf, type Diagnostics } from '../diagnostics.ts';
import type { BuildOptions } from '../options.ts';
import type { ProgramSource, ReadInclude } from '../program.ts';
import { spell, tokenAt, type SourceFile, type Token } from '../token.ts';
import { conditionHolds } from './condition.ts';
import { Expander, listSource, type MacroEnvironment, type TokenSource } from './expander.ts';
import { lex } from './lexer.ts';
import { macroName, parseMacro, sameDefinition, type Macro } from './macro.ts';
import { Pragmas } from './pragmas.ts';

interface Conditional {
  opening: Token;
  /** One of its branches has been chosen. */
  taken: boolean;
  sawElse: boolean;
}

interface OpenFile {
  path: string;
  tokens: Token[];
  position: number;
  conditionals: Conditional[];
  /** As `#line` left them. */
  presumedName: string;
  lineShift: number;
}

const DIRECTIVES = 'if ifdef ifndef elif else endif define undef include line error warning pragma'.split(
  ' ',
);
const DYNAMIC_MACROS = new Set([
  '__LINE__',
  '__FILE__',
  '__COUNTER__',
  '__DATE__',
  '__TIME__',
  '__has_include',
]);

/** Ends with an `end` token. */
export function preprocess(
  source: ProgramSource,
  options: BuildOptions,
  readInclude: ReadInclude,
  report: Diagnostics,
): Token[] {
  return new Preprocessor(options, readInclude, report).run(source);
}

class Preprocessor implements MacroEnvironment, TokenSource {
  readonly report: Diagnostics;
  private readonly options: BuildOptions;
  private readonly readInclude: ReadInclude;
  /** Null records a name that is known to be no macro. */
  private readonly macros = new Map<string, Macro | null>();
  private readonly includers: OpenFile[] = [];
  private readonly lexed = new Map<string, Token[]>();
  private readonly includedOnce = new Set<string>();
  private readonly pragmas: Pragmas;
  private file!: OpenFile;
  private tokensLeft: number = BUILD_LIMITS.tokens;
  private charactersLeft: number = BUILD_LIMITS.characters;
  private counter = 0;

  constructor(options: BuildOptions, readInclude: ReadInclude, report: Diagnostics) {
    this.options = options;
    this.readInclude = readInclude;
    this.report = report;
    this.pragmas = new Pragmas(options.version, report);
  }

  run(source: ProgramSource): Token[] {
    const main: SourceFile = {
      name: source.locate(1, 1).file,
      locate: (line, column) => source.locate(line, column),
    };
    this.open(main, source.text, lex('', main)[0]);
    for (const feature of this.options.absentFeatures) this.macros.set(feature, null);
    for (const definition of this.options.defines) {
      const macro = attempt(() => this.macroFromText(definition));
      if (macro) this.macros.set(macro.name.text, macro);
    }
    const expander = new Expander(this, this);
    const tokens: Token[] = [];
    for (;;) {
      const token = expander.next();
      if (token.kind === 'string' || token.kind === 'character') this.spend(token, token.text.length);
      else if (token.macro) this.spend(token, 0, token.text.length);
      if (token.text === '_Pragma') this.pragmaOperator(token, expander);
      else tokens.push(token);
      if (token.text === 'struct' || token.text === 'union') tokens.push(...this.pragmas.after(token));
      if (token.kind === 'end') return tokens;
    }
  }

  spend(at: Token, tokens: number, characters = 0): void {
    if ((this.tokensLeft -= tokens) < 0) {
      this.report.stop(
        at,
        `with its macros and includes, the program passes the limit of ${BUILD_LIMITS.tokens} tokens`,
      );
    }
    if ((this.charactersLeft -= characters) < 0) {
      this.report.stop(
        at,
        `with its macros and includes, the program passes the limit of ${BUILD_LIMITS.characters} characters`,
      );
    }
  }

  macro(name: string): Macro | undefined {
    let macro = this.macros.get(name);
    if (macro === undefined) {
      const predefined = predefinedMacro(name, this.options.version);
      const parameters = predefined?.parameters ? `(${predefined.parameters.join()})` : '';
      macro = predefined ? this.macroFromText(`${name}${parameters} ${predefined.body}`) : null;
      this.macros.set(name, macro);
    }
    return macro ?? undefined;
  }

  dynamicMacro(name: Token): Token | undefined {
    switch (name.text) {
      case '__LINE__':
        return tokenAt(name, 'number', String(name.line + this.file.lineShift));
      case '__FILE__':
        return tokenAt(name, 'string', this.file.presumedName);
      case '__COUNTER__':
        return tokenAt(name, 'number', String(this.counter++));
      // Fixed, so that a link gives the same run on every day.
      case '__DATE__':
        return tokenAt(name, 'string', '"Jan  1 1970"');
      case '__TIME__':
        return tokenAt(name, 'string', '"00:00:00"');
      default:
        return undefined;
    }
  }

  peek(): Token {
    return this.file.tokens[this.file.position];
  }

  next(): Token {
    for (;;) {
      const token = this.peek();
      if (token.kind === 'end') {
        if (token.text) this.report.stop(token, "this comment has no closing '*/'");
        const [unclosed] = this.file.conditionals;
        if (unclosed) this.report.stop(unclosed.opening, `this #${unclosed.opening.text} has no #endif`);
        const includer = this.includers.pop();
        if (!includer) return token;
        this.file = includer;
      } else if (token.startsLine && token.text === '#') {
        const [, name, ...line] = this.readLine();
        if (name) attempt(() => this.directive(name, line));
      } else {
        this.file.position++;
        return token;
      }
    }
  }

  private macroFromText(definition: string): Macro {
    const start = this.file.tokens[0];
    const line = lex(definition, start.file).map((token) =>
      tokenAt(start, token.kind, token.text, token.spaceBefore),
    );
    return parseMacro(start, line.slice(0, -1), this.report);
  }

  private open(file: SourceFile, text: string, at: Token): void {
    let tokens = this.lexed.get(file.name);
    if (!tokens) {
      this.spend(at, 0, text.length);
      tokens = lex(text, file, this.tokensLeft);
      if (tokens.length > this.tokensLeft) this.spend(at, tokens.length);
      if (this.includers.length > 0) this.lexed.set(file.name, tokens);
    }
    const presumedName = JSON.stringify(file.name);
    this.file = { path: file.name, tokens, position: 0, conditionals: [], presumedName, lineShift: 0 };
  }

  private readLine(): Token[] {
    const { tokens, position: start } = this.file;
    while (!tokens[++this.file.position].startsLine);
    this.spend(tokens[start], this.file.position - start);
    return tokens.slice(start, this.file.position);
  }

  private expand(line: Token[], at: Token): Token[] {
    return new Expander(this, listSource(line, at)).rest();
  }

  private directive(name: Token, line: Token[]): void {
    switch (name.text) {
      case 'if':
      case 'ifdef':
      case 'ifndef':
        this.file.conditionals.push({ opening: name, taken: false, sawElse: false });
        if (!this.entersBranch(name, line)) this.skipBranches();
        return;
      case 'elif':
      case 'else':
      case 'endif':
        if (!this.entersBranch(name, line)) this.skipBranches();
        return;
      case 'define':
        return this.define(attempt(() => parseMacro(name, line, this.report)) ?? this.report.halt());
      case 'undef':
        this.macros.set(macroName(name, line, this.report).text, null);
        return;
      case 'include':
        return this.include(name, line);
      case 'line':
        return this.setLine(name, this.expand(line, name));
      case 'error':
        return this.report.stop(name, `#error ${spell(line)}`);
      case 'warning':
        return this.report.warn(name, `#warning ${spell(line)}`);
      case 'pragma':
        return this.pragma(line);
      default:
        if (name.kind === 'number') return this.setLine(name, [name, ...line]);
        this.report.stop(
          name,
          `'#${name.text}' is not a preprocessor directive${didYouMean(name.text, DIRECTIVES)}`,
        );
    }
  }

  /** Whether the lines after this conditional directive are compiled. */
  private entersBranch(name: Token, line: Token[]): boolean {
    const conditional =
      this.file.conditionals.at(-1) ?? this.report.fail(name, `this #${name.text} has no #if`);
    if (name.text === 'endif') {
      this.file.conditionals.pop();
      return true;
    }
    if (conditional.sawElse) this.report.error(name, `#${name.text} cannot follow #else`);
    conditional.sawElse ||= name.text === 'else';
    if (conditional.taken) return false;
    const holds = (): boolean => {
      if (name.text === 'else') return true;
      if (name.text === 'if' || name.text === 'elif') return this.evaluate(name, line);
      return this.isDefined(macroName(name, line, this.report).text) === (name.text === 'ifdef');
    };
    // Either branch of a faulty condition could bring errors that are not the user's.
    return (conditional.taken = attempt(holds) ?? this.report.halt());
  }

  private skipBranches(): void {
    for (let depth = 0; this.peek().kind !== 'end';) {
      const [first, name, ...line] = this.readLine();
      if (first.text !== '#' || !name) continue;
      if (['if', 'ifdef', 'ifndef'].includes(name.text)) depth++;
      else if (depth > 0) depth -= Number(name.text === 'endif');
      else if (['elif', 'else', 'endif'].includes(name.text) && this.entersBranch(name, line)) return;
    }
  }

  private isDefined(name: string): boolean {
    return this.macro(name) !== undefined || DYNAMIC_MACROS.has(name);
  }

  private evaluate(directive: Token, line: Token[]): boolean {
    const expander = new Expander(this, listSource(line, line.at(-1) ?? directive));
    const tokens: Token[] = [];
    const valueOf = (name: Token): boolean => {
      if (name.text !== 'defined' && name.text !== '__has_include') return name.text === 'true';
      const operand = [expander.nextUnexpanded()];
      if (operand[0].text === '(') {
        operand.pop();
        for (let token; (token = expander.nextUnexpanded()).text !== ')'; operand.push(token)) {
          if (token.kind === 'end') this.report.fail(name, `expected ')' after '${name.text}('`);
        }
      }
      if (name.text === '__has_include')
        return this.findInclude(this.headerName(name, operand)) !== undefined;
      if (operand.length > 1) this.report.fail(operand[1], "expected ')' after 'defined('");
      return this.isDefined(macroName(name, operand, this.report).text);
    };
    for (;;) {
      const token = expander.next();
      tokens.push(token.kind === 'name' ? tokenAt(token, 'number', valueOf(token) ? '1' : '0') : token);
      if (token.kind === 'end') return conditionHolds(tokens, this.report);
    }
  }

  private define(macro: Macro): void {
    const { name } = macro;
    const earlier = this.macros.get(name.text);
    if (earlier && !sameDefinition(earlier, macro) && !predefinedMacro(name.text, this.options.version)) {
      const fromOptions = this.options.defines.some((text) => text.split(/[ (]/)[0] === name.text);
      const where = fromOptions ? 'by a -D option' : `on ${lineOf(earlier.name, name)}`;
      this.report.warn(name, `macro '${name.text}' was defined differently ${where}`);
    }
    this.macros.set(name.text, macro);
  }

  private headerName(directive: Token, line: Token[]): string {
    const tokens = line[0]?.kind === 'name' ? this.expand(line, directive) : line;
    if (tokens[0]?.kind === 'string') return tokens[0].text.slice(1, -1);
    const close = tokens.findIndex((token) => token.text === '>');
    if (tokens[0]?.text === '<' && close > 1) return spell(tokens.slice(1, close));
    return this.report.stop(
      line[0] ?? directive,
      'expected a file name in quotes, as in #include "common.h"',
    );
  }

  private findInclude(name: string): ReturnType<ReadInclude> {
    const path = name.replaceAll('\\', '/');
    const folders = [this.file.path.replace(/[^/]*$/, ''), ...this.options.includeFolders, ''];
    for (const folder of path.startsWith('/') ? [''] : folders) {
      const found = this.readInclude(folder ? `${folder.replace(/[\\/]$/, '')}/${path}` : path);
      if (found) return found;
    }
    return undefined;
  }

  private include(directive: Token, line: Token[]): void {
    const name = this.headerName(directive, line);
    const found = this.findInclude(name);
    if (!found) {
      const hint = /^(std\w+|math|string|float|limits|assert)\.h$/.test(name)
        ? 'OpenCL C has no standard headers, and its built-in functions need none'
        : 'add the file, or name its folder with the build option -I';
      this.report.stop(line[0], `cannot find '${name}'; ${hint}`);
    }
    // Looking a file up costs far more than reading a token.
    this.spend(line[0], 50);
    if (this.includedOnce.has(found.path)) return;
    if (this.includers.push(this.file) > BUILD_LIMITS.includeDepth) {
      this.report.stop(
        line[0],
        `includes nest deeper than the limit of ${BUILD_LIMITS.includeDepth}; does '${name}' include itself?`,
      );
    }
    this.open(
      { name: found.path, locate: (line, column) => ({ file: found.path, line, column }) },
      found.text,
      line[0],
    );
  }

  private setLine(directive: Token, [number, name]: Token[]): void {
    if (!number || !/^\d{1,10}$/.test(number.text) || (name && name.kind !== 'string')) {
      this.report.fail(directive, '#line takes a line number and, optionally, a file name in quotes');
    }
    this.file.lineShift = Number(number.text) - directive.line - 1;
    if (name) this.file.presumedName = name.text;
  }

  private pragmaOperator(at: Token, expander: Expander): void {
    const [open, text, close] = [expander.next(), expander.next(), expander.next()];
    if (open.text !== '(' || text.kind !== 'string' || close.text !== ')') {
      this.report.stop(at, '_Pragma takes one string in parentheses');
    }
    const line = lex(text.text.slice(1, -1).replace(/\\(["\\])/g, '$1'), at.file);
    this.pragma(line.slice(0, -1).map((token) => tokenAt(at, token.kind, token.text)));
  }

  private pragma(line: Token[]): void {
    if (line[0]?.text === 'once') this.includedOnce.add(this.file.path);
    else this.pragmas.apply(line);
  }
}
