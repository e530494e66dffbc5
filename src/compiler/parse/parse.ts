// Tokens to syntax: the translation unit (C99 6.9).

import type { Diagnostics } from '../diagnostics.ts';
import type { Version } from '../../spec/builtins/family.ts';
import type { Token } from '../token.ts';
import {
  assertion,
  declareName,
  firstDeclarator,
  initializerList,
  restOfDeclaration,
  specifiers,
  typeName,
} from './declarations.ts';
import { expression } from './expressions.ts';
import { Parser, type Grammar } from './parser.ts';
import { blockLiteral, compound } from './statements.ts';
import type { ExpressionSyntax, ExternalSyntax } from './syntax.ts';

const GRAMMAR: Grammar = { typeName, initializerList, blockLiteral };

export function parse(tokens: Token[], version: Version, report: Diagnostics): ExternalSyntax[] {
  const parser = new Parser(tokens, version, GRAMMAR, report);
  const externals: ExternalSyntax[] = [];
  while (!parser.atEnd()) {
    if (!parser.accept(';')) externals.push(parser.recovering(external));
  }
  return externals;
}

/** external = declaration | specifiers declarator compound */
function external(parser: Parser): ExternalSyntax {
  const at = parser.token;
  if (parser.at('_Static_assert')) return assertion(parser);
  // A brace too many or too few puts the rest of a function out here, where all of it would be wrong.
  if (parser.at('}')) parser.report.stop(at, "this '}' closes nothing");
  if (
    parser.keyword()?.role === 'other' ||
    (parser.isName() && !parser.isTypedefName() && atStatement(parser))
  ) {
    parser.report.stop(
      at,
      `'${at.text}' stands outside any function; check the braces above, or give it a type`,
    );
  }
  const common = specifiers(parser, false);
  const declarator = firstDeclarator(parser);
  const header = declarator?.derivations.at(-1);
  if (!declarator || header?.kind !== 'function' || [';', ',', '='].includes(parser.token.text)) {
    return restOfDeclaration(parser, common, declarator);
  }
  if (!parser.at('{'))
    parser.report.stop(parser.token, `expected '{' or ';' after the parameters of '${declarator.at.text}'`);
  declareName(parser, common, declarator);
  return { kind: 'definition', at, specifiers: common, declarator, body: compound(parser, header) };
}

function atStatement(parser: Parser): boolean {
  return parser.peek().kind === 'punctuator' && parser.peek().text !== '*';
}

/** The line of an `#if`. */
export function parseCondition(tokens: Token[], report: Diagnostics): ExpressionSyntax {
  const parser = new Parser(tokens, 120, GRAMMAR, report);
  const condition = expression(parser);
  return parser.atEnd() ? condition : parser.expected('an operator');
}
