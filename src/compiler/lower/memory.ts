// Reads, writes and copies through pointers. Each access is located, which checks it, and then made at a real address.

import type { Location } from '../../trace/location.ts';
import type { AccessSite } from '../kernel.ts';
import { CONTROL, VIEW } from '../layout.ts';
import type { Variable } from '../tree.ts';
import {
  type AddressSpace,
  alignOf,
  integerOfSize,
  lanesOf,
  sizeOf,
  type Type,
  UINT,
  withLanes,
} from '../types.ts';
import { canonical } from './arithmetic.ts';
import type { Context } from './context.ts';
import type { Guard } from './guards.ts';
import { assignment, type Expr, INPUT, register } from './ir.ts';
import { add, and, apply, field, load, ZERO } from './operations.ts';
import {
  addressOf,
  advance,
  anyTaint,
  defined,
  type Lane,
  loadName,
  scalarOf,
  storeName,
  type Value,
} from './values.ts';

/** An object in memory, as one expression names it. */
export interface Reference {
  pointer: Value;
  type: Type;
  /** Less than the type's own inside a packed struct. */
  align: number;
  volatile: boolean;
  guards: Guard[];
  location: Location;
}

export function referenceTo(pointer: Value, type: Type, location: Location): Reference {
  return { pointer, type, align: alignOf(type), volatile: false, guards: [], location };
}

export function partOf(whole: Reference, offset: number, type: Type): Reference {
  const align = Math.min(whole.align, offset & -offset || whole.align);
  return { ...whole, pointer: advance(whole.pointer, offset), type, align };
}

/** Yields the real address as a value, and what CONTROL.readTaint says as its taint. */
export function locate(context: Context, [view, offset]: Value, site: AccessSite, extra: Expr[] = []): Lane {
  if (!context.checked) return defined(context.share(offset.value));
  context.use([offset], 'address', site.location);
  context.lifetimes.noteAccess(site);
  if (!context.frame.library) context.memberBounds.sites.add(site);
  const results = [register('i32'), register('i32', 'taint')];
  context.emit({ kind: 'locate', site, args: [view.value, context.share(offset.value), ...extra], results });
  return { value: results[0], taint: results[1] };
}

export function readAt(context: Context, value: Expr, site: AccessSite): Expr {
  const result = register(value.type);
  context.emit({ ...assignment(result, value), reads: site });
  return result;
}

function siteFor(
  context: Context,
  kind: 'read' | 'write',
  { type, align, volatile, location }: Reference,
): AccessSite {
  return context.site(kind, sizeOf(type), location, { laneSize: scalarOf(type).size, align, volatile });
}

export function read(context: Context, reference: Reference): Value {
  const { type, pointer } = reference;
  if (type.kind === 'struct') return pointer;
  const site = siteFor(context, 'read', reference);
  const { value: address, taint } = locate(context, pointer, site);
  const scalar = scalarOf(type);
  const lanes = Array.from({ length: lanesOf(type) }, (_, i): Lane => {
    const lane = load(loadName(scalar), address, i * scalar.size);
    const own = register('i32', 'taint');
    const ofLane = type.kind === 'vector' ? load('i32.load', ZERO, CONTROL.operands + 8 * i) : taint;
    context.emit({ ...assignment(own, ofLane === taint ? taint : and(taint, ofLane)), taintOf: lane });
    return { value: readAt(context, lane, site), taint: own };
  });
  return type.kind === 'pointer' ? pointerFrom(context, lanes[0], type.space, address, site.location) : lanes;
}

export function write(context: Context, reference: Reference, value: Value): void {
  const { type, pointer, location } = reference;
  if (type.kind === 'struct')
    return copy(context, reference, { ...reference, pointer: value, volatile: false });
  const stored = type.kind === 'pointer' ? [addressOf(value)] : value;
  const lanes = stored.map((lane) => ({ value: lane.value, taint: context.share(lane.taint, 'taint') }));
  const site = siteFor(context, 'write', reference);
  const count = type.kind === 'vector' ? site.size / site.laneSize : 0;
  const taints = Array.from({ length: count }, (_, i) => lanes.at(i)?.taint ?? ZERO);
  const address = locate(context, pointer, site, [anyTaint(lanes), ...taints]).value;
  const scalar = scalarOf(type);
  lanes.forEach((lane, i) => {
    const args = [address, canonical(lane.value), lane.taint];
    context.emit({ kind: 'store', name: storeName(scalar), offset: i * scalar.size, args, results: [] });
  });
  if (type.kind === 'pointer') letEscape(context, value, address, location);
}

