// From an operand to a value (C99 6.3.2), and the conversions that assignment and casts allow (6.5.16.1, 6.5.4).

import { NO_HALF_ARITHMETIC } from '../refusals.ts';
import type { ExpressionSyntax } from '../parse/syntax.ts';
import { locate, type Token } from '../token.ts';
import type { Expression } from '../tree.ts';
import {
  BOOL,
  elementOf,
  HALF,
  INT,
  isInteger,
  isNumeric,
  pointerTo,
  sameType,
  SAMPLER,
  typeName,
  VOID,
  type AddressSpace,
  type PointerType,
  type Type,
} from '../types.ts';
import type { Checker, Operand } from './checker.ts';
import { address, condition, constant, convert, load, unary } from './nodes.ts';

export const quoted = (type: Type): string => `'${typeName(type)}'`;

export function isHalf(type: Type): boolean {
  return isNumeric(type) && elementOf(type) === HALF;
}

/** What an array, of any number of dimensions, is made of. */
export function innermost(type: Type): Type {
  return type.kind === 'array' ? innermost(type.element) : type;
}

export function isComplete(type: Type): boolean {
  if (type.kind === 'array') return type.length !== null;
  return type.kind === 'struct' ? type.members !== null : type.kind !== 'void' && type.kind !== 'function';
}

export function requireComplete(checker: Checker, type: Type, at: Token, use: string): void {
  if (isComplete(type)) return;
  const reason = type.kind === 'struct' ? 'is not defined yet' : 'has no size';
  checker.report.fail(at, `${use}: ${quoted(type)} ${reason}`);
}

/** Loads an object, or lets an array decay. */
export function toValue(checker: Checker, operand: Operand, at: Token): Expression {
  const { report } = checker;
  if (operand.kind === 'block') {
    return report.fail(
      at,
      'a block can only be called, enqueued, or used to initialize a block variable (DEV-17)',
    );
  }
  if (operand.kind !== 'lvalue') return operand;
  const { place, type } = operand;
  if (type.kind === 'array') return address(place, pointerTo(type.element, place.space, operand));
  if (type.kind === 'void' && place.kind === 'dereference') return convert(place.pointer, VOID);
  if (isHalf(type)) report.fail(at, NO_HALF_ARITHMETIC);
  if (type.kind === 'atomic') report.fail(at, `an ${quoted(type)} cannot be read directly; use atomic_load`);
  requireComplete(checker, type, at, 'cannot read this');
  const known = place.kind === 'variable' && checker.constants.get(place.variable);
  if (Array.isArray(known) && (type.kind === 'scalar' || type.kind === 'handle')) {
    return constant(known[0], type, place.location);
  }
  return load(place);
}

export function valueOf(checker: Checker, syntax: ExpressionSyntax): Expression {
  return toValue(checker, checker.rules.operand(checker, syntax), syntax.at);
}

export function toCondition(checker: Checker, value: Expression, at: Token): Expression {
  const { type } = value;
  if (type.kind === 'scalar' || type.kind === 'pointer') return condition(value);
  const hint = type.kind === 'vector' ? '; reduce it with any() or all()' : '';
  return checker.report.fail(at, `a condition must be a number or a pointer, not ${quoted(type)}${hint}`);
}

export function integerConstant(checker: Checker, syntax: ExpressionSyntax, what: string, hint = ''): bigint {
  const value = checker.unevaluated(() => valueOf(checker, syntax));
  if (!isInteger(value.type))
    checker.report.fail(syntax.at, `${what} must be an integer, not ${quoted(value.type)}`);
  return value.kind === 'integer'
    ? value.value
    : checker.report.fail(syntax.at, `${what} must be a constant${hint}`);
}

/** A literal 0, or NULL. */
export function isNull(checker: Checker, value: Expression): boolean {
  if (value.kind !== 'integer' || value.value !== 0n) return false;
  const { type } = value;
  return type.kind === 'pointer'
    ? type.target.kind === 'void' && type.space === checker.defaultSpace
    : type.kind === 'scalar';
}

export function spaceContains(outer: AddressSpace, inner: AddressSpace): boolean {
  return outer === inner || (outer === 'generic' && inner !== 'constant');
}

/** A scalar in every lane. `true` becomes -1 there. */
function splat(value: Expression, to: Type): Expression {
  return convert(value.type === BOOL ? unary('-', convert(value, INT), value.location) : value, to);
}

