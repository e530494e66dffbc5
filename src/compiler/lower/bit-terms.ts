// Integer expressions that can drop or overwrite the undefined part of a value: masks, shifts, truncations,
// products and comparisons.
//
// Emitted code only tests whether any operand of the whole expression is undefined. If one is, the machine works out
// which bits of the result are (machine/bit-terms.ts).

import type { BitTerm } from '../kernel.ts';
import { CONTROL } from '../layout.ts';
import type { BinaryOperator, CompareOperator, Place } from '../tree.ts';
import { INT, integerOfSize, lanesOf, type ScalarType, sizeOf, type Type } from '../types.ts';
import { binary, bitsOf, compare, convert, fromBits } from './arithmetic.ts';
import type { Context } from './context.ts';
import { type Expr, register } from './ir.ts';
import { constant, isTruth, ZERO } from './operations.ts';
import { anyTaint, defined, derived, type Lane, scalarOf, type Value, valueTypeOf } from './values.ts';

/** Each takes two of the machine's operands: its value and its taint. */
const MOST_LEAVES = CONTROL.mostOperands / 2;

type Step = { operator: BinaryOperator | 'convert' } | { operator: 'compare'; relation: CompareOperator };

/** A lane whose taint is still to be settled, with how it was made. */
export interface Traced {
  /** Its taint is right unless `sifts` or `extendsSign`. */
  lane: Lane;
  type: ScalarType;
  made: (Step & { operands: Traced[] }) | null;
  /** Where a leaf was read from. */
  source?: Place;
  leaves: number;
  /** Some step of it works on single bits. */
  sifts: boolean;
  extendsSign: boolean;
}

export function leaf(lane: Lane, type: ScalarType): Traced {
  return { lane, type, made: null, leaves: 1, sifts: false, extendsSign: false };
}

export const literal = (value: number, type: ScalarType): Traced =>
  leaf(defined(fromBits(constant(valueTypeOf(type), value), type)), type);

const isFixedFactor = ({ lane: { value } }: Traced): boolean =>
  value.kind === 'constant' && Number(value.value) !== 0;

/** One of two operands, which share the machine's room. */
const fitted = (context: Context, operand: Traced): Traced =>
  operand.leaves > MOST_LEAVES / 2 ? leaf(settled(context, operand), operand.type) : operand;

/** The power of two by which an unsigned integer is divided, if that is what the operator does. */
function shiftOf(operator: BinaryOperator, { type, lane: { value } }: Traced): number | null {
  if ((operator !== '/' && operator !== '%') || type.float || type.signed || value.kind !== 'constant')
    return null;
  const shift = Math.log2(Number(value.value));
  return Number.isInteger(shift) && shift < 31 ? shift : null;
}

export function combined(context: Context, operator: BinaryOperator, left: Traced, right: Traced): Traced {
  const { type } = left;
  const shift = shiftOf(operator, right);
  if (shift !== null && operator === '/') return combined(context, '>>', left, literal(shift, type));
  if (shift !== null) return combined(context, '&', left, literal(2 ** shift - 1, type));
  const divides = operator === '/' || operator === '%';
  const operands = [left, right].map((each) =>
    divides ? leaf(settled(context, each), type) : fitted(context, each),
  );
  const [a, b] = operands;
  const lane = derived(binary(context, operator, type, a.lane.value, b.lane.value), a.lane, b.lane);
  if (divides || type.float) return leaf(lane, type);
  const sifts = a.sifts || b.sifts || !['+', '-', '*'].includes(operator);
  const whole = { ...leaf(lane, type), made: { operator, operands }, leaves: a.leaves + b.leaves, sifts };
  if (operator !== '*' || sifts || operands.some(isFixedFactor)) return whole;
  // A factor may be 0. It is settled at once, or an undefined sum of products would go to the machine on every round.
  return leaf(settled(context, { ...whole, sifts: true }), type);
}

