// The value of an `#if` line whose macros are replaced (C99 6.10.1). Every integer has 64 bits.

import { BUILD_LIMITS } from '../../spec/limits.ts';
import { calculate, COMPARISONS, convertScalar, isCompareOperator, negateOrInvert } from '../arithmetic.ts';
import type { Diagnostics } from '../diagnostics.ts';
import { readCharacter, readNumber } from '../literals.ts';
import { parseCondition } from '../parse/parse.ts';
import type { ExpressionSyntax } from '../parse/syntax.ts';
import type { Token } from '../token.ts';
import type { BinaryOperator } from '../tree.ts';
import { LONG, ULONG, type ScalarType } from '../types.ts';

interface Value {
  value: bigint | number;
  type: ScalarType;
}

const truth = (holds: boolean): Value => ({ value: BigInt(holds), type: LONG });
const commonType = (a: Value, b: Value): ScalarType => (a.type.signed && b.type.signed ? LONG : ULONG);

/** `tokens` hold no names, and end with an `end` token. */
export function conditionHolds(tokens: Token[], report: Diagnostics): boolean {
  /** A division by zero does no harm in an operand that is not `live`. */
  const evaluate = (node: ExpressionSyntax, live: boolean, depth: number): Value => {
    if (depth > BUILD_LIMITS.nesting) {
      report.stop(node.at, `this condition is deeper than the limit of ${BUILD_LIMITS.nesting}`);
    }
    const operand = (child: ExpressionSyntax, reached = true): Value =>
      evaluate(child, live && reached, depth + 1);
    const operator = node.at.text;
    if (node.kind === 'number') {
      const literal = readNumber(node.at, report, 8);
      return literal.type.float ? report.fail(node.at, '#if works on integers only') : literal;
    }
    if (node.kind === 'character') return { value: readCharacter(node.at, report), type: LONG };
    if (node.kind === 'group') return operand(node.inner);
    if (node.kind === 'conditional') {
      const holds = operand(node.condition).value !== 0n;
      const [a, b] = [operand(node.consequent, holds), operand(node.alternative, !holds)];
      return { value: convertScalar((holds ? a : b).value, commonType(a, b)), type: commonType(a, b) };
    }
    if (node.kind === 'prefix') {
      const { value, type } = operand(node.operand);
      if (operator === '!') return truth(value === 0n);
      if (operator === '+') return { value, type };
      if (operator === '-' || operator === '~') return { value: negateOrInvert(operator, value, type), type };
    }
    if (node.kind !== 'binary') {
      const call = node.kind === 'call' && 'this looks like a call, but no such macro is defined';
      return report.fail(node.at, call || `'${operator}' cannot be used in #if`);
    }
    const left = operand(node.left);
    if (operator === '&&' || operator === '||') {
      const settled = (left.value !== 0n) === (operator === '||');
      const right = operand(node.right, !settled);
      return truth((settled ? left : right).value !== 0n);
    }
    const right = operand(node.right);
    if (operator === ',') return right;
    const type = operator === '<<' || operator === '>>' ? left.type : commonType(left, right);
    const [a, b] = [convertScalar(left.value, type), convertScalar(right.value, type)];
    if (isCompareOperator(operator)) return truth(COMPARISONS[operator](a, b));
    const value = calculate(operator as BinaryOperator, a, b, type);
    if (value === null && live) report.fail(node.at, 'division by zero in #if');
    return { value: value ?? 0n, type };
  };
  return evaluate(parseCondition(tokens, report), true, 0).value !== 0n;
}
