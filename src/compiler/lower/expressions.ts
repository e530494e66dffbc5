// Lowers the typed tree's expressions to lanes.

import { unreachable } from '../../spec/unreachable.ts';
import { TAINT } from '../layout.ts';
import type { Expression } from '../tree.ts';
import { INT, type ScalarType, type Type, UINT } from '../types.ts';
import { binary, compare, convert, negate } from './arithmetic.ts';
import { combined, compared, converted, leaf, literal, settled, type Traced } from './bit-terms.ts';
import type { Context } from './context.ts';
import { enqueueKernel, kernelQuery, printf } from './device-calls.ts';
import { confined, noteCast, recast } from './guards.ts';
import { intrinsic } from './intrinsics.ts';

import { letEscape, pointerFrom } from './memory.ts';
import { and, apply, constant, int, op, or, select, ZERO } from './operations.ts';
import { accessPlace, constantAt, findReference, loadFrom, newBinding, storeTo, targetOf } from './places.ts';
import {
  addressOf,
  defined,
  derived,
  displace,
  isPointerLike,
  type Lane,
  pointerAt,
  scalarOf,
  type Value,
  valueTypeOf,
} from './values.ts';

type Of<Kind> = Expression & { kind: Kind };

export function evaluate(context: Context, expression: Expression, used: boolean): Value {
  const { type, location } = expression;
  const scalar = scalarOf(type);
  switch (expression.kind) {
    case 'integer':
    case 'float': {
      const value = constant(valueTypeOf(scalar), expression.value);
      return type.kind === 'pointer' ? pointerAt(ZERO, value) : [defined(value)];
    }
    case 'load':
      return constantAt(expression.place) ?? loadFrom(context, accessPlace(context, expression.place));
    case 'address':
      return confined(context, expression, findReference(context, expression.place).pointer);
    case 'assign': {
      const value = context.evaluate(expression.value);
      return storeTo(context, accessPlace(context, expression.place), value);
    }
    case 'modify':
      return modify(context, expression, used);
    case 'current':
      return context.current;
    case 'unary':
    case 'binary':
      return trace(context, expression).map((lane) => settled(context, lane));
    case 'compare':
      return comparison(context, expression);
    case 'logical':
      return conditional(context, logicalAsConditional(expression));
    case 'conditional':
      return conditional(context, expression);
    case 'select': {
      const [mask, yes, no] = [expression.mask, expression.consequent, expression.alternative].map(
        (operand) => context.evaluate(operand),
      );
      const signed = { ...scalarOf(expression.mask.type), signed: true };
      const topBit = ({ value, taint }: Lane): Lane => {
        return { value: apply('lt_s', convert(value, scalarOf(expression.mask.type), signed), 0), taint };
      };
      return mask.map((lane, i) => choose(context, topBit(lane), yes[i], no[i]));
    }
    case 'sequence':
      context.evaluate(expression.first, false);
      return context.evaluate(expression.second, used);
    case 'convert':
      if (!isIntegerCast(expression)) return conversion(context, expression);
      return [settled(context, trace(context, expression)[0])];
    case 'splat': {
      const lane = context.shareLane(context.evaluate(expression.operand)[0]);
      return Array.from({ length: type.kind === 'vector' ? type.lanes : 1 }, () => lane);
    }
    case 'vector':
      return expression.parts.flatMap((part) => context.evaluate(part));
    case 'shuffle': {
      const lanes = context.evaluate(expression.operand).map((lane) => context.shareLane(lane));
      return expression.lanes.map((lane) => lanes[lane] ?? defined(constant(valueTypeOf(scalar), 0)));
    }
    case 'offset': {
      const pointer = context.evaluate(expression.pointer);
      return displace(pointer, context.evaluate(expression.index)[0], expression.scale);
    }
    case 'difference': {
      const [left, right] = [expression.left, expression.right].map((side) =>
        addressOf(context.evaluate(side)),
      );
      const bytes = apply('sub', left.value, right.value);
      return [derived(binary(context, '/', INT, bytes, int(expression.scale)), left, right)];
    }
    case 'call':
      return context.invoke(
        expression.callee,
        expression.args.map((arg) => context.evaluate(arg)),
        location,
      );
    case 'intrinsic':
      return intrinsic(context, expression, used);
    case 'printf':
      return printf(context, expression);
    case 'enqueue-kernel':
      return enqueueKernel(context, expression, used);
    case 'kernel-query':
      return kernelQuery(context, expression);
    default:
      return unreachable(expression);
  }
}

const isInteger = (type: Type): boolean => type.kind === 'scalar' && !type.float;
const isIntegerCast = ({ operand, type }: Of<'convert'>): boolean =>
  isInteger(type) && isInteger(operand.type);

function trace(context: Context, expression: Expression): Traced[] {
  const type = scalarOf(expression.type);
  if (expression.kind === 'binary') {
    const [left, right] = [trace(context, expression.left), trace(context, expression.right)];
    return left.map((lane, i) => combined(context, expression.operator, lane, right[i]));
  }
  if (expression.kind === 'unary' && expression.operator === '~')
    return trace(context, expression.operand).map((lane) => combined(context, '^', lane, literal(-1, type)));
  if (expression.kind === 'unary')
    return context
      .evaluate(expression.operand)
      .map((lane) => leaf(derived(negate(type, lane.value), lane), type));
  if (expression.kind === 'convert' && isIntegerCast(expression))
    return [converted(trace(context, expression.operand)[0], type)];
  const source =
    expression.kind === 'load'
      ? expression.place
      : expression.kind === 'current'
        ? context.currentPlace
        : undefined;
  return context.evaluate(expression).map((lane) => ({ ...leaf(lane, type), source }));
}

