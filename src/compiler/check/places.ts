// The operators that find, expose or change an object: `*`, `[]`, `.`, `->`, `&`, and the assignments.

import { ABANDONED, didYouMean } from '../diagnostics.ts';
import { NO_HALF_ARITHMETIC } from '../refusals.ts';
import { locate, type Token } from '../token.ts';
import type { Expression, Initializer } from '../tree.ts';
import {
  elementOf,
  INT,
  isInteger,
  isNumeric,
  pointerTo,
  SAMPLER,
  type Member,
  type StructType,
  type Type,
} from '../types.ts';
import type { Checker, Lvalue, Operand } from './checker.ts';
import { lvalue } from './names.ts';
import { address, constant, convert, dereference } from './nodes.ts';
import { binaryOperator, offsetPointer } from './operators.ts';
import { assignable, innermost, isHalf, quoted, requireComplete, toValue } from './values.ts';
import { pickLanes, swizzle } from './vectors.ts';

/** Structs that have a `const` member at any depth. */
export const WITH_CONST_MEMBER = new WeakSet<Type>();
/** Structs that lack a member because its declaration was wrong. */
export const WITH_FAULTY_MEMBER = new WeakSet<Type>();

export function temporary(checker: Checker, type: Type, initializer: Initializer, at: Token): Lvalue {
  const variable = checker.temporary(at, type);
  return lvalue({ kind: 'temporary', type, space: 'private', location: locate(at), variable, initializer });
}

/** Gives a value a place, so that a part of it can be named. */
function materialize(checker: Checker, value: Expression, at: Token): Lvalue {
  const held = temporary(checker, value.type, [{ offset: 0, value }], at);
  return { ...held, frozen: 'it is part of a temporary value' };
}

export function indirection(checker: Checker, pointer: Expression, at: Token): Lvalue {
  const { type } = pointer;
  if (type.kind !== 'pointer') return checker.report.fail(at, `'*' needs a pointer, not ${quoted(type)}`);
  return lvalue(dereference(pointer, type, locate(at)), type);
}

export function subscript(checker: Checker, base: Operand, index: Expression, at: Token): Operand {
  const { report } = checker;
  const { type } = base;
  if (isInteger(type) && index.type.kind === 'pointer')
    return subscript(checker, index, toValue(checker, base, at), at);
  if (base.kind === 'block' || (type.kind !== 'vector' && type.kind !== 'array' && type.kind !== 'pointer')) {
    return report.fail(at, `only an array, a pointer or a vector can be indexed, not ${quoted(type)}`);
  }
  if (!isInteger(index.type)) report.fail(at, `an index must be an integer, not ${quoted(index.type)}`);
  if (type.kind !== 'vector') {
    return indirection(checker, offsetPointer(checker, at, toValue(checker, base, at), index), at);
  }
  if (index.kind === 'integer' && index.value >= 0n && index.value < type.lanes) {
    return pickLanes(base, type, [Number(index.value)], at);
  }
  const inMemory = base.kind === 'lvalue' && base.place.kind !== 'swizzle';
  const whole = inMemory ? base : materialize(checker, toValue(checker, base, at), at);
  const { place } = whole;
  const lanes = convert(address(place, pointerTo(type, place.space)), pointerTo(type.element, place.space));
  return lvalue(indirection(checker, offsetPointer(checker, at, lanes, index), at).place, whole);
}

const memberPaths = new WeakMap<StructType, Map<string, Member[]>>();

/** For each name that can follow a `.`, the members that lead to it: several if it lies in an anonymous one. */
export function pathsOf(type: StructType): Map<string, Member[]> {
  let paths = memberPaths.get(type);
  if (paths) return paths;
  memberPaths.set(type, (paths = new Map()));
  for (const member of type.members ?? []) {
    if (member.name) paths.set(member.name, [member]);
    else for (const [name, path] of pathsOf(member.type as StructType)) paths.set(name, [member, ...path]);
  }
  return paths;
}

export function findMember(checker: Checker, type: StructType, at: Token): Member[] {
  requireComplete(checker, type, at, `cannot look for '${at.text}'`);
  const paths = pathsOf(type);
  const path = paths.get(at.text);
  if (path) return path;
  if (WITH_FAULTY_MEMBER.has(type)) throw ABANDONED;
  return checker.report.fail(
    at,
    `${quoted(type)} has no member '${at.text}'${didYouMean(at.text, paths.keys())}`,
  );
}

