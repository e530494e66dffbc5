// Sends each kind of expression to its rule.

import { unreachable } from '../../spec/unreachable.ts';
import { ABANDONED } from '../diagnostics.ts';
import { readCharacter, readNumber } from '../literals.ts';
import type { ExpressionSyntax } from '../parse/syntax.ts';
import { NO_HALF_ARITHMETIC } from '../refusals.ts';
import { locate, type Token } from '../token.ts';
import type { Expression } from '../tree.ts';
import { alignOf, DOUBLE, FLOAT, INT, isNumeric, lanesOf, SIZE_T, sizeOf, type Type } from '../types.ts';
import { call } from './calls.ts';
import type { Checker, Operand } from './checker.ts';
import { named, stringBytes, stringLiteral } from './names.ts';
import { constant, convert, sequence } from './nodes.ts';
import { binaryOperator, conditionalOperator, prefixOperator } from './operators.ts';
import {
  addressOf,
  assignment,
  increment,
  indirection,
  member,
  modifiable,
  subscript,
  temporary,
} from './places.ts';
import { cast, innermost, isHalf, quoted, requireComplete, toValue, valueOf } from './values.ts';
import { joinLanes } from './vectors.ts';

type Syntax<Kind> = ExpressionSyntax & { kind: Kind };

export function operand(checker: Checker, syntax: ExpressionSyntax): Operand {
  checker.descend(syntax.at);
  const result = dispatch(checker, syntax);
  checker.ascend();
  return result;
}

function dispatch(checker: Checker, syntax: ExpressionSyntax): Operand {
  const { at } = syntax;
  switch (syntax.kind) {
    case 'name':
      return named(checker, at);
    case 'number':
      return number(checker, at);
    case 'character':
      return constant(readCharacter(at, checker.report), INT, locate(at));
    case 'string':
      return stringLiteral(checker, stringBytes(checker, syntax.parts), at);
    case 'group':
      return operand(checker, syntax.inner);
    case 'prefix':
      if (at.text === '&') return addressOf(checker, operand(checker, syntax.operand), at);
      if (at.text === '++' || at.text === '--')
        return increment(checker, operand(checker, syntax.operand), at, 'new');
      if (at.text === '*') return indirection(checker, valueOf(checker, syntax.operand), at);
      return prefixOperator(checker, at, valueOf(checker, syntax.operand));
    case 'postfix':
      return increment(checker, operand(checker, syntax.operand), at, 'old');
    case 'binary': {
      const left = valueOf(checker, syntax.left);
      const right = valueOf(checker, syntax.right);
      return at.text === ','
        ? sequence(left, right, locate(at))
        : binaryOperator(checker, at, at.text, [left, right]);
    }
    case 'assign':
      return assign(checker, syntax);
    case 'conditional':
      return conditionalOperator(checker, at, valueOf(checker, syntax.condition), [
        valueOf(checker, syntax.consequent),
        valueOf(checker, syntax.alternative),
      ]);
    case 'cast': {
      const { type } = checker.rules.typeName(checker, syntax.type);
      return cast(checker, valueOf(checker, syntax.operand), type, at);
    }
    case 'vector':
      return vectorLiteral(checker, syntax);
    case 'compound':
      return compoundLiteral(checker, syntax);
    case 'call':
      return call(checker, syntax);
    case 'index':
      return subscript(checker, operand(checker, syntax.base), valueOf(checker, syntax.index), at);
    case 'member':
      return member(checker, operand(checker, syntax.base), syntax.arrow, at);
    case 'measure':
      return measure(checker, syntax);
    case 'block-literal':
      return checker.rules.blockLiteral(checker, syntax);
    default:
      return unreachable(syntax);
  }
}

function number(checker: Checker, at: Token): Expression {
  const { value, type } = readNumber(at, checker.report);
  const literal = constant(value, type, locate(at));
  return type === DOUBLE && checker.options.singlePrecisionConstants ? convert(literal, FLOAT) : literal;
}

/** A mistake on the left does not hide one on the right. */
function assign(checker: Checker, { at, left, right }: Syntax<'assign'>): Expression {
  const target = checker.recover(() => modifiable(checker, operand(checker, left), at));
  const source = operand(checker, right);
  if (!target) throw ABANDONED;
  return assignment(checker, target, toValue(checker, source, right.at), at);
}

function vectorLiteral(checker: Checker, { at, type: written, parts }: Syntax<'vector'>): Expression {
  const { type } = checker.rules.typeName(checker, written);
  const values = parts.map((part) => valueOf(checker, part));
  if (type.kind === 'vector' && values.length !== 1) return joinLanes(checker, type, values, at);
  if (values.length !== 1) checker.report.fail(at, 'expected one value in the parentheses');
  return cast(checker, values[0], type, at);
}

function compoundLiteral(checker: Checker, { at, type: written, list }: Syntax<'compound'>): Operand {
  const qualified = checker.rules.typeName(checker, written);
  if (isHalf(innermost(qualified.type))) checker.report.fail(at, NO_HALF_ARITHMETIC);
  if (qualified.space && qualified.space !== 'private' && !checker.atProgramScope) {
    checker.report.fail(at, `a compound literal is private, so it cannot be '${qualified.space}'`);
  }
  const { type, initializer } = checker.rules.initializer(checker, qualified.type, list);
  return { ...temporary(checker, type, initializer, at), const: qualified.const };
}

function measure(checker: Checker, { at, operator, operand: measured }: Syntax<'measure'>): Expression {
  const { type, align = null }: { type: Type; align?: number | null } = checker.unevaluated(() =>
    measured.kind === 'declared' ? checker.rules.typeName(checker, measured) : operand(checker, measured),
  );
  if (operator === 'vec_step') {
    if (!isNumeric(type))
      checker.report.fail(at, `'vec_step' needs a scalar or a vector, not ${quoted(type)}`);
    return constant(BigInt(lanesOf(type) === 3 ? 4 : lanesOf(type)), INT, locate(at));
  }
  requireComplete(checker, type, at, `cannot apply '${at.text}'`);
  return constant(
    BigInt(operator === 'sizeof' ? sizeOf(type) : (align ?? alignOf(type))),
    SIZE_T,
    locate(at),
  );
}
