// How well an argument fits a parameter, by the ranks that clang gives overloaded functions in C.

import { predefinedTypes } from '../predefined-types.ts';
import {
  type AddressSpace,
  DOUBLE,
  FLOAT,
  INT,
  isInteger,
  pointerTo,
  type PointerType,
  sameType,
  SAMPLER,
  SCALARS,
  type ScalarName,
  type Type,
  VOID,
} from '../types.ts';

const EXACT = 0;
const ADDS_CONST = 0.5;
const PROMOTION = 1;
const CONVERSION = 2;
const SPLAT = 3;
/** C lets these through with a warning. */
export const OTHER_POINTER = 4;
export const NO_FIT = Infinity;

/** A type of the table that is neither a pointer nor an image. */
export function typeNamed(name: string): Type {
  return name === 'void' ? VOID : (predefinedTypes(200).get(name) ?? SCALARS[name as ScalarName]);
}

/** The parameter that the table spells so. One that takes several address spaces or accesses follows `argument`. */
export function parameterType(spelling: string, argument: Type): Type {
  const parts = spelling.split(' ');
  if (spelling.includes('image')) {
    const access = parts.length > 1 ? parts[0] : argument.kind === 'image' ? argument.access : 'read_only';
    return { kind: 'image', name: parts.at(-1), access } as Type;
  }
  if (parts.at(-1) !== '*') return typeNamed(spelling);
  const qualifiers = { const: parts.includes('const'), volatile: parts.includes('volatile') };
  const given = argument.kind === 'pointer' ? argument.space : 'private';
  const named = parts.find((part) => /^(global|local|private)$/.test(part)) as AddressSpace | undefined;
  const target = typeNamed(parts.at(-2)!);
  const readsNumbers = qualifiers.const && target.kind === 'scalar';
  return pointerTo(target, named ?? (given === 'constant' && !readsNumbers ? 'generic' : given), qualifiers);
}

function rankPointer(from: PointerType, to: PointerType): number {
  if (from.space !== to.space) return NO_FIT;
  if ((from.const && !to.const) || (from.volatile && !to.volatile)) return OTHER_POINTER;
  const qualifies = to.const && !from.const ? ADDS_CONST : 0;
  if (sameType(from.target, to.target)) return EXACT + qualifies;
  return from.target === VOID || to.target === VOID ? CONVERSION + qualifies : OTHER_POINTER;
}

/** `isNull` says that the argument is a literal 0 or NULL. */
export function rank(from: Type, to: Type, isNull: boolean): number {
  if (to.kind === 'pointer') {
    if (isNull) return CONVERSION;
    return from.kind === 'pointer' ? rankPointer(from, to) : NO_FIT;
  }
  if (sameType(from, to)) return EXACT;
  if (to.kind === 'handle') return (to === SAMPLER ? isInteger(from) : isNull) ? CONVERSION : NO_FIT;
  if (from.kind !== 'scalar') return NO_FIT;
  if (to.kind === 'vector') return SPLAT;
  if (to.kind !== 'scalar') return NO_FIT;
  const promotes = (to === INT && isInteger(from) && from.size < 4) || (to === DOUBLE && from === FLOAT);
  return promotes ? PROMOTION : CONVERSION;
}

/** No argument fits worse, and one fits better. */
export function dominates(a: number[], b: number[]): boolean {
  return a.every((fit, i) => fit <= b[i]) && a.some((fit, i) => fit < b[i]);
}
