// Makes nodes of the typed tree from operands that are already checked, folding scalar constants on the way.

import type { Location } from '../../trace/location.ts';
import { calculate, COMPARISONS, convertScalar, negateOrInvert, type Scalar } from '../arithmetic.ts';
import type { BinaryOperator, CompareOperator, Expression, Place, Variable } from '../tree.ts';
import {
  BOOL,
  elementOf,
  INT,
  integerOfSize,
  isInteger,
  isNumeric,
  sameType,
  UINT,
  vectorOf,
  type PointerType,
  type Type,
} from '../types.ts';

export type Constant = Expression & { kind: 'integer' | 'float' };

function isConstant(node: Expression): node is Constant {
  return node.kind === 'integer' || node.kind === 'float';
}

export function constant(value: Scalar, type: Type, location: Location): Expression {
  return typeof value === 'bigint'
    ? { kind: 'integer', type, location, value }
    : { kind: 'float', type, location, value };
}

export function zero(type: Type, location: Location): Expression {
  if (type.kind === 'vector') return { kind: 'splat', type, location, operand: zero(type.element, location) };
  return constant(type.kind === 'scalar' && type.float ? 0 : 0n, type, location);
}

/** Any conversion but one between vectors, or of a vector to something else. */
export function convert(operand: Expression, type: Type): Expression {
  const { location, type: from } = operand;
  if (sameType(from, type)) return operand;
  if (type.kind === 'void') return { kind: 'convert', type, location, operand };
  if (type.kind === 'vector')
    return { kind: 'splat', type, location, operand: convert(operand, type.element) };
  if (isConstant(operand)) {
    return constant(convertScalar(operand.value, type.kind === 'scalar' ? type : UINT), type, location);
  }
  if (type === BOOL)
    return { kind: 'convert', type, location, operand: isTruth(operand) ? operand : nonzero(operand) };
  const viaUint = isNumeric(from) !== isNumeric(type) && from !== UINT && type !== UINT;
  return { kind: 'convert', type, location, operand: viaUint ? convert(operand, UINT) : operand };
}

function isTruth(node: Expression): boolean {
  return node.kind === 'compare' || node.kind === 'logical';
}

export function nonzero(operand: Expression): Expression {
  return compare(
    '!=',
    promote(operand),
    zero(promotedType(operand.type), operand.location),
    operand.location,
  );
}

/** A scalar or pointer as the tree wants a condition. */
export function condition(operand: Expression): Expression {
  const { type } = operand;
  return type.kind === 'scalar' && !type.float && type.size <= 4 ? operand : nonzero(operand);
}

export function promotedType(type: Type): Type {
  return isInteger(type) && type.kind === 'scalar' && type.size < 4 ? INT : type;
}

export function promote(operand: Expression): Expression {
  return convert(operand, promotedType(operand.type));
}

export function unary(operator: '-' | '~', operand: Expression, location: Location): Expression {
  const { type } = operand;
  if (isConstant(operand) && type.kind === 'scalar') {
    return constant(negateOrInvert(operator, operand.value, type), type, location);
  }
  return { kind: 'unary', type, location, operator, operand };
}

export function binary(
  operator: BinaryOperator,
  left: Expression,
  right: Expression,
  location: Location,
): Expression {
  const { type } = left;
  if (isConstant(left) && isConstant(right) && type.kind === 'scalar') {
    const value = calculate(operator, left.value, right.value, type);
    if (value !== null) return constant(value, type, location);
  }
  return { kind: 'binary', type, location, operator, left, right };
}

export function compare(
  operator: CompareOperator,
  left: Expression,
  right: Expression,
  location: Location,
): Expression {
  if (isConstant(left) && isConstant(right)) {
    return constant(BigInt(COMPARISONS[operator](left.value, right.value)), INT, location);
  }
  const operands = left.type;
  const type =
    operands.kind === 'vector'
      ? vectorOf(integerOfSize(elementOf(operands).size, true), operands.lanes)
      : INT;
  return { kind: 'compare', type, location, operator, left, right };
}

export function logical(
  operator: '&&' | '||',
  left: Expression,
  right: Expression,
  location: Location,
): Expression {
  if (left.kind !== 'integer') return { kind: 'logical', type: INT, location, operator, left, right };
  const settled = (left.value !== 0n) === (operator === '||');
  return nonzero(settled ? left : right);
}

export function sequence(first: Expression, second: Expression, location: Location): Expression {
  return isConstant(first) ? second : { kind: 'sequence', type: second.type, location, first, second };
}

export function placeOf(variable: Variable, location: Location): Place {
  return { kind: 'variable', type: variable.type, space: variable.space, location, variable };
}

export function load(place: Place): Expression {
  return { kind: 'load', type: place.type, location: place.location, place };
}

export function dereference(pointer: Expression, type: PointerType, location: Location): Place {
  return { kind: 'dereference', type: type.target, space: type.space, location, pointer };
}

export function address(place: Place, type: PointerType): Expression {
  const { location } = place;
  let root = place;
  let offset = 0;
  for (; root.kind === 'member'; root = root.base) offset += root.member.offset;
  if (root.kind === 'variable' || root.kind === 'temporary') root.variable.addressTaken = true;
  if (root.kind === 'dereference') {
    // `&*p` reads nothing, and `&((T *)0)->member` is how offsetof is written.
    if (root.pointer.kind === 'integer') return constant(root.pointer.value + BigInt(offset), type, location);
    if (root === place) return convert(root.pointer, type);
  }
  return { kind: 'address', type, location, place };
}
