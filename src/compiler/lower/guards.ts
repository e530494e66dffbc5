// What a pointer expression promises beyond staying in its object. A guard is tested only if memory is accessed.

import type { Location } from '../../trace/location.ts';
import { type MemberArray, type Service, SPACE_CODES } from '../kernel.ts';
import { VIEW } from '../layout.ts';
import type { Expression, FunctionDefinition, Place } from '../tree.ts';
import { alignOf, type PointerType, sameType, sizeOf, stridesOf, type Type } from '../types.ts';
import type { Context } from './context.ts';
import type { Expr } from './ir.ts';
import { add, and, apply, field, or, ZERO } from './operations.ts';
import { addressOf, displace, type Value } from './values.ts';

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
    if (pointer.kind === 'address') {
      const whole = find(pointer.place);
      return { pointer: whole.pointer.map((lane) => context.shareLane(lane)), guards: whole.guards };
    }
    const indexed = withinRows(context, pointer, at);
    const value = indexed.pointer.map((lane) => context.shareLane(lane));
    return {
      pointer: value,
      guards: [...indexed.guards, ...alignmentGuards(context, value, pointer.type, at)],
    };
  }
  const { bytes, ...found } = walk(context, pointer, find);
  const shared = found.pointer.map((lane) => context.shareLane(lane));
  const member = boundsOf(array);
  if (!member) return { pointer: shared, guards: found.guards };
  const service = { kind: 'member-overrun', ...member, location: context.blame(at) } as const;
  const guard = { broken: apply('ge_u', bytes, member.size), service, args: [bytes] };
  return { pointer: shared, guards: [...found.guards, guard] };
}

/** In `a[y][x]`, `x` must stay in its row. `a[0][i]` is let pass, since that is how programs walk the whole array. */
function withinRows(context: Context, pointer: Expression, at: Location): Guarded {
  const decay = pointer.kind === 'offset' && pointer.pointer;
  const row = decay && decay.kind === 'convert' && !decay.written && decay.operand;
  const type = row && row.type.kind === 'pointer' && row.type.target;
  const isLater = row && row.kind === 'offset' && !(row.index.kind === 'integer' && row.index.value === 0n);
  if (!isLater || !type || type.kind !== 'array' || !type.length || pointer.scale !== sizeOf(type.element))
    return { pointer: context.evaluate(pointer), guards: [] };
  const outer = withinRows(context, row, at);
  const index = context.shareLane(context.evaluate(pointer.index)[0]);
  const service = { kind: 'row-overrun', length: type.length, location: context.blame(at) } as const;
  const guard = { broken: apply('ge_u', index.value, type.length), service, args: [index.value] };
  return { pointer: displace(outer.pointer, index, pointer.scale), guards: [...outer.guards, guard] };
}

function boundsOf(place: MemberPlace): MemberArray | null {
  const size = sizeOf(place.type);
  return size === 0 || isOpenEnded(place)
    ? null
    : { name: place.member.name, size, strides: stridesOf(place.type) };
}

/** The value of an `address`, which keeps to its member if that is an array with something beside it. */
export function confined(context: Context, address: Expression, pointer: Value): Value {
  const place = context.frame.library ? null : memberArrayOf(address);
  const member = place && sizeOf(place.type) < sizeOf(place.base.type) && boundsOf(place);
  return member ? context.memberBounds.confine(pointer, member) : pointer;
}

/** A generic pointer may be cast only to the space that it points into, or be null. */
function checkSpace(context: Context, pointer: Value, { space }: PointerType, location: Location): void {
  const [view] = pointer;
  if (space === 'generic' || view.value.kind === 'constant' || context.frame.library) return;
  const found = context.call({ kind: 'space-of', location }, [view.value]);
  const broken = and(apply('ne', found, SPACE_CODES[space]), apply('ne', addressOf(pointer).value, 0));
  context.callIf(broken, { kind: 'misuse', misuse: 'wrong-space', location }, []);
}

/** The value of a conversion between pointers. */
export function recast(
  context: Context,
  { type, operand, written, location }: Expression & { kind: 'convert' },
  pointer: Value,
): Value {
  if (written && (operand.type as PointerType).space === 'generic')
    checkSpace(context, pointer, type as PointerType, location);
  const [from, to] = [operand.type, type].map((each) => (each as PointerType).target);
  const keepsElements = sameType(from, to) || (from.kind === 'array' && sameType(from.element, to));
  return keepsElements && !written ? pointer : context.memberBounds.release(pointer);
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

/** A variable is only as well aligned as it is declared. */
function alignedTo(context: Context, align: number, [view, offset]: Value, location: Location): Guard {
  const loose = context.seesAddresses ? ZERO : field(view.value, VIEW.looseBits);
  const broken = and(or(offset.value, loose), align - 1);
  return {
    broken,
    service: { kind: 'misaligned', align, location },
    args: [and(offset.value, align - 1), view.value],
  };
}

export function alignmentGuards(context: Context, pointer: Value, type: Type, location: Location): Guard[] {
  const align = alignmentOf(type);
  return context.frame.library || !context.claimedAlignments.has(align)
    ? []
    : [alignedTo(context, align, pointer, location)];
}

/** A built-in needs each pointer aligned for its type, and `vloada_halfn` and `vstorea_halfn` for the whole vector. */
export function alignArguments(
  context: Context,
  { name, parameters }: FunctionDefinition,
  args: Value[],
  location: Location,
): void {
  if (name === 'prefetch') return;
  const halves = Number(/^v(?:load|store)a_half(\d+)/.exec(name)?.[1]);
  parameters.forEach(({ type }, i) => {
    if (type.kind !== 'pointer') return;
    const guards = halves
      ? [alignedTo(context, 2 * (halves === 3 ? 4 : halves), args[i], location)]
      : alignmentGuards(context, args[i], type, location);
    enforce(context, guards);
  });
}

/** The member that a pointer is an element of, if indexing alone leads there. */
function memberArrayOf(pointer: Expression): MemberPlace | null {
  if (pointer.kind === 'offset') return memberArrayOf(pointer.pointer);
  if (pointer.type.kind !== 'pointer') return null;
  const { target } = pointer.type;
  const decays = (type: Type): boolean => type.kind === 'array' && sameType(type.element, target);
  if (pointer.kind === 'address')
    return pointer.place.kind === 'member' && decays(pointer.place.type) ? pointer.place : null;
  if (pointer.kind !== 'convert' || pointer.written || pointer.operand.type.kind !== 'pointer') return null;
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
