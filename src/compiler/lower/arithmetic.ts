// Operators and conversions on single lanes. An integer narrower than 32 bits is kept sign- or zero-extended.

import type { BinaryOperator, CompareOperator } from '../tree.ts';
import type { ScalarType } from '../types.ts';
import type { Builder } from './builder.ts';
import type { Expr } from './ir.ts';
import { and, apply, constant, op, or, select } from './operations.ts';
import { valueTypeOf } from './values.ts';

const BINARY = {
  '+': 'add',
  '-': 'sub',
  '*': 'mul',
  '/': 'div',
  '%': 'rem',
  '&': 'and',
  '|': 'or',
  '^': 'xor',
  '<<': 'shl',
  '>>': 'shr',
} satisfies Record<BinaryOperator, string>;

const COMPARE = {
  '==': 'eq',
  '!=': 'ne',
  '<': 'lt',
  '<=': 'le',
  '>': 'gt',
  '>=': 'ge',
} satisfies Record<CompareOperator, string>;

const sign = (type: ScalarType): string => (type.signed ? '_s' : '_u');

function narrow(value: Expr, type: ScalarType): Expr {
  if (type.size >= 4) return value;
  return type.signed ? op(`i32.extend${type.size * 8}_s`, value) : and(value, 2 ** (type.size * 8) - 1);
}

export function negate(type: ScalarType, operand: Expr): Expr {
  if (type.float) return op(`${operand.type}.neg`, operand);
  return narrow(apply('sub', constant(operand.type, 0), operand), type);
}

export function binary(
  code: Builder,
  operator: BinaryOperator,
  type: ScalarType,
  left: Expr,
  right: Expr,
): Expr {
  const name = BINARY[operator];
  if (type.float || name === 'and' || name === 'or' || name === 'xor') return apply(name, left, right);
  if (name === 'div' || name === 'rem') return narrow(divide(code, name + sign(type), left, right), type);
  if (name !== 'shl' && name !== 'shr') return narrow(apply(name, left, right), type);
  const count = type.size < 4 ? and(right, type.size * 8 - 1) : right;
  return name === 'shr' ? apply(name + sign(type), left, count) : narrow(apply(name, left, count), type);
}

/** OpenCL leaves the result of dividing by 0 open and forbids a trap, so such a divisor becomes 1. */
function divide(code: Builder, name: string, left: Expr, right: Expr): Expr {
  if (right.kind === 'constant' && right.value > 0) return apply(name, left, right);
  const [dividend, divisor] = [code.share(left), code.share(right)];
  let traps = apply('eq', divisor, 0);
  if (name === 'div_s') {
    const least = left.type === 'i32' ? -(2 ** 31) : -(2 ** 63);
    traps = or(traps, and(apply('eq', divisor, -1), apply('eq', dividend, least)));
  }
  return apply(name, dividend, select(traps, constant(left.type, 1), divisor));
}

export function compare(operator: CompareOperator, type: ScalarType, left: Expr, right: Expr): Expr {
  const name = COMPARE[operator];
  return apply(type.float || name === 'eq' || name === 'ne' ? name : name + sign(type), left, right);
}

export function convert(value: Expr, from: ScalarType, to: ScalarType): Expr {
  const [source, target] = [valueTypeOf(from), valueTypeOf(to)];
  if (from === to) return value;
  if (from.float && to.float) return op(target === 'f64' ? 'f64.promote_f32' : 'f32.demote_f64', value);
  if (to.float) return op(`${target}.convert_${source}${sign(from)}`, value);
  if (from.float) return narrow(op(`${target}.trunc_sat_${source}${sign(to)}`, value), to);
  if (source === target) return narrow(value, to);
  return target === 'i64' ? op(`i64.extend_i32${sign(from)}`, value) : narrow(op('i32.wrap_i64', value), to);
}

/** Engines differ in the NaNs that arithmetic makes, so a float is made canonical before its bits can be seen. */
export function canonical(value: Expr): Expr {
  return value.type[0] === 'f' ? op('canonical', value) : value;
}

export function bitsOf(value: Expr): Expr {
  if (value.type[0] === 'i') return value;
  return op(`i${value.type.slice(1)}.reinterpret_${value.type}`, canonical(value));
}

export function fromBits(bits: Expr, type: ScalarType): Expr {
  return type.float ? op(`${valueTypeOf(type)}.reinterpret_${bits.type}`, bits) : narrow(bits, type);
}
