// Vector literals and swizzles (OpenCL C, "Vector Literals" and "Vector Components").

import { NO_HALF_ARITHMETIC } from '../refusals.ts';
import { locate, type Token } from '../token.ts';
import type { Expression } from '../tree.ts';
import { LANE_COUNTS, lanesOf, withLanes, type VectorType } from '../types.ts';
import type { Checker, Lvalue, Operand } from './checker.ts';
import { lvalue } from './names.ts';
import { convert } from './nodes.ts';
import { isHalf, quoted } from './values.ts';

/** Scalars and vectors that together give every lane. */
export function joinLanes(checker: Checker, type: VectorType, given: Expression[], at: Token): Expression {
  const { report } = checker;
  if (isHalf(type)) report.fail(at, NO_HALF_ARITHMETIC);
  const parts = given.map((part) => {
    if (part.type.kind === 'scalar') return convert(part, type.element);
    if (part.type.kind === 'vector' && part.type.element === type.element) return part;
    return report.fail(
      { ...at, location: part.location },
      `${quoted(part.type)} cannot give lanes of ${quoted(type)}`,
    );
  });
  const count = parts.reduce((sum, part) => sum + lanesOf(part.type), 0);
  if (count !== type.lanes)
    report.fail(at, `${quoted(type)} has ${type.lanes} lanes, but this gives ${count}`);
  return parts.length === 1 ? parts[0] : { kind: 'vector', type, location: locate(at), parts };
}

function lanesNamed(checker: Checker, type: VectorType, at: Token): number[] {
  const { text } = at;
  // For these four, a vector of three counts as one of four.
  const half = Math.ceil(type.lanes / 2);
  const [first, step] =
    new Map([
      ['lo', [0, 1]],
      ['hi', [half, 1]],
      ['even', [0, 2]],
      ['odd', [1, 2]],
    ]).get(text) ?? [];
  if (step) return Array.from({ length: half }, (_, i) => first + i * step);

  const alphabet = /^[xyzw]+$/.test(text) ? 'xyzw' : /^[rgba]+$/.test(text) ? 'rgba' : null;
  if (!alphabet && !/^s[\da-f]+$/i.test(text)) {
    checker.report.fail(
      at,
      `'.${text}' names no lanes of ${quoted(type)}; use .xyzw, .s0123, .lo, .hi, .even or .odd`,
    );
  }
  const lanes = alphabet
    ? Array.from(text, (letter) => alphabet.indexOf(letter))
    : Array.from(text.slice(1), (digit) => parseInt(digit, 16));
  if (lanes.some((lane) => lane >= type.lanes)) {
    checker.report.fail(at, `'.${text}' reaches past the ${type.lanes} lanes of ${quoted(type)}`);
  }
  if (lanes.length > 1 && !LANE_COUNTS.includes(lanes.length)) {
    checker.report.fail(at, `'.${text}' picks ${lanes.length} lanes, but a vector has 2, 3, 4, 8 or 16`);
  }
  return lanes;
}

export function swizzle(checker: Checker, base: Expression | Lvalue, type: VectorType, at: Token): Operand {
  return pickLanes(base, type, lanesNamed(checker, type, at), at);
}

export function pickLanes(base: Expression | Lvalue, from: VectorType, lanes: number[], at: Token): Operand {
  const type = withLanes(from.element, lanes.length);
  const location = locate(at);
  if (base.kind !== 'lvalue') return { kind: 'shuffle', type, location, operand: base, lanes };
  const { place } = base;
  const repeats = new Set(lanes).size < lanes.length;
  const [whole, picked] =
    place.kind === 'swizzle'
      ? [place.base, lanes.map((lane) => place.lanes[lane] ?? place.lanes[2])]
      : [place, lanes];
  return lvalue(
    { kind: 'swizzle', type, space: place.space, location, base: whole, lanes: picked },
    repeats ? { ...base, frozen: `'.${at.text}' names a lane twice` } : base,
  );
}
