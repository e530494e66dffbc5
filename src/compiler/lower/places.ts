// Variables and the other things that can be assigned to.

import { unreachable } from '../../spec/unreachable.ts';
import type { Location } from '../../trace/location.ts';
import { TAINT } from '../layout.ts';
import type { Expression, Initializer, Place, Variable } from '../tree.ts';
import { sizeOf, type Type } from '../types.ts';
import { fromBits } from './arithmetic.ts';
import type { Binding, Context } from './context.ts';
import { alignmentGuards, enforce, follow, noteCast, recast } from './guards.ts';
import { assignment, type Register } from './ir.ts';
import { partOf, read, type Reference, referenceTo, reset, write } from './memory.ts';
import { constant, int, ZERO } from './operations.ts';
import {
  defined,
  isAggregate,
  type Lane,
  registersFor,
  scalarOf,
  undefinedPattern,
  type Value,
  valueTypeOf,
} from './values.ts';

export type Target =
  | { kind: 'registers'; lanes: Lane<Register>[] }
  /** `lanes` picks from a vector. */
  | { kind: 'memory'; reference: Reference; lanes?: number[] };

export function newBinding(
  context: Context,
  name: string,
  type: Type,
  addressTaken = false,
  align?: number,
): Binding {
  if (!addressTaken && !isAggregate(type)) return { kind: 'registers', lanes: registersFor(type) };
  return { kind: 'memory', pointer: context.allocatePrivate(name, type, align) };
}

export function bindingOf(context: Context, variable: Variable): Binding {
  if (variable.space !== 'private') return { kind: 'memory', pointer: context.lastingVariable(variable) };
  let binding = context.frame.variables.get(variable);
  if (!binding) {
    binding = newBinding(context, variable.name, variable.type, variable.addressTaken, variable.align);
    context.frame.variables.set(variable, binding);
  }
  return binding;
}

export function targetOf(binding: Binding, type: Type, location: Location): Target {
  if (binding.kind === 'registers') return binding;
  return { kind: 'memory', reference: referenceTo(binding.pointer, type, location) };
}

function findPlace(context: Context, place: Place): Target {
  const { type, location } = place;
  switch (place.kind) {
    case 'temporary':
      context.lifetimes.adopt(bindingOf(context, place.variable));
      initialize(context, place.variable, place.initializer, location);
      return targetOf(bindingOf(context, place.variable), type, location);
    case 'variable':
      return targetOf(bindingOf(context, place.variable), type, location);
    case 'dereference': {
      const { pointer, guards } = follow(context, place.pointer, location, (inner) =>
        findReference(context, inner),
      );
      const volatile = place.pointer.type.kind === 'pointer' && place.pointer.type.volatile;
      return { kind: 'memory', reference: { ...referenceTo(pointer, type, location), volatile, guards } };
    }
    case 'member': {
      const part = partOf(findReference(context, place.base), place.member.offset, type);
      return {
        kind: 'memory',
        reference: { ...part, location, volatile: part.volatile || place.member.volatile },
      };
    }
    case 'swizzle': {
      const base = findPlace(context, place.base);
      if (base.kind === 'memory') return { ...base, lanes: place.lanes };
      const spare = (): Lane<Register> => registersFor(scalarOf(type))[0];
      return { kind: 'registers', lanes: place.lanes.map((lane) => base.lanes[lane] ?? spare()) };
    }
    default:
      return unreachable(place);
  }
}

/** Finds a place that is about to be read or written. */
export function accessPlace(context: Context, place: Place): Target {
  const target = findPlace(context, place);
  if (target.kind === 'memory') enforce(context, target.reference.guards);
  return target;
}

/** Evaluates the pointer that an atomic function is about to use. */
export function accessThrough(context: Context, pointer: Expression): Value {
  if (pointer.kind === 'convert' && pointer.operand.type.kind === 'pointer') {
    noteCast(context, pointer.operand.type, pointer.type);
    const value = accessThrough(context, pointer.operand);
    enforce(context, alignmentGuards(context, value, pointer.type, pointer.location));
    return recast(context, pointer, value);
  }
  const found = follow(context, pointer, pointer.location, (place) => findReference(context, place));
  enforce(context, found.guards);
  return found.pointer;
}

export function findReference(context: Context, place: Place): Reference {
  const target = findPlace(context, place);
  if (target.kind === 'registers') throw new Error('A variable whose address is taken must lie in memory.');
  return target.reference;
}

/** Each lane is an access of its own, since two work-items may use different lanes of one vector. */
function laneReferences(vector: Reference, lanes: number[]): Reference[] {
  const scalar = scalarOf(vector.type);
  return lanes.map((lane) => partOf(vector, lane * scalar.size, scalar));
}

export function loadFrom(context: Context, target: Target): Value {
  if (target.kind === 'registers') return target.lanes;
  if (!target.lanes) return read(context, target.reference);
  return laneReferences(target.reference, target.lanes).flatMap((lane) => read(context, lane));
}

/** Yields what was stored. */
export function storeTo(context: Context, target: Target, value: Value): Value {
  if (target.kind === 'registers') {
    // In `p += n` the view is left alone, and so is still known to be that of one object.
    const skip = Number(value[0] === target.lanes[0]);
    const changed = value.slice(skip);
    context.assign(target.lanes.slice(skip), changed.length > 1 ? context.snapshotValue(changed) : changed);
    return target.lanes;
  }
  const lanes = value.map((lane) => context.shareLane(lane));
  if (!target.lanes) write(context, target.reference, lanes);
  else laneReferences(target.reference, target.lanes).forEach((lane, i) => write(context, lane, [lanes[i]]));
  return lanes;
}

/** The value of a `constant` integer or sampler variable, which lets code for other cases be dropped. */
export function constantAt(place: Place): Value | null {
  if (place.kind !== 'variable' || place.space !== 'constant' || !place.variable.data) return null;
  const scalar = scalarOf(place.type);
  if ((place.type.kind !== 'scalar' && place.type.kind !== 'handle') || scalar.float) return null;
  const bits = place.variable.data.bytes.reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
  return [defined(fromBits(constant(valueTypeOf(scalar), bits), scalar))];
}

export function initialize(
  context: Context,
  variable: Variable,
  parts: Initializer,
  location: Location,
): void {
  const { type } = variable;
  const binding = bindingOf(context, variable);
  if (binding.kind === 'registers') {
    storeTo(context, binding, context.evaluate(parts[0].value));
    return;
  }
  const whole = referenceTo(binding.pointer, type, location);
  if (isAggregate(type) && parts[0]?.value.type !== type) reset(context, binding.pointer, sizeOf(type));
  for (const { offset, value } of parts) {
    storeTo(
      context,
      { kind: 'memory', reference: partOf(whole, offset, value.type) },
      context.evaluate(value),
    );
  }
}

/** `variable` is what a fault will name. */
export function undefine(context: Context, binding: Binding, variable: Variable): void {
  if (binding.kind === 'memory')
    return reset(context, binding.pointer, sizeOf(variable.type), { undefines: variable });
  const scalar = scalarOf(variable.type);
  for (const { value, taint } of binding.lanes) {
    const isView = value.role === 'view';

    context.set(value, isView ? ZERO : fromBits(undefinedPattern(scalar.size), scalar));
    if (isView || !context.checked) context.set(taint, ZERO);
    else taintAsUnset(context, taint, variable);
  }
}

/** The variable gets its own bit later, if the taint turns out to be needed. */
export function taintAsUnset(context: Context, taint: Register, variable: Variable): void {
  context.emit({ ...assignment(taint, int(1 << TAINT.firstVariable)), declares: variable });
}
