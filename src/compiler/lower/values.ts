// A value of OpenCL C as scalar lanes, each with a taint that tells whether it is defined.

import { UNDEFINED_BYTE, VIEW } from '../layout.ts';
import { INT, type ScalarType, type Type, UINT } from '../types.ts';
import { type Expr, type Register, register, type ValueType } from './ir.ts';
import { add, apply, constant, field, op, or, ZERO } from './operations.ts';

export interface Lane<T extends Expr = Expr> {
  value: T;
  taint: T;
}

/** A pointer or an image is a view and an offset. A struct is a pointer to where it lies. */
export type Value = Lane[];

export const defined = (value: Expr): Lane => ({ value, taint: ZERO });

/** What an undefined lane of so many bytes holds, as an integer. */
export const undefinedPattern = (size: number): Expr =>
  constant(size === 8 ? 'i64' : 'i32', BigInt(UNDEFINED_BYTE) * 0x0101_0101_0101_0101n);

export function anyTaint(lanes: readonly Lane[]): Expr {
  return lanes.reduce<Expr>((all, lane) => or(all, lane.taint), ZERO);
}

/** A value that is computed from others, and undefined if any of them is. */
export function derived(value: Expr, ...from: Lane[]): Lane {
  let all: Expr = ZERO;
  for (const { taint } of from) {
    all = or(all, taint.kind === 'operation' && taint.name === 'spread' ? taint.args[0] : taint);
  }
  return { value, taint: op('spread', all) };
}

export function isPointerLike(type: Type): boolean {
  return type.kind === 'pointer' || type.kind === 'image';
}

export function isAggregate(type: Type): boolean {
  return type.kind === 'struct' || type.kind === 'array';
}

/** What one lane of a type is, to arithmetic and to memory. */
export function scalarOf(type: Type): ScalarType {
  if (type.kind === 'scalar') return type;
  if (type.kind === 'vector') return type.element;
  if (type.kind === 'atomic') return type.value;
  return type.kind === 'handle' ? INT : UINT;
}

export function valueTypeOf({ float, size }: ScalarType): ValueType {
  if (float && size > 2) return size === 8 ? 'f64' : 'f32';
  return size === 8 ? 'i64' : 'i32';
}

export function loadName(scalar: ScalarType): string {
  const narrow = scalar.size < 4 ? `${scalar.size * 8}_${scalar.signed ? 's' : 'u'}` : '';
  return `${valueTypeOf(scalar)}.load${narrow}`;
}

export function storeName(scalar: ScalarType): string {
  return `${valueTypeOf(scalar)}.store${scalar.size < 4 ? scalar.size * 8 : ''}`;
}

export function registersFor(type: Type): Lane<Register>[] {
  const lane = (value: Register): Lane<Register> => ({ value, taint: register('i32', 'taint') });
  if (type.kind === 'void') return [];
  if (isPointerLike(type)) return [lane(register('i32', 'view')), lane(register('i32'))];
  const length = type.kind === 'vector' ? type.lanes : 1;
  return Array.from({ length }, () => lane(register(valueTypeOf(scalarOf(type)))));
}

export function pointerAt(view: Expr, offset: Expr = ZERO): Value {
  return [defined(view), defined(offset)];
}

export function advance([view, offset]: Value, bytes: Expr | number): Value {
  return [view, { value: add(offset.value, bytes), taint: offset.taint }];
}

export function displace([view, offset]: Value, index: Lane, scale: number): Value {
  return [view, derived(add(offset.value, apply('mul', index.value, scale)), offset, index)];
}

/** The number that a pointer is to the program. */
export function addressOf([view, offset]: Value): Lane {
  const base = view.value.kind === 'constant' ? ZERO : field(view.value, VIEW.address);
  return { value: add(base, offset.value), taint: offset.taint };
}
