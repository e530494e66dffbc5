// Works out which bits of an integer expression are undefined, given those of its operands.
//
// A bit that is only moved or kept is a copy. One that an undefined bit went into in any other way is computed, and
// may not be stored.

import type { BitTerm } from '../compiler/kernel.ts';
import { CONTROL, TAINT } from '../compiler/layout.ts';
import type { BinaryOperator, CompareOperator } from '../compiler/tree.ts';
import type { ScalarType } from '../compiler/types.ts';
import type { GroupState } from './state.ts';
import { allBits, masksOf } from './taints.ts';

/** What working out one term costs, so that an endless loop of them meets the limit in time. */
const TERM_STEPS = 100;

/** Both are unsigned. `value` is 0 wherever `mask` is set. */
interface Bits {
  value: bigint;
  mask: bigint;
  /** The origins of the undefined bits, and TAINT.computed. */
  flags: number;
}

function bitsOf(value: bigint, mask: bigint, flags: number, { size }: ScalarType): Bits {
  const kept = mask & allBits(size);
  return { value: value & allBits(size) & ~kept, mask: kept, flags: kept ? flags : 0 };
}

const extended = (bits: bigint, { signed, size }: ScalarType): bigint =>
  signed ? BigInt.asIntN(8 * size, bits) : bits;

/** A carry can take an undefined bit anywhere above it. */
const upwards = (mask: bigint): bigint => mask | -mask;
const mayBeSet = ({ value, mask }: Bits): bigint => value | mask;
const lowestBit = (bits: bigint): bigint => bits & -bits;

function combine(operator: BinaryOperator, a: Bits, b: Bits, type: ScalarType): Bits {
  const either = a.mask | b.mask;
  const kept = (value: bigint, mask: bigint): Bits =>
    bitsOf(value, mask, (mask & a.mask ? a.flags : 0) | (mask & b.mask ? b.flags : 0), type);
  const computed = (value: bigint, mask: bigint): Bits =>
    bitsOf(value, mask, a.flags | b.flags | TAINT.computed, type);
  const overlap = mayBeSet(a) & mayBeSet(b);
  if (operator === '&') return kept(a.value & b.value, either & overlap);
  if (operator === '|' || (operator === '+' && !overlap))
    return kept(a.value | b.value, either & ~(a.value | b.value));
  // `~mask` and a toggled bit leave a word that is being filled as it was.
  if (operator === '^') return (either === allBits(type.size) ? computed : kept)(a.value ^ b.value, either);
  if (operator === '+') return computed(a.value + b.value, upwards(either));
  if (operator === '-') return computed(a.value - b.value, upwards(either));
  if (operator === '*') {
    const reach = (a.mask * lowestBit(mayBeSet(b))) | (b.mask * lowestBit(mayBeSet(a)));
    return computed(a.value * b.value, upwards(reach));
  }
  const counted = BigInt(8 * type.size - 1);
  if (b.mask & counted) return computed(0n, -1n);
  const count = b.value & counted;
  const shifted = (bits: bigint): bigint =>
    operator === '<<' ? bits << count : extended(bits, type) >> count;
  return bitsOf(shifted(a.value), shifted(a.mask), a.flags, type);
}

/** The least and the greatest value that the undefined bits allow, in an order that is the type's. */
function boundsOf({ value, mask }: Bits, { signed, size }: ScalarType): [bigint, bigint] {
  const least = (signed ? value ^ (1n << BigInt(8 * size - 1)) : value) & ~mask;
  return [least, least | mask];
}

/** Null unless the defined bits decide it. */
function holds(relation: CompareOperator, a: Bits, b: Bits, type: ScalarType): boolean | null {
  const either = a.mask | b.mask;
  if (relation === '==' || relation === '!=') {
    const differ = ((a.value ^ b.value) & ~either) !== 0n;
    return differ || !either ? differ === (relation === '!=') : null;
  }
  const [[least, most], [otherLeast, otherMost]] = (
    relation === '<' || relation === '>=' ? [a, b] : [b, a]
  ).map((each) => boundsOf(each, type));
  const isLess = most < otherLeast;
  return isLess || least >= otherMost ? isLess === (relation === '<' || relation === '>') : null;
}

/** The operands of a commutative operator, in both orders. A change of sign is looked through. */
function pairsOf(term: BitTerm, operator: BinaryOperator): BitTerm[][] {
  if (term.operator === 'convert' && term.type.size === term.operands[0].type.size)
    return pairsOf(term.operands[0], operator);
  return term.operator === operator ? [term.operands, term.operands.toReversed()] : [];
}

function sourceOf(term: BitTerm): string | number | null {
  if (term.operator === 'convert') return sourceOf(term.operands[0]);
  return term.operator === 'operand' ? (term.source ?? term.index) : null;
}

/** In `a ^ ((a ^ b) & m)` the two `a` cancel, so it takes `b` where `m` is set. Bit by bit, that would not show. */
function merge(group: GroupState, term: BitTerm): Bits | null {
  const { type } = term;
  for (const [outer, masked] of pairsOf(term, '^')) {
    for (const [difference, selector] of pairsOf(masked, '&')) {
      for (const [inner, other] of pairsOf(difference, '^')) {
        if (sourceOf(outer) === null || sourceOf(outer) !== sourceOf(inner)) continue;
        const [a, twin] = [evaluate(group, outer), evaluate(group, inner)];
        if (!a.mask || a.mask !== twin.mask || a.value !== twin.value || a.flags !== twin.flags) continue;
        const [b, m] = [evaluate(group, other), evaluate(group, selector)];
        const rest = bitsOf(~m.value, m.mask, m.flags, type);
        return combine('|', combine('&', a, rest, type), combine('&', b, m, type), type);
      }
    }
  }
  return null;
}

function evaluate(group: GroupState, term: BitTerm): Bits {
  const { type } = term;
  if (term.operator === 'constant') return bitsOf(term.value, 0n, 0, type);
  if (term.operator === 'operand') {
    const at = CONTROL.operands + 16 * term.index;
    const taint = group.heap.words[(at + 8) >> 2];
    // Of a taint that has been spread, only the lowest bit is an origin.
    const flags = (taint & -taint) | (taint & TAINT.computed);
    return bitsOf(group.heap.data.getBigUint64(at, true), masksOf(group).maskOf(taint), flags, type);
  }
  const merged = term.operator === '^' && merge(group, term);
  if (merged) return merged;
  const [a, b] = term.operands.map((operand) => evaluate(group, operand));
  const from = term.operands[0].type;
  if (term.operator === 'compare') {
    const truth = holds(term.relation, a, b, from);
    return bitsOf(truth ? 1n : 0n, truth === null ? 1n : 0n, a.flags | b.flags | TAINT.computed, type);
  }
  if (term.operator !== 'convert') return combine(term.operator, a, b, type);
  return bitsOf(extended(a.value, from), extended(a.mask, from), a.flags, type);
}

/** The taint of a term whose operands lie in CONTROL. */
export function taintOfTerm(group: GroupState, term: BitTerm): number {
  const { mask, flags } = evaluate(group, term);
  group.penalty += TERM_STEPS;
  return masksOf(group).taintOf(mask, flags);
}
