// Statements (C99 6.8), and block literals, whose body is one.

import {
  assertion,
  attributes,
  atUnknownType,
  firstDeclarator,
  parameters,
  restOfDeclaration,
  specifiers,
  typeName,
} from './declarations.ts';
import { conditional, expression } from './expressions.ts';
import type { Parser } from './parser.ts';
import type {
  Attribute,
  BlockLiteralSyntax,
  CompoundSyntax,
  ExpressionSyntax,
  LabelSyntax,
  ParametersSyntax,
  StatementSyntax,
} from './syntax.ts';

/** compound = "{" (declaration | statement)* "}". The parameters of a function's body share its scope. */
export function compound(parser: Parser, header: ParametersSyntax | null = null): CompoundSyntax {
  const at = parser.expect('{', 'to begin the body');
  const body: StatementSyntax[] = [];
  parser.scoped(() => {
    for (const { declarator } of header?.parameters ?? []) {
      if (declarator.name) parser.declare(declarator.name, 'value');
    }
    while (!parser.at('}') && !parser.atEnd()) body.push(parser.recovering(blockItem));
  });
  if (!parser.accept('}')) parser.report.stop(at, "this '{' has no closing '}'");
  return { kind: 'compound', at, body };
}

function atDeclaration(parser: Parser): boolean {
  if (parser.peek().text === ':' && parser.isName()) return false;
  const callsType = parser.isTypedefName() && parser.peek().text === '(' && parser.peek(2).kind === 'number';
  return (parser.startsType() && !callsType) || atUnknownType(parser) || parser.at('__block');
}

function blockItem(parser: Parser): StatementSyntax {
  if (parser.at('_Static_assert')) return assertion(parser);
  const leading = attributes(parser);
  if (!atDeclaration(parser)) return statement(parser, leading);
  const common = specifiers(parser, false);
  common.attributes.push(...leading);
  const first = firstDeclarator(parser);
  if (first?.derivations.at(-1)?.kind === 'function' && parser.at('{')) {
    parser.report.stop(
      first.at,
      `'${first.at.text}' is defined inside another function; is a '}' missing above?`,
    );
  }
  return restOfDeclaration(parser, common, first);
}

function inParentheses(parser: Parser, keyword: string): ExpressionSyntax {
  const opening = parser.expect('(', `after '${keyword}'`);
  const inner = expression(parser);
  parser.close(opening);
  return inner;
}

function statement(parser: Parser, leading: Attribute[] = []): StatementSyntax {
  const hint = attributes(parser, leading).find(({ name }) => name === 'opencl_unroll_hint');
  const found = bareStatement(parser);
  if (!hint) return found;
  if (found.kind !== 'loop')
    return parser.report.fail(hint.at, "'opencl_unroll_hint' must stand right before a loop");
  return { ...found, unroll: hint.args[0] };
}

function bareStatement(parser: Parser): StatementSyntax {
  const at = parser.token;
  switch (at.text) {
    case '{':
      return parser.nested(compound);
    case ';':
      return { kind: 'compound', at: parser.advance(), body: [] };
    case 'if': {
      const condition = inParentheses(parser, parser.advance().text);
      if (parser.at(';') && parser.token.line === parser.peek(-1).line && !parser.token.spaceBefore) {
        parser.report.warn(parser.token, "this ';' is the whole body of the 'if'");
      }
      const consequent = body(parser);
      return {
        kind: 'if',
        at,
        condition,
        consequent,
        alternative:
          parser.accept('else') && (parser.at('if') ? parser.nested(statement, 'chain') : body(parser)),
      };
    }
    case 'while': {
      const condition = inParentheses(parser, parser.advance().text);
      return { kind: 'loop', at, start: null, condition, step: null, body: body(parser) };
    }
    case 'do': {
      parser.advance();
      const repeated = body(parser);
      const condition = inParentheses(parser, parser.expect('while', "after the body of 'do'").text);
      parser.semicolon("after 'do ... while (...)'");
      return { kind: 'loop', at, start: null, condition, step: null, body: repeated };
    }
    case 'for':
      return parser.scoped(() => forLoop(parser));
    case 'switch':
      return { kind: 'switch', at, value: inParentheses(parser, parser.advance().text), body: body(parser) };
    case 'goto': {
      parser.advance();
      const label = parser.name('the name of a label');
      parser.semicolon("after 'goto'");
      return { kind: 'goto', at: label };
    }
    case 'break':
    case 'continue':
      parser.semicolon(`after '${parser.advance().text}'`);
      return { kind: at.text, at };
    case 'return': {
      parser.advance();
      const value = parser.at(';') || parser.at('}') ? null : expression(parser);
      parser.semicolon("after 'return'");
      return { kind: 'return', at, value };
    }
    case 'else':
      return parser.report.fail(at, "this 'else' has no 'if'; several statements under an 'if' need braces");
    default:
      return atLabel(parser) ? labeled(parser) : expressionStatement(parser);
  }
}

