// Scalar arithmetic at compile time, giving what the device would. Integers are bigints and floats are numbers.

import type { BinaryOperator, CompareOperator } from './tree.ts';
import { BOOL, FLOAT, type ScalarType } from './types.ts';

export type Scalar = bigint | number;

export function isCompareOperator(operator: string): operator is CompareOperator {
  return ['==', '!=', '<', '<=', '>', '>='].includes(operator);
}

/** Integers wrap; a float out of an integer's range saturates, and NaN gives 0. */
export function convertScalar(value: Scalar, to: ScalarType): Scalar {
  if (to === BOOL) return Number(value) === 0 ? 0n : 1n;
  if (to === FLOAT) return Math.fround(typeof value === 'bigint' ? roundToOdd(value) : value);
  if (to.float) return Number(value);
  const bits = to.size * 8;
  if (typeof value === 'bigint') return to.signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value);
  const most = (1n << BigInt(to.signed ? bits - 1 : bits)) - 1n;
  const least = to.signed ? -most - 1n : 0n;
  return value >= most ? most : value <= least ? least : BigInt(Math.trunc(value) || 0);
}

/** Keeps a sticky bit, so that rounding to a double and then to a float rounds only once. */
function roundToOdd(value: bigint): number {
  const exact = value < 1n << 53n && value > -(1n << 53n);
  return Number(exact || (value & 0xfffn) === 0n ? value : (value & ~0xfffn) | 0x800n);
}

export function negateOrInvert(operator: '-' | '~', value: Scalar, type: ScalarType): Scalar {
  return convertScalar(operator === '-' ? -value : ~value, type);
}

/** Null for an integer division by zero. */
export function calculate(operator: BinaryOperator, a: Scalar, b: Scalar, type: ScalarType): Scalar | null {
  if (typeof a === 'number' || typeof b === 'number') {
    const [x, y] = [Number(a), Number(b)];
    const result = operator === '+' ? x + y : operator === '-' ? x - y : operator === '*' ? x * y : x / y;
    return convertScalar(result, type);
  }
  if (b === 0n && (operator === '/' || operator === '%')) return null;
  return convertScalar(INTEGER_OPERATORS[operator](a, b, BigInt(type.size * 8 - 1)), type);
}

const INTEGER_OPERATORS: Record<BinaryOperator, (a: bigint, b: bigint, shiftMask: bigint) => bigint> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b, shiftMask) => a << (b & shiftMask),
  '>>': (a, b, shiftMask) => a >> (b & shiftMask),
};

export const COMPARISONS: Record<CompareOperator, (a: Scalar, b: Scalar) => boolean> = {
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};