/** A comparison of integers, which their defined bits may decide. */
export function compared(context: Context, relation: CompareOperator, left: Traced, right: Traced): Lane {
  const [a, b] = [fitted(context, left), fitted(context, right)];
  const truth = derived(compare(relation, a.type, a.lane.value, b.lane.value), a.lane, b.lane);
  return settled(context, {
    ...leaf(truth, INT),
    made: { operator: 'compare', relation, operands: [a, b] },
    sifts: true,
  });
}

/** From one integer type to another. */
export function converted(operand: Traced, type: ScalarType): Traced {
  const { lane, type: from, leaves, sifts, extendsSign } = operand;
  return {
    lane: { value: convert(lane.value, from, type), taint: lane.taint },
    type,
    made: { operator: 'convert', operands: [operand] },
    leaves,
    sifts: sifts || type.size < from.size,
    extendsSign: extendsSign || (from.signed && type.size > from.size),
  };
}

/** Equal for two places of one expression that are written alike. */
function spellingOf(place: Place): string {
  return JSON.stringify(place, (key, value) => {
    if (key === 'location' || key === 'type' || key === 'types') return undefined;
    if (key === 'variable' || key === 'callee' || key === 'block') return value.name;
    return typeof value === 'bigint' ? `${value}` : value;
  });
}

export function settled(context: Context, traced: Traced): Lane {
  if (!context.checked || !(traced.sifts || traced.extendsSign)) return traced.lane;
  const leaves: Lane[] = [];
  const termOf = ({ lane, type, made, source }: Traced, mayCancel = false): BitTerm => {
    if (made) {
      const cancels = made.operator === '^' || (mayCancel && made.operator === 'convert');
      return { type, ...made, operands: made.operands.map((each) => termOf(each, cancels)) };
    }
    if (lane.value.kind === 'constant' && lane.taint === ZERO)
      return { type, operator: 'constant', value: BigInt(lane.value.value) };
    if (!leaves.includes(lane)) leaves.push(lane);
    const operand = {
      type,
      operator: 'operand',
      index: leaves.indexOf(lane),
      source: mayCancel && source ? spellingOf(source) : undefined,
    } as const;
    // A comparison can leave only its lowest bit undefined.
    return isTruth(lane.value)
      ? { type, operator: '&', operands: [operand, termOf(literal(1, type))] }
      : operand;
  };
  const term = termOf(traced);
  const any = anyTaint(leaves);
  if (any === ZERO) return defined(traced.lane.value);
  const taint = register('i32', 'taint');
  const operands = leaves.flatMap((lane): Expr[] => [lane.value, lane.taint]);
  context.set(taint, any);
  context.emit({
    kind: 'service',
    service: { kind: 'undefined-bits', term, location: context.shared.tables.entry.function.location },
    args: [taint, ...operands],
    results: [taint],
  });
  return { value: traced.lane.value, taint };
}

/** `as_type`, which only moves bits. */
export function reinterpret(context: Context, lanes: Value, fromType: Type, toType: Type): Value {
  const [from, to] = [scalarOf(fromType), scalarOf(toType)];
  const [fromUnit, toUnit] = [integerOfSize(from.size, false), integerOfSize(to.size, false)];
  const units = Array.from({ length: sizeOf(fromType) / from.size }, (_, i): Traced => {
    if (i >= lanes.length) return literal(0, fromUnit);
    const lane = { value: fromBits(bitsOf(lanes[i].value), fromUnit), taint: lanes[i].taint };
    return leaf(from.size > to.size ? context.shareLane(lane) : lane, fromUnit);
  });
  const laneAt = (start: number): Traced => {
    const first = Math.floor(start / from.size);
    if (from.size === to.size) return units[first];
    if (from.size > to.size)
      return converted(
        combined(context, '>>', units[first], literal((start % from.size) * 8, fromUnit)),
        toUnit,
      );
    return units
      .slice(first, first + to.size / from.size)
      .map((unit, k) => combined(context, '<<', converted(unit, toUnit), literal(k * from.size * 8, toUnit)))
      .reduce((all, part) => combined(context, '|', all, part));
  };
  return Array.from({ length: lanesOf(toType) }, (_, i): Lane => {
    const { value, taint } = settled(context, laneAt(i * to.size));
    return { value: fromBits(value, to), taint };
  });
}
