// What a pointer expression promises beyond staying in its object. A guard is tested only if memory is accessed.

import type { Location } from '../../trace/location.ts';
import type { Service } from '../kernel.ts';
import type { Expression, Place } from '../tree.ts';
import { alignOf, sameType, sizeOf, stridesOf, type Type } from '../types.ts';
import type { Context } from './context.ts';
import type { Expr } from './ir.ts';
import { add, and, apply, ZERO } from './operations.ts';
import { displace, type Value } from './values.ts';

/** The service is called, and reports, unless `broken` is 0. */
export interface Guard {
  broken: Expr;
  service: Service;
  args: Expr[];
}

export interface Guarded {
  pointer: Value;
  guards: Guard[];
}

type MemberPlace = Place & { kind: 'member' };
type Find = (place: Place) => Guarded;

export function enforce(context: Context, guards: Guard[]): void {
  for (const { broken, service, args } of guards) context.callIf(broken, service, args);
}

/** Evaluates a pointer that is about to be dereferenced. */
export function follow(context: Context, pointer: Expression, at: Location, find: Find): Guarded {
  const array = memberArrayOf(pointer);
  if (!array) {
    // A member is as well aligned as its struct asks, even a packed one.
    const whole = pointer.kind === 'address' ? find(pointer.place) : null;
    const value = (whole?.pointer ?? context.evaluate(pointer)).map((lane) => context.shareLane(lane));
    return { pointer: value, guards: whole?.guards ?? alignmentGuards(context, value, pointer.type, at) };
  }
  const { bytes, ...found } = walk(context, pointer, find);
  const shared = found.pointer.map((lane) => context.shareLane(lane));
  const size = sizeOf(array.type);
  if (size === 0 || isOpenEnded(array)) return { pointer: shared, guards: found.guards };
  const strides = stridesOf(array.type);
  const { name } = array.member;
  const service = { kind: 'member-overrun', name, size, strides, location: context.blame(at) } as const;
  const guard = { broken: apply('ge_u', bytes, size), service, args: [bytes] };
  return { pointer: shared, guards: [...found.guards, guard] };
}

/** What a pointer of this type promises. A number promises nothing. */
function alignmentOf(type: Type): number {
  if (type.kind !== 'pointer' || type.target.kind === 'void') return 1;
  return Math.min(alignOf(type.target), type.align ?? Infinity);
}

export function noteCast(context: Context, from: Type, to: Type): void {
  if (!context.frame.library && alignmentOf(to) > alignmentOf(from))
    context.claimedAlignments.add(alignmentOf(to));
}

/** Every object is taken to start at an address that suits any type. */
export function alignmentGuards(
  context: Context,
  [, offset]: Value,
  type: Type,
  location: Location,
): Guard[] {
  const align = alignmentOf(type);
  if (context.frame.library || !context.claimedAlignments.has(align)) return [];
  const excess = and(offset.value, align - 1);
  return [{ broken: excess, service: { kind: 'misaligned', align, location }, args: [excess] }];
}

/** The member that a pointer is an element of, if indexing alone leads there. */
function memberArrayOf(pointer: Expression): MemberPlace | null {
  if (pointer.kind === 'offset') return memberArrayOf(pointer.pointer);
  if (pointer.type.kind !== 'pointer') return null;
  const { target } = pointer.type;
  const decays = (type: Type): boolean => type.kind === 'array' && sameType(type.element, target);
  if (pointer.kind === 'address')
    return pointer.place.kind === 'member' && decays(pointer.place.type) ? pointer.place : null;
  if (pointer.kind !== 'convert' || pointer.operand.type.kind !== 'pointer') return null;
  return decays(pointer.operand.type.target) ? memberArrayOf(pointer.operand) : null;
}

/** `bytes` counts from the start of the member. */
function walk(context: Context, step: Expression, find: Find): Guarded & { bytes: Expr } {
  if (step.kind === 'address') return { ...find(step.place), bytes: ZERO };
  if (step.kind === 'convert') return walk(context, step.operand, find);
  if (step.kind !== 'offset') throw new Error('Only indexing leads to the element of a member.');
  const { pointer, guards, bytes } = walk(context, step.pointer, find);
  const index = context.shareLane(context.evaluate(step.index)[0]);
  const further = add(bytes, apply('mul', index.value, step.scale));
  return { pointer: displace(pointer, index, step.scale), guards, bytes: further };
}

/** Programs give a struct in a buffer more room than its last member declares. */
function isOpenEnded(place: Place): boolean {
  if (place.kind !== 'member') return place.kind === 'dereference' && place.space !== 'private';
  const { type } = place.base;
  const isLast = type.kind === 'struct' && (type.union || type.members!.at(-1) === place.member);
  return isLast && isOpenEnded(place.base);
}
