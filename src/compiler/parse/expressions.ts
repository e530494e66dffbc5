// Expressions (C99 6.5), with the vector and block literals of OpenCL C.

import type { Token } from '../token.ts';
import type { Parser } from './parser.ts';
import type { DeclaredSyntax, ExpressionSyntax } from './syntax.ts';

const PRECEDENCE = new Map(
  ['||', '&&', '|', '^', '&', '== !=', '< <= > >=', '<< >>', '+ -', '* / %'].flatMap((level, i) =>
    level.split(' ').map((operator) => [operator, i + 1]),
  ),
);
const ASSIGNMENTS = new Set('= += -= *= /= %= &= |= ^= <<= >>='.split(' '));
const PREFIXES = new Set('+ - ~ ! * & ++ --'.split(' '));

/** expression = assignment ("," assignment)* */
export function expression(parser: Parser): ExpressionSyntax {
  let left = assignment(parser);
  while (parser.at(',')) left = { kind: 'binary', at: parser.advance(), left, right: assignment(parser) };
  return left;
}

/** assignment = conditional (assignment-operator assignment)? */
export function assignment(parser: Parser): ExpressionSyntax {
  const left = conditional(parser);
  if (!ASSIGNMENTS.has(parser.token.text)) return left;
  return { kind: 'assign', at: parser.advance(), left, right: parser.nested(assignment, 'chain') };
}

/** conditional = binary ("?" expression ":" conditional)? */
export function conditional(parser: Parser): ExpressionSyntax {
  const condition = binary(parser, 1);
  const at = parser.accept('?');
  if (!at) return condition;
  if (parser.at(':')) parser.report.fail(at, "'a ?: b' is GNU C, and not supported; write 'a ? a : b'");
  const consequent = parser.nested(expression);
  parser.expect(':', "to go with the '?'");
  return { kind: 'conditional', at, condition, consequent, alternative: parser.nested(conditional, 'chain') };
}

function binary(parser: Parser, weakest: number): ExpressionSyntax {
  let left = unary(parser);
  for (let level; (level = PRECEDENCE.get(parser.token.text) ?? 0) >= weakest;) {
    const tighter = level + 1;
    const at = parser.advance();
    left = { kind: 'binary', at, left, right: parser.nested(() => binary(parser, tighter), 'chain') };
  }
  return left;
}

/** unary = prefix-operator unary | ("sizeof" | "vec_step") (unary | "(" type-name ")") | cast | postfix */
function unary(parser: Parser): ExpressionSyntax {
  const at = parser.token;
  if (PREFIXES.has(at.text)) return { kind: 'prefix', at: parser.advance(), operand: parser.nested(unary) };
  const operator = parser.keyword()?.word;
  if (operator === 'sizeof' || operator === 'alignof' || operator === 'vec_step') {
    parser.advance();
    if (!atTypeInParentheses(parser)) return { kind: 'measure', at, operator, operand: parser.nested(unary) };
    const type = typeInParentheses(parser);
    return {
      kind: 'measure',
      at,
      operator,
      operand: parser.at('{') ? compoundLiteral(parser, at, type) : type,
    };
  }
  return atTypeInParentheses(parser) ? cast(parser) : postfix(parser, primary(parser));
}

export function atTypeInParentheses(parser: Parser): boolean {
  if (!parser.at('(')) return false;
  const first = parser.peek();
  const castsToUnknownType =
    parser.peek(2).text === '*' && parser.peek(3).text === ')' && parser.isName(first);
  return parser.startsType(first) || castsToUnknownType;
}

export function typeInParentheses(parser: Parser): DeclaredSyntax {
  const opening = parser.advance();
  const type = parser.nested(parser.grammar.typeName);
  parser.close(opening);
  return type;
}

/** cast = "(" type-name ")" (unary | initializer-list | "(" arguments ")") */
function cast(parser: Parser): ExpressionSyntax {
  const at = parser.token;
  const type = typeInParentheses(parser);
  if (parser.at('{')) return compoundLiteral(parser, at, type);
  const { named } = type.specifiers;
  const isVector =
    type.declarator.derivations.length === 0 &&
    (named?.kind === 'typeof' || (named?.kind === 'name' && parser.roleOf(named.at) === 'vector-type'));
  if (isVector && parser.at('(') && !atTypeInParentheses(parser)) {
    return postfix(parser, { kind: 'vector', at, type, parts: argumentList(parser) });
  }
  return { kind: 'cast', at, type, operand: parser.nested(unary) };
}

function compoundLiteral(parser: Parser, at: Token, type: DeclaredSyntax): ExpressionSyntax {
  return postfix(parser, { kind: 'compound', at, type, list: parser.grammar.initializerList(parser) });
}

/** arguments = "(" (assignment ("," assignment)*)? ")" */
export function argumentList(parser: Parser): ExpressionSyntax[] {
  const opening = parser.advance();
  const args: ExpressionSyntax[] = [];
  if (!parser.at(')')) {
    do args.push(parser.nested(assignment));
    while (parser.accept(','));
  }
  parser.close(opening);
  return args;
}

/** postfix = primary ("[" expression "]" | arguments | ("." | "->") name | "++" | "--")* */
function postfix(parser: Parser, first: ExpressionSyntax): ExpressionSyntax {
  for (let base = first; ;) {
    const at = parser.token;
    if (parser.accept('[')) {
      base = { kind: 'index', at, base, index: parser.nested(expression) };
      parser.close(at);
    } else if (parser.at('(')) base = { kind: 'call', at: base.at, callee: base, args: argumentList(parser) };
    else if (parser.accept('.') || parser.accept('->')) {
      base = { kind: 'member', at: parser.name('the name of a member'), base, arrow: at.text === '->' };
    } else if (parser.accept('++') || parser.accept('--')) base = { kind: 'postfix', at, operand: base };
    else return base;
  }
}

/** primary = name | number | character | string+ | "(" expression ")" | block-literal */
function primary(parser: Parser): ExpressionSyntax {
  const at = parser.token;
  if (at.kind === 'number' || at.kind === 'character') return { kind: at.kind, at: parser.advance() };
  if (at.kind === 'string') {
    const parts: Token[] = [];
    while (parser.token.kind === 'string') parts.push(parser.advance());
    return { kind: 'string', at, parts };
  }
  if (parser.startsType() && parser.peek().text === '(') {
    parser.report.fail(at, `a type cannot be called; to convert or build a value, write (${at.text})(...)`);
  }
  if ((parser.isName() && !parser.isTypedefName()) || parser.at('true') || parser.at('false')) {
    return { kind: 'name', at: parser.advance() };
  }
  if (parser.at('^')) return parser.nested(parser.grammar.blockLiteral, 'blockNesting');
  if (!parser.accept('(')) parser.expected('an expression');
  if (parser.at('{'))
    parser.report.fail(at, 'statement expressions, ({ ... }), are GNU C, and not supported; use a function');
  const inner = parser.nested(expression);
  parser.close(at);
  return { kind: 'group', at, inner };
}
