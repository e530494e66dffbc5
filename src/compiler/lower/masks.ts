// An integer that decides a result alone, as 0 does in a product, hides an undefined operand beside it.

import type { BinaryOperator } from '../tree.ts';
import type { ScalarType } from '../types.ts';
import type { Builder } from './builder.ts';
import type { Expr } from './ir.ts';
import { apply, isTruth, or, select, ZERO } from './operations.ts';
import type { Lane } from './values.ts';

/** The operands, each without its taint where the other one decides. */
export function unmask(
  code: Builder,
  operator: BinaryOperator,
  type: ScalarType,
  left: Lane,
  right: Lane,
): Lane[] {
  if (type.float) return [left, right];
  if (decides(operator, right)) return [{ value: left.value, taint: ZERO }, right];
  if (decides(operator, left)) return [left, { value: right.value, taint: ZERO }];
  if (!mayBeMask(operator, left.value, right.value)) return [left, right];
  const [a, b] = [code.shareLane(left), code.shareLane(right)];
  return [unlessZero(a, b), unlessZero(b, a)];
}

function decides(operator: BinaryOperator, { value }: Lane): boolean {
  if (value.kind !== 'constant') return false;
  return operator === '|' ? Number(value.value) === -1 : '&*'.includes(operator) && Number(value.value) === 0;
}

/** Products are too common to test as they run, unless a factor is a comparison. */
function mayBeMask(operator: BinaryOperator, ...operands: Expr[]): boolean {
  if (operands.some(({ kind }) => kind === 'constant')) return false;
  return operator === '&' || (operator === '*' && operands.some(isTruth));
}

function unlessZero({ value, taint }: Lane, mask: Lane): Lane {
  return { value, taint: select(or(apply('ne', mask.value, 0), mask.taint), taint, ZERO) };
}
