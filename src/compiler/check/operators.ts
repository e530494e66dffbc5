// Operators on values (C99 6.5; OpenCL C, "Operators").
//
// A vector never converts to another vector, and a scalar joins a vector only if its type ranks no higher than the
// lanes' type. So `float4 * 0.5` is an error, as it is on real drivers.

import { isCompareOperator } from '../arithmetic.ts';
import { locate, type Token } from '../token.ts';
import type { BinaryOperator, CompareOperator, Expression } from '../tree.ts';
import {
  BOOL,
  elementOf,
  INT,
  isInteger,
  isNumeric,
  pointerTo,
  sameType,
  SAMPLER,
  sizeOf,
  typeName,
  vectorOf,
  VOID,
  type PointerType,
  type ScalarType,
  type Type,
  type VectorType,
} from '../types.ts';
import { callBuiltin } from './builtin-calls.ts';
import type { Checker } from './checker.ts';
import {
  binary,
  compare,
  condition,
  convert,
  logical,
  nonzero,
  promote,
  promotedType,
  unary,
  zero,
} from './nodes.ts';
import { isNull, quoted, requireComplete, spaceContains, toCondition } from './values.ts';

type Pair = [Expression, Expression];

const INTEGER_ONLY = new Set(['%', '&', '|', '^', '<<', '>>']);

const hasIntegerLanes = (type: Type): boolean => isNumeric(type) && !elementOf(type).float;
const isScalarOrPointer = ({ kind }: Type): boolean => kind === 'scalar' || kind === 'pointer';

/** The order of the usual arithmetic conversions. */
function rankOf(type: ScalarType): number {
  if (type === BOOL) return 0;
  return (type.float ? 32 : 0) + 2 * type.size + Number(!type.signed);
}

function higher(a: ScalarType, b: ScalarType): ScalarType {
  return rankOf(a) >= rankOf(b) ? a : b;
}

function mismatch(checker: Checker, at: Token, [left, right]: Pair, hint = ''): never {
  const operator = at.text === '?' ? '?:' : at.text;
  return checker.report.fail(
    at,
    `'${operator}' cannot combine ${quoted(left.type)} and ${quoted(right.type)}${hint}`,
  );
}

/** Converts two numbers to their common type. */
function balance(checker: Checker, at: Token, operands: Pair): Pair {
  const [a, b] = operands.map(({ type }) => type);
  if (!isNumeric(a) || !isNumeric(b)) return mismatch(checker, at, operands);
  let type: Type;
  if (a.kind === 'scalar' && b.kind === 'scalar') type = promotedType(higher(a, b));
  else {
    const [vector, other] = a.kind === 'vector' ? [a, b] : [b as VectorType, a];
    if (other.kind === 'vector' && other !== vector) {
      const hint = other.lanes === vector.lanes ? `; convert one with convert_${typeName(vector)}()` : '';
      mismatch(checker, at, operands, hint);
    }
    if (other.kind === 'scalar' && rankOf(other) > rankOf(vector.element)) {
      const fix = other.float && vector.element.float ? 'write constants as 1.0f, or cast it' : 'cast it';
      mismatch(
        checker,
        at,
        operands,
        `: the scalar ranks above the lanes' type; ${fix} to '${vector.element.name}'`,
      );
    }
    type = vector;
  }
  return [convert(operands[0], type), convert(operands[1], type)];
}

export function prefixOperator(checker: Checker, at: Token, operand: Expression): Expression {
  const operator = at.text;
  const { type } = operand;
  const location = locate(at);
  if (operator === '!' && (isNumeric(type) || type.kind === 'pointer')) {
    return compare('==', promote(operand), zero(promotedType(type), location), location);
  }
  if (operator === '+' && isNumeric(type)) return promote(operand);
  if ((operator === '-' && isNumeric(type)) || (operator === '~' && hasIntegerLanes(type))) {
    return unary(operator, promote(operand), location);
  }
  return checker.report.fail(at, `'${operator}' cannot be applied to ${quoted(type)}`);
}

/** `at` may be a compound assignment, whose `operator` is the part before its `=`. */
export function binaryOperator(checker: Checker, at: Token, operator: string, operands: Pair): Expression {
  const [left, right] = operands;
  const location = locate(at);
  if (operator === '&&' || operator === '||') {
    if (isScalarOrPointer(left.type) && isScalarOrPointer(right.type)) {
      return logical(operator, condition(left), condition(right), location);
    }
    const [a, b] = balance(checker, at, operands);
    return binary(operator === '&&' ? '&' : '|', nonzero(a), nonzero(b), location);
  }
  if (isCompareOperator(operator)) return comparison(checker, at, operator, operands);
  if (left.type.kind === 'pointer' || right.type.kind === 'pointer') {
    return pointerArithmetic(checker, at, operator, operands);
  }
  if (INTEGER_ONLY.has(operator) && !(hasIntegerLanes(left.type) && hasIntegerLanes(right.type))) {
    mismatch(
      checker,
      at,
      operands,
      `: it needs integers${operator === '%' ? '; for floats use fmod()' : ''}`,
    );
  }
  const [a, b] =
    operator === '<<' || operator === '>>'
      ? shiftOperands(checker, at, operands)
      : balance(checker, at, operands);
  if ((operator === '/' || operator === '%') && b.kind === 'integer' && b.value === 0n) {
    checker.report.warn(at, 'this divides by zero, so its result is undefined');
  }
  return binary(operator as BinaryOperator, a, b, location);
}

