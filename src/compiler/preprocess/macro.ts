// A macro's definition (C99 6.10.3).

import type { Diagnostics } from '../diagnostics.ts';
import { spell, type Token } from '../token.ts';

export interface Macro {
  name: Token;
  /** Each name's position; null for an object-like macro. A variadic macro's last is `__VA_ARGS__` or its own name. */
  parameters: Map<string, number> | null;
  variadic: boolean;
  body: Token[];
  /** Its expansion is being read. */
  active: boolean;
}

/** `line` is what follows `#define`. */
export function parseMacro(directive: Token, line: Token[], report: Diagnostics): Macro {
  const name = macroName(directive, line, report);
  const macro: Macro = { name, parameters: null, variadic: false, body: [], active: false };
  const functionLike = line[1]?.text === '(' && !line[1].spaceBefore;
  const body = (macro.body = line.slice(functionLike ? readParameters(macro, line, report) : 1));
  for (const [i, token] of body.entries()) {
    if (token.text === '##' && (i === 0 || i === body.length - 1)) {
      report.fail(token, "'##' needs a token on each side");
    }
    if (token.text === '#' && macro.parameters && !macro.parameters.has(body[i + 1]?.text)) {
      report.fail(token, `'#' must be followed by a parameter of macro '${name.text}'`);
    }
  }
  return macro;
}

export function macroName(directive: Token, [name]: Token[], report: Diagnostics): Token {
  if (name?.kind !== 'name' || name.text === 'defined') {
    report.fail(name ?? directive, `expected a macro name after '${directive.text}'`);
  }
  return name;
}

/** Returns where the body begins. */
function readParameters(macro: Macro, line: Token[], report: Diagnostics): number {
  const parameters = (macro.parameters = new Map());
  if (line[2]?.text === ')') return 3;
  for (let i = 2; ; i++) {
    const token = line[i] ?? line[line.length - 1];
    if (i >= line.length || (token.kind !== 'name' && token.text !== '...')) {
      report.fail(token, `expected a parameter name in macro '${macro.name.text}'`);
    }
    if (parameters.has(token.text)) report.fail(token, `macro parameter '${token.text}' appears twice`);
    parameters.set(token.kind === 'name' ? token.text : '__VA_ARGS__', parameters.size);
    if (token.kind === 'name' && line[i + 1]?.text === '...') i++;
    macro.variadic = line[i].text === '...';
    const separator = line[++i];
    if (separator?.text === ')') return i + 1;
    if (separator?.text !== ',' || macro.variadic) {
      report.fail(separator ?? token, `expected ')' after the parameters of macro '${macro.name.text}'`);
    }
  }
}

export function sameDefinition(a: Macro, b: Macro): boolean {
  const parametersOf = (macro: Macro): string | null =>
    macro.parameters && [...macro.parameters.keys()].join();
  return parametersOf(a) === parametersOf(b) && spell(a.body) === spell(b.body);
}
