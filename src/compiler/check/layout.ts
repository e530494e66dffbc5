// Builds arrays, pointers and structs within the limits of size and depth, and lays structs out as clang does.

import { BUILD_LIMITS } from '../../spec/limits.ts';
import type { Attribute } from '../parse/syntax.ts';
import type { Token } from '../token.ts';
import { alignUp, sizeOf, type ArrayType, type Member, type StructType, type Type } from '../types.ts';
import type { Checker } from './checker.ts';
import { integerConstant, quoted, requireComplete } from './values.ts';

/** The alignment of `long16`, which a bare `aligned` asks for. */
const LARGEST_ALIGNMENT = 128;
const LARGEST_TYPE = 2 ** 31 - 1;

const depths = new WeakMap<Type, number>();

/** Typedefs can stack types without end, and what walks a type recurses. */
export function derived<T extends Type>(checker: Checker, type: T, parts: Type[], at: Token): T {
  const depth = parts.reduce((deepest, part) => Math.max(deepest, depths.get(part) ?? 0), 0) + 1;
  if (depth > BUILD_LIMITS.nesting) {
    checker.report.stop(at, `this type nests deeper than the limit of ${BUILD_LIMITS.nesting}`);
  }
  if (sizeOf(type) > LARGEST_TYPE)
    checker.report.fail(at, `${quoted(type)} is too large for a 32-bit device`);
  depths.set(type, depth);
  return type;
}

export function arrayOf(checker: Checker, element: Type, length: number | null, at: Token): ArrayType {
  requireComplete(checker, element, at, 'cannot make an array of this');
  return derived(checker, { kind: 'array', element, length }, [element], at);
}

export function isPacked(attributes: Attribute[]): boolean {
  return attributes.some(({ name }) => name === 'packed');
}

/** What the `aligned` attributes ask for, or 0. */
export function requestedAlignment(checker: Checker, attributes: Attribute[]): number {
  let align = 0;
  for (const { name, args, at } of attributes) {
    if (name !== 'aligned') continue;
    const wanted = args[0] ? Number(integerConstant(checker, args[0], 'an alignment')) : LARGEST_ALIGNMENT;
    if (args.length > 1 || wanted < 1 || wanted > 2 ** 28 || wanted & (wanted - 1)) {
      checker.report.fail(at, "'aligned' takes one power of two");
    }
    align = Math.max(align, wanted);
  }
  return align;
}

/** Completes `type`, giving each member its offset. */
export function layOut(
  checker: Checker,
  type: StructType,
  members: [Member, number][],
  least: number,
  at: Token,
): void {
  let end = 0;
  type.align = Math.max(least, 1);
  for (const [member, align] of members) {
    member.offset = type.union ? 0 : alignUp(end, align);
    end = Math.max(end, member.offset + sizeOf(member.type));
    type.align = Math.max(type.align, align);
  }
  type.size = alignUp(end, type.align);
  derived(
    checker,
    type,
    members.map(([member]) => member.type),
    at,
  );
  type.members = members.map(([member]) => member);
}