function shiftOperands(checker: Checker, at: Token, operands: Pair): Pair {
  const [left, count] = [promote(operands[0]), operands[1]];
  if (count.type.kind !== 'vector' || count.type === left.type) return [left, convert(count, left.type)];
  if (left.type.kind !== 'vector' || left.type.lanes !== count.type.lanes) mismatch(checker, at, operands);
  return [left, callBuiltin(checker, at, `convert_${typeName(left.type)}`, [count])];
}

function stride(checker: Checker, at: Token, pointer: PointerType): number {
  if (pointer.target.kind !== 'void')
    requireComplete(checker, pointer.target, at, 'cannot step this pointer');
  return sizeOf(pointer.target);
}

export function offsetPointer(
  checker: Checker,
  at: Token,
  pointer: Expression,
  index: Expression,
  sign = 1,
): Expression {
  const { type } = pointer;
  const scale = sign * stride(checker, at, type as PointerType);
  return { kind: 'offset', type, location: locate(at), pointer, index: convert(index, INT), scale };
}

function pointerArithmetic(checker: Checker, at: Token, operator: string, operands: Pair): Expression {
  const [left, right] = operands;
  if (operator === '+' && isInteger(left.type)) return offsetPointer(checker, at, right, left);
  if ((operator === '+' || operator === '-') && isInteger(right.type)) {
    return offsetPointer(checker, at, left, right, operator === '+' ? 1 : -1);
  }
  if (operator !== '-' || left.type.kind !== 'pointer' || right.type.kind !== 'pointer')
    mismatch(checker, at, operands);
  if (!sameType(left.type.target, right.type.target)) mismatch(checker, at, operands);
  const [a, b] = commonPointers(checker, at, operands);
  const scale = stride(checker, at, left.type) || 1;
  return { kind: 'difference', type: INT, location: locate(at), left: a, right: b, scale };
}

/** Converts operands of which at least one is a pointer or handle to one type. */
function commonPointers(checker: Checker, at: Token, operands: Pair): Pair {
  const [a, b] = operands.map(({ type }) => type);
  const both = (type: Type): Pair => [convert(operands[0], type), convert(operands[1], type)];
  const nullable = (type: Type): boolean =>
    type.kind === 'pointer' || (type.kind === 'handle' && type !== SAMPLER);
  if (nullable(a) && (isNull(checker, operands[1]) || sameType(a, b))) return both(a);
  if (nullable(b) && isNull(checker, operands[0])) return both(b);
  if (a.kind === 'pointer' && b.kind === 'pointer') {
    const space = spaceContains(a.space, b.space) ? a.space : b.space;
    if (!spaceContains(space, a.space)) mismatch(checker, at, operands, ': the address spaces differ');
    const same = sameType(a.target, b.target);
    if (!same && a.target.kind !== 'void' && b.target.kind !== 'void') {
      checker.report.warn(at, `${quoted(a)} and ${quoted(b)} point to different types`);
    }
    return both(
      pointerTo(same ? a.target : VOID, space, {
        const: a.const || b.const,
        volatile: a.volatile || b.volatile,
      }),
    );
  }
  const [pointer, other] = a.kind === 'pointer' ? [a, b] : [b, a];
  if (pointer.kind !== 'pointer' || !isInteger(other)) mismatch(checker, at, operands);
  checker.report.warn(at, `this mixes the pointer ${quoted(pointer)} and an integer; is a '*' missing?`);
  return both(pointer);
}

function comparison(checker: Checker, at: Token, operator: CompareOperator, operands: Pair): Expression {
  const types = operands.map(({ type }) => type);
  if (types.some(({ kind }) => kind === 'handle') && operator !== '==' && operator !== '!=') {
    mismatch(checker, at, operands);
  }
  const [left, right] = (types.every(isNumeric) ? balance : commonPointers)(checker, at, operands);
  return compare(operator, left, right, locate(at));
}

export function conditionalOperator(
  checker: Checker,
  at: Token,
  test: Expression,
  branches: Pair,
): Expression {
  const { report } = checker;
  if (isNumeric(test.type) && elementOf(test.type).float) {
    report.fail(at, `the condition of '?:' cannot be ${quoted(test.type)} in OpenCL C; compare it with 0`);
  }
  if (test.type.kind === 'vector') return selection(checker, at, test, test.type, branches);
  const holds = toCondition(checker, test, at);
  const [a, b] = branches.map(({ type }) => type);
  let [consequent, alternative] = branches;
  if (a.kind === 'void' || b.kind === 'void')
    [consequent, alternative] = branches.map((branch) => convert(branch, VOID));
  else if (isNumeric(a) && isNumeric(b)) [consequent, alternative] = balance(checker, at, branches);
  else if (a.kind !== 'struct' || a !== b) [consequent, alternative] = commonPointers(checker, at, branches);
  if (holds.kind === 'integer') return holds.value === 0n ? alternative : consequent;
  return {
    kind: 'conditional',
    type: consequent.type,
    location: locate(at),
    condition: holds,
    consequent,
    alternative,
  };
}

function selection(
  checker: Checker,
  at: Token,
  mask: Expression,
  maskType: VectorType,
  branches: Pair,
): Expression {
  const [a, b] = branches.map(({ type }) => type);
  const [consequent, alternative] =
    a.kind === 'scalar' && b.kind === 'scalar' && higher(a, b) !== BOOL
      ? branches.map((branch) => convert(branch, vectorOf(higher(a, b), maskType.lanes)))
      : balance(checker, at, branches);
  const { type } = consequent;
  if (
    type.kind !== 'vector' ||
    type.lanes !== maskType.lanes ||
    type.element.size !== maskType.element.size
  ) {
    checker.report.fail(
      at,
      `the condition ${quoted(maskType)} must have as many lanes as ${quoted(type)}, each as wide`,
    );
  }
  return { kind: 'select', type, location: locate(at), mask, consequent, alternative };
}