function vectorHint(from: Type, to: Type): string {
  if (from.kind !== 'vector' || !isNumeric(to)) return '';
  if (to.kind === 'vector' && to.lanes === from.lanes) return `; use convert_${typeName(to)}()`;
  return `; pick the lanes with a swizzle such as ${to.kind === 'vector' ? '.xy' : '.x'}`;
}

/** As by assignment. `context` ends the sentence "cannot convert ... to ...". */
export function assignable(
  checker: Checker,
  value: Expression,
  to: Type,
  at: Token,
  context: string,
): Expression {
  const from = value.type;
  if (sameType(from, to)) return value;
  if (from.kind === 'scalar' && to.kind === 'vector') return splat(value, to);
  if ((from.kind === 'scalar' && to.kind === 'scalar') || (from.kind === 'pointer' && to === BOOL)) {
    return convert(value, to);
  }
  if (
    to === SAMPLER
      ? from.kind === 'scalar' && value.kind === 'integer'
      : isNull(checker, value) && isNullable(to)
  ) {
    return convert(value, to);
  }
  const conversion = `${quoted(from)} to ${quoted(to)} ${context}`;
  if (from.kind === 'pointer' && to.kind === 'pointer') checkPointers(checker, from, to, at, conversion);
  else if ((from.kind === 'pointer' && isInteger(to)) || (isInteger(from) && to.kind === 'pointer')) {
    checker.report.warn(
      at,
      `converting ${conversion} mixes a pointer and an integer; is a '*' or '&' missing?`,
    );
  } else checker.report.fail(at, `cannot convert ${conversion}${vectorHint(from, to)}`);
  return convert(value, to);
}

function isNullable(type: Type): boolean {
  return type.kind === 'pointer' || type.kind === 'handle';
}

function checkPointers(
  checker: Checker,
  from: PointerType,
  to: PointerType,
  at: Token,
  conversion: string,
): void {
  const { report } = checker;
  if (!spaceContains(to.space, from.space)) {
    const hint =
      from.space === 'generic' && to.space !== 'constant'
        ? `cast it, or use to_${to.space}()`
        : to.space === checker.defaultSpace
          ? `declare the pointer '${from.space}'`
          : `it points to ${from.space} memory`;
    report.fail(at, `cannot convert ${conversion}: the address spaces differ; ${hint}`);
  }
  for (
    let a = from.target, b = to.target;
    a.kind === 'pointer' && b.kind === 'pointer';
    a = a.target, b = b.target
  ) {
    if (a.space !== b.space) report.fail(at, `cannot convert ${conversion}: the inner address spaces differ`);
  }
  if (from.target.kind !== 'void' && to.target.kind !== 'void' && !sameType(from.target, to.target)) {
    report.warn(at, `converting ${conversion} changes the type pointed to`);
  } else if ((from.const && !to.const) || (from.volatile && !to.volatile)) {
    report.warn(at, `converting ${conversion} drops '${from.const && !to.const ? 'const' : 'volatile'}'`);
  }
}

export function cast(checker: Checker, value: Expression, to: Type, at: Token): Expression {
  const from = value.type;
  if (isHalf(to)) checker.report.fail(at, NO_HALF_ARITHMETIC);
  const written: Expression | null =
    from.kind === 'pointer' && to.kind === 'pointer' && value.kind !== 'integer'
      ? { kind: 'convert', type: to, location: locate(at), operand: value, written: true }
      : null;
  if (to.kind === 'void' || sameType(from, to)) return written ?? convert(value, to);
  if (from.kind === 'scalar' && to.kind === 'vector') return splat(value, to);
  const failure = `cannot cast ${quoted(from)} to ${quoted(to)}`;
  if (to.kind === 'struct' && to.union)
    checker.report.fail(at, `${failure}: that is GNU C; write (${to.name}){ ... }`);
  if (from.kind === 'pointer' && to.kind === 'pointer') {
    const overlap = spaceContains(to.space, from.space) || spaceContains(from.space, to.space);
    if (!overlap && !isNull(checker, value)) {
      const hint = to.space === checker.defaultSpace ? `; write '${from.space}' in the cast` : '';
      checker.report.fail(at, `${failure}: a cast cannot change the address space${hint}`);
    }
  } else if (
    !(from.kind === 'scalar' && to.kind === 'scalar') &&
    !(isInteger(from) && to.kind === 'pointer') &&
    !(from.kind === 'pointer' && isInteger(to)) &&
    !(to.kind === 'handle' && value.kind === 'integer' && (to === SAMPLER || value.value === 0n))
  ) {
    checker.report.fail(at, failure + vectorHint(from, to));
  }
  return written ?? { ...convert(value, to), location: locate(at) };
}