/** Finds the object that a number points into. `storedAt` is its real address, or 0 for a cast. */
export function pointerFrom(
  context: Context,
  number: Lane,
  space: AddressSpace,
  storedAt: Expr,
  at: Location,
): Value {
  if (!context.checked || (number.value.kind === 'constant' && number.value.value === 0))
    return [defined(ZERO), number];
  const address = context.share(number.value);
  const view = context.call(
    { kind: 'find-pointer', space, location: context.blame(at) },
    [address, storedAt],
    'view',
  );
  return [defined(view), { value: apply('sub', address, field(view, VIEW.address)), taint: number.taint }];
}

/** A pointer's address finds its object again, unless it has strayed outside: the machine remembers those. */
export function letEscape(
  context: Context,
  [{ value: view }, offset]: Value,
  storedAt: Expr,
  at: Location,
): void {
  if (!context.checked) return;
  // The passes learn from this statement which view is stored, so its condition must not fold away.
  const strays = apply('gt_u', offset.value, load('i32.load', view, VIEW.bytes));
  context.callIf(strays, { kind: 'stray-pointer', location: context.blame(at) }, [
    view,
    offset.value,
    storedAt,
  ]);
}

const UNROLLED_ELEMENTS = 4;

/** Copies member by member, numbers as integers: padding is not touched, and undefined members stay undefined. */
function copy(context: Context, to: Reference, from: Reference): void {
  const { type } = to;
  const as = (part: Type, offset = 0): void =>
    copy(context, partOf(to, offset, part), partOf(from, offset, part));
  if (type.kind === 'struct' && type.union) {
    const unit = smallestLane(type);
    as({ kind: 'array', element: integerOfSize(unit, false), length: type.size / unit });
  } else if (type.kind === 'struct') {
    for (const member of type.members!) as(member.type, member.offset);
  } else if (type.kind === 'array') {
    const { element, length } = type;
    const stride = sizeOf(element);
    if ((length ?? 0) <= UNROLLED_ELEMENTS) {
      for (let i = 0; i < (length ?? 0); i++) as(element, i * stride);
      return;
    }
    const align = Math.min(to.align, stride & -stride);
    context.repeat(length!, (index) => {
      const at = (array: Reference): Reference => {
        return {
          ...array,
          pointer: advance(array.pointer, apply('mul', index, stride)),
          type: element,
          align,
        };
      };
      copy(context, at(to), at(from));
    });
  } else {
    const bits =
      type.kind === 'pointer' ? type : withLanes(integerOfSize(scalarOf(type).size, false), lanesOf(type));
    write(context, { ...to, type: bits }, read(context, { ...from, type: bits }));
  }
}

function smallestLane(type: Type): number {
  if (type.kind === 'array') return smallestLane(type.element);
  if (type.kind !== 'struct') return scalarOf(type).size;
  return Math.min(UINT.size, ...type.members!.map((member) => smallestLane(member.type)));
}

/** The real address of a private object that lowering itself has made. */
export function realAddress(context: Context, [{ value: view }]: Value, location: Location): Expr {
  context.emit({ kind: 'reach', site: context.site('read', 1, location), args: [view], results: [] });
  return add(INPUT.record, field(view, VIEW.data));
}

/**
 * Sets a whole private object to zeros, unless it is to be `from` a real address, or `undefines` a variable. With both,
 * its undefined `bits` lie at another real address.
 */
export function reset(
  context: Context,
  [view, offset]: Value,
  size: number,
  to: { from?: Expr; bits?: Expr; undefines?: Variable } = {},
): void {
  const args = [
    context.checked ? view.value : offset.value,
    ...[to.from, to.bits].filter((each) => each !== undefined),
  ];
  context.emit({ kind: 'reset', size, undefines: to.undefines, args, results: [] });
}