function body(parser: Parser): StatementSyntax {
  return parser.at('{') ? statement(parser) : parser.nested(statement);
}

function expressionStatement(parser: Parser): StatementSyntax {
  const at = parser.token;
  if (parser.startsType() && parser.peek().text !== '(') {
    parser.report.fail(at, 'a declaration cannot stand here; put it inside braces');
  }
  if (/^(__)?asm(__)?$/.test(at.text) && !parser.roleOf(at))
    parser.report.fail(at, 'inline assembly is not supported');
  const value = expression(parser);
  parser.semicolon('after the statement');
  return { kind: 'expression', at, expression: value };
}

/** for = "for" "(" (declaration | expression? ";") expression? ";" expression? ")" statement */
function forLoop(parser: Parser): StatementSyntax {
  const at = parser.advance();
  const opening = parser.expect('(', "after 'for'");
  const start = parser.accept(';')
    ? null
    : atDeclaration(parser)
      ? blockItem(parser)
      : expressionStatement(parser);
  const condition = parser.at(';') ? null : expression(parser);
  parser.expect(';', "after the condition of 'for'");
  const step = parser.at(')') ? null : expression(parser);
  parser.close(opening);
  return { kind: 'loop', at, start, condition, step, body: body(parser) };
}

function atLabel(parser: Parser): boolean {
  return parser.at('case') || parser.at('default') || (parser.isName() && parser.peek().text === ':');
}

/** labeled = ((name | "case" conditional | "default") ":")+ statement */
function labeled(parser: Parser): StatementSyntax {
  const labels: LabelSyntax[] = [];
  while (atLabel(parser)) {
    const at = parser.advance();
    if (at.text === 'case') labels.push({ kind: 'case', at, value: conditional(parser) });
    else labels.push({ kind: at.text === 'default' ? 'default' : 'label', at });
    if (parser.at('...'))
      parser.report.fail(parser.token, "a range in 'case' is GNU C, and not supported; list the values");
    parser.expect(':', `after '${at.text}'`);
  }
  if (parser.at('}'))
    parser.report.fail(parser.peek(-1), "a label needs a statement after it; add ';' or 'break;'");
  return { kind: 'labeled', at: labels[0].at, labels, body: body(parser) };
}

/** block-literal = "^" type-name? parameters? compound */
export function blockLiteral(parser: Parser): BlockLiteralSyntax {
  const at = parser.advance();
  if (!parser.at('(') && !parser.at('{') && !parser.startsType()) {
    parser.report.fail(at, "expected an expression, but found '^'");
  }
  const returns = parser.startsType() ? typeName(parser) : null;
  let header = parser.at('(') ? parameters(parser) : null;
  const last = returns?.declarator.derivations.at(-1);
  if (last?.kind === 'function') {
    header = last;
    returns?.declarator.derivations.pop();
  }
  return { kind: 'block-literal', at, returns, parameters: header, body: compound(parser, header) };
}