export function member(checker: Checker, operand: Operand, arrow: boolean, at: Token): Operand {
  const { report } = checker;
  const points = operand.type.kind === 'pointer' || operand.type.kind === 'array';
  if (arrow !== points) {
    const [is, use] = arrow ? ['is not', '.'] : ['is', '->'];
    report.fail(at, `${quoted(operand.type)} ${is} a pointer; write '${use}${at.text}'`);
  }
  const base = arrow ? indirection(checker, toValue(checker, operand, at), at) : operand;
  const { type } = base;
  if (base.kind !== 'block' && type.kind === 'vector') return swizzle(checker, base, type, at);
  if (base.kind === 'block' || type.kind !== 'struct') {
    return report.fail(at, `'${at.text}' is asked of ${quoted(type)}, which has no members`);
  }
  return findMember(checker, type, at).reduce(
    ({ place, ...outer }, found) =>
      lvalue(
        {
          kind: 'member',
          type: found.type,
          space: place.space,
          location: locate(at),
          base: place,
          member: found,
        },
        {
          frozen: outer.frozen,
          const: outer.const || found.const,
          volatile: outer.volatile || found.volatile,
        },
      ),
    base.kind === 'lvalue' ? base : materialize(checker, base, at),
  );
}

export function addressOf(checker: Checker, operand: Operand, at: Token): Expression {
  const { report } = checker;
  if (operand.kind !== 'lvalue')
    return report.fail(at, "'&' needs a variable or an element, not a computed value");
  const { place, type } = operand;
  if (place.kind === 'swizzle')
    report.fail(at, 'the lanes of a vector have no address; copy them to a variable');
  if (type.kind === 'image' || type === SAMPLER) report.fail(at, `${quoted(type)} has no address`);
  return address(place, pointerTo(type, place.space, operand));
}

function whyNotModifiable({ place, type, frozen, const: isConst }: Lvalue): string | null {
  if (frozen) return frozen;
  if (place.space === 'constant') return 'constant memory is read-only';
  if (isConst) return 'it is const';
  if (type.kind === 'array') return 'it is an array; assign its elements';
  if (type.kind === 'atomic') return 'it is atomic; use atomic_store, atomic_fetch_add and the like';
  if (type.kind === 'image' || type === SAMPLER || type.kind === 'void') return `it has type ${quoted(type)}`;
  return WITH_CONST_MEMBER.has(innermost(type)) ? 'it has a const member' : null;
}

export function modifiable(checker: Checker, target: Operand, at: Token): Lvalue {
  const { report } = checker;
  if (target.kind === 'block') return report.fail(at, 'a block variable cannot be assigned again (DEV-17)');
  if (target.kind !== 'lvalue')
    return report.fail(at, `'${at.text}' needs a variable or an element, not a computed value`);
  const { place, type } = target;
  const reason = whyNotModifiable(target);
  if (reason)
    report.fail(
      at,
      `cannot change ${place.kind === 'variable' ? `'${place.variable.name}'` : 'this'}: ${reason}`,
    );
  if (isHalf(type)) report.fail(at, NO_HALF_ARITHMETIC);
  requireComplete(checker, type, at, 'cannot change this');
  return target;
}

export function assignment(checker: Checker, target: Lvalue, value: Expression, at: Token): Expression {
  if (at.text !== '=') return modification(checker, target, at.text.slice(0, -1), value, at, 'new');
  const { place, type } = target;
  return {
    kind: 'assign',
    type,
    location: locate(at),
    place,
    value: assignable(checker, value, type, at, 'in this assignment'),
  };
}

export function increment(checker: Checker, operand: Operand, at: Token, yields: 'old' | 'new'): Expression {
  const target = modifiable(checker, operand, at);
  const { type } = target;
  if (type.kind !== 'pointer' && !(isNumeric(type) && (type.kind === 'scalar' || !type.element.float))) {
    checker.report.fail(at, `'${at.text}' cannot be applied to ${quoted(type)}`);
  }
  const one = constant(1n, type.kind === 'vector' ? elementOf(type) : INT, locate(at));
  return modification(checker, target, at.text[0], one, at, yields);
}

function modification(
  checker: Checker,
  { place, type }: Lvalue,
  operator: string,
  operand: Expression,
  at: Token,
  yields: 'old' | 'new',
): Expression {
  const location = locate(at);
  const result = binaryOperator(checker, at, operator, [{ kind: 'current', type, location }, operand]);
  return {
    kind: 'modify',
    type,
    location,
    place,
    value: assignable(checker, result, type, at, `in '${at.text}'`),
    yields,
  };
}
