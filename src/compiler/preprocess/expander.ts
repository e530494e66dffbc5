// Macro replacement (C99 6.10.3).
//
// Each expansion is pushed on a stack and rescanned from there. A macro is off while its expansion is on the stack,
// and its name, if read then, is painted for good. Every token read is charged to one budget, which is what stops a
// macro bomb.

import { BUILD_LIMITS } from '../../spec/limits.ts';
import { counted } from '../../trace/query/units.ts';
import { attempt, type Diagnostics } from '../diagnostics.ts';
import { spell, tokenAt, type Token } from '../token.ts';
import { lex } from './lexer.ts';
import type { Macro } from './macro.ts';

export interface MacroEnvironment {
  readonly report: Diagnostics;
  macro(name: string): Macro | undefined;
  /** `__LINE__` and kin. */
  dynamicMacro(name: Token): Token | undefined;
  spend(at: Token, tokens: number, characters?: number): void;
}

/** Gives an `end` token for ever once it is used up. */
export interface TokenSource {
  next(): Token;
  peek(): Token;
}

export function listSource(tokens: Token[], at: Token): TokenSource {
  const end = tokenAt(at, 'end', '');
  let position = 0;
  return { next: () => tokens[position++] ?? end, peek: () => tokens[position] ?? end };
}

export class Expander {
  private readonly stack: { macro: Macro; tokens: Token[]; position: number }[] = [];
  private readonly environment: MacroEnvironment;
  private readonly source: TokenSource;
  private readonly depth: number;

  constructor(environment: MacroEnvironment, source: TokenSource, depth = 0) {
    this.environment = environment;
    this.source = source;
    this.depth = depth;
  }

  rest(): Token[] {
    const tokens: Token[] = [];
    for (let token = this.next(); token.kind !== 'end'; token = this.next()) tokens.push(token);
    return tokens;
  }

  next(): Token {
    for (;;) {
      const token = this.nextUnexpanded();
      if (token.kind !== 'name' || token.painted) return token;
      const macro = this.environment.macro(token.text);
      if (!macro) return this.environment.dynamicMacro(token) ?? token;
      if (macro.parameters && this.peek().text !== '(') return token;
      const args = macro.parameters ? attempt(() => this.readArguments(macro, token)) : [];
      // A call that went wrong leaves a value behind, so that the parser has nothing to add.
      if (!args) return tokenAt(token, 'number', '0');
      this.stack.push({ macro, tokens: this.substitute(macro, token, args), position: 0 });
      macro.active = true;
    }
  }

  nextUnexpanded(): Token {
    const top = this.unfinished();
    const token = top ? top.tokens[top.position++] : this.source.next();
    this.environment.spend(token, 1);
    const painted = token.kind === 'name' && this.environment.macro(token.text)?.active;
    return painted ? { ...token, painted } : token;
  }

  private peek(): Token {
    const top = this.unfinished();
    return top ? top.tokens[top.position] : this.source.peek();
  }

  private unfinished(): (typeof this.stack)[number] | undefined {
    for (let top = this.stack.at(-1); top; top = this.stack.at(-1)) {
      if (top.position < top.tokens.length) return top;
      top.macro.active = false;
      this.stack.pop();
    }
    return undefined;
  }

  private readArguments(macro: Macro, name: Token): Token[][] {
    const { report } = this.environment;
    const wanted = macro.parameters?.size ?? 0;
    const args: Token[][] = [[]];
    this.nextUnexpanded();
    for (let open = 1; ;) {
      const token = this.nextUnexpanded();
      if (token.kind === 'end')
        report.stop(name, `the arguments of macro '${name.text}' have no closing ')'`);
      if (token.text === '(') open++;
      if (token.text === ')' && --open === 0) break;
      if (token.text === ',' && open === 1 && !(macro.variadic && args.length === wanted)) args.push([]);
      else args[args.length - 1].push(token);
    }
    if (macro.variadic && args.length === wanted - 1) args.push([]);
    if (args.length !== wanted && !(wanted === 0 && args.length === 1 && args[0].length === 0)) {
      report.fail(name, `macro '${name.text}' takes ${counted(wanted, 'argument')}, not ${args.length}`);
    }
    return args;
  }

  private substitute({ body, parameters, variadic }: Macro, name: Token, args: Token[][]): Token[] {
    const site = name.macro ? name : { ...name, macro: name.text };
    const expanded: Token[][] = [];
    const result: Token[] = [];
    /** The left operand of a coming `##` is an empty argument. */
    let placemarker = false;
    for (let i = 0; i < body.length; i++) {
      const pasting = body[i].text === '##';
      if (pasting) i++;
      const token = body[i];
      const index = parameters?.get(token.text);
      let piece: Token[];
      if (parameters && token.text === '#')
        piece = [this.stringize(args[parameters.get(body[++i].text)!], site)];
      else if (index === undefined) piece = [tokenAt(site, token.kind, token.text, token.spaceBefore)];
      else if (pasting || body[i + 1]?.text === '##') piece = args[index];
      else piece = expanded[index] ??= this.expandArgument(args[index], name);
      this.environment.spend(name, piece.length || 1);

      let from = 0;
      if (pasting && variadic && index === args.length - 1 && body[i - 2].text === ',') {
        // As in GCC and clang, `, ## __VA_ARGS__` drops the comma when nothing follows it.
        if (piece.length === 0) result.pop();
      } else if (piece.length > 0) {
        const spaceBefore = result.length === 0 ? name.spaceBefore : token.spaceBefore;
        const left = pasting && !placemarker ? result.pop() : undefined;
        if (left) result.push(this.paste(left, piece[0]));
        else result.push(piece[0].spaceBefore === spaceBefore ? piece[0] : { ...piece[0], spaceBefore });
        from = 1;
      }
      for (; from < piece.length; from++) result.push(piece[from]);
      placemarker = piece.length === 0 && (placemarker || !pasting);
    }
    return result;
  }

  private expandArgument(tokens: Token[], name: Token): Token[] {
    if (this.depth === BUILD_LIMITS.nesting) {
      this.environment.report.stop(name, `macro calls nest deeper than the limit of ${BUILD_LIMITS.nesting}`);
    }
    return new Expander(this.environment, listSource(tokens, name), this.depth + 1).rest();
  }

  private stringize(tokens: Token[], site: Token): Token {
    for (const token of tokens) this.environment.spend(site, 1, token.text.length);
    const escaped = tokens.map((token) =>
      token.kind === 'string' || token.kind === 'character'
        ? { ...token, text: token.text.replace(/["\\]/g, '\\$&') }
        : token,
    );
    return tokenAt(site, 'string', `"${spell(escaped)}"`);
  }

  private paste(left: Token, right: Token): Token {
    const text = left.text + right.text;
    this.environment.spend(left, 1, text.length);
    const [joined, end] = lex(text, left.file);
    if (end?.kind === 'end' && end.text === '') return tokenAt(left, joined.kind, joined.text);
    return this.environment.report.stop(
      left,
      `'##' joins '${left.text}' and '${right.text}', which make no single token`,
    );
  }
}