function modify(context: Context, { place, value, yields }: Of<'modify'>, used: boolean): Value {
  const target = accessPlace(context, place);
  const held = loadFrom(context, target);
  const old = used && yields === 'old' ? context.snapshotValue(held) : held;
  const { current, currentPlace } = context;
  Object.assign(context, { current: old, currentPlace: place });
  const stored = storeTo(context, target, context.evaluate(value));
  Object.assign(context, { current, currentPlace });
  return yields === 'old' ? old : stored;
}

/** The comparisons of the library are too many to follow bit by bit. */
const isFollowed = (context: Context, { type }: Expression): boolean =>
  isInteger(type) && !context.frame.library;

/** The value that a branch tests against 0. One defined bit that is set decides it. */
export function conditionOf(context: Context, condition: Expression): Lane {
  if (condition.kind === 'compare' || !isFollowed(context, condition)) return context.evaluate(condition)[0];
  const [traced] = trace(context, condition);
  return { value: traced.lane.value, taint: compared(context, '!=', traced, literal(0, traced.type)).taint };
}

function comparison(context: Context, { operator, left, right, type }: Of<'compare'>): Value {
  if (isFollowed(context, left))
    return [compared(context, operator, trace(context, left)[0], trace(context, right)[0])];
  const operand = (side: Expression): Value => {
    const value = context.evaluate(side);
    return isPointerLike(side.type) ? [addressOf(value)] : value;
  };
  const [lefts, rights] = [operand(left), operand(right)];
  return lefts.map((lane, i) => {
    const truth = compare(operator, scalarOf(left.type), lane.value, rights[i].value);
    const value = type.kind === 'vector' ? convert(apply('sub', ZERO, truth), INT, type.element) : truth;
    return derived(value, lane, rights[i]);
  });
}

function logicalAsConditional({ operator, left, right, location }: Of<'logical'>): Of<'conditional'> {
  const typed = { type: INT, location };
  const zero: Expression = { kind: 'integer', value: 0n, type: right.type, location };
  const truth: Expression = { kind: 'compare', operator: '!=', left: right, right: zero, ...typed };
  const decided: Expression = { kind: 'integer', value: operator === '||' ? 1n : 0n, ...typed };
  const [consequent, alternative] = operator === '||' ? [decided, truth] : [truth, decided];
  return { kind: 'conditional', condition: left, consequent, alternative, ...typed };
}

/** Whether evaluating it costs less than a branch round it would, and has no effect. */
function isTrivial(expression: Expression, depth = 3): boolean {
  switch (expression.kind) {
    case 'integer':
    case 'float':
      return true;
    case 'load': {
      const place = expression.place.kind === 'swizzle' ? expression.place.base : expression.place;
      return place.kind === 'variable' && place.space === 'private' && !place.variable.addressTaken;
    }
    case 'unary':
    case 'convert':
      return expression.operand.type.kind === 'scalar' && isTrivial(expression.operand, depth);
    case 'binary':
    case 'compare':
      if (depth === 0 || expression.operator === '/' || expression.operator === '%') return false;
      return isTrivial(expression.left, depth - 1) && isTrivial(expression.right, depth - 1);
    default:
      return false;
  }
}

function choose(context: Context, condition: Lane, yes: Lane, no: Lane): Lane {
  const test = context.share(condition.value);
  const taint = or(select(test, yes.taint, no.taint), op('spread', condition.taint));
  return { value: select(test, yes.value, no.value), taint };
}

function conditional(context: Context, expression: Of<'conditional'>): Value {
  const { type, location, consequent, alternative } = expression;
  const test = context.decide(conditionOf(context, expression.condition), location);
  if (type.kind === 'scalar' && isTrivial(consequent) && isTrivial(alternative)) {
    return [
      choose(context, defined(test), context.evaluate(consequent)[0], context.evaluate(alternative)[0]),
    ];
  }
  const result = targetOf(newBinding(context, 'a conditional value', type), type, location);
  const arm = (side: Expression) => () =>
    storeTo(context, result, context.evaluate(side, type.kind !== 'void'));
  context.either(test, arm(consequent), arm(alternative));
  return loadFrom(context, result);
}

function conversion(context: Context, expression: Of<'convert'>): Value {
  const { operand, type, location } = expression;
  const value = context.evaluate(operand, type.kind !== 'void');
  if (type.kind === 'void') return [];
  noteCast(context, operand.type, type);
  const cast = ({ value, taint }: Lane, from: ScalarType, to: ScalarType): Lane => {
    // The bits do not keep their places, so all are undefined if any is.
    return { value: convert(value, from, to), taint: and(taint, ~TAINT.mask) };
  };
  if (operand.type.kind === 'pointer') {
    if (type.kind === 'pointer') return recast(context, expression, value);
    context.seesAddresses ||= !context.frame.library;
    letEscape(context, value, ZERO, location);
    return [cast(addressOf(value), UINT, scalarOf(type))];
  }
  const lane = cast(value[0], scalarOf(operand.type), scalarOf(type));
  return type.kind === 'pointer' ? pointerFrom(context, lane, type.space, ZERO, location) : [lane];
}
