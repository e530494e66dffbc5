// Measures the error of a math function, in ulps, against a reference.

import { runKernel } from '../../src/machine/testing/run-kernel.ts';
import { Dice } from '../random/dice.ts';

export type FloatType = 'float' | 'double';
/** For each triple of arguments, the nearest double and what is left, in that double's ulps. */
export type Reference = (triples: Float64Array) => Float64Array;

/** The specification's bounds, from "Relative Error as ULPs". Half an ulp is correct rounding. */
export const BOUNDS: Record<string, number> = {
  ...{ acos: 4, acospi: 5, asin: 4, asinpi: 5, atan: 5, atanpi: 5, atan2: 6, atan2pi: 6 },
  ...{ cos: 4, cospi: 4, sin: 4, sinpi: 4, tan: 5, tanpi: 6 },
  ...{ acosh: 4, asinh: 4, atanh: 5, cosh: 4, sinh: 4, tanh: 5 },
  ...{ exp: 3, exp2: 3, exp10: 3, expm1: 3, log: 3, log2: 3, log10: 3, log1p: 2 },
  ...{ cbrt: 2, hypot: 4, pow: 16, rsqrt: 2, erf: 16, erfc: 16, tgamma: 16 },
  ...{ fma: 0.5, fmod: 0, logb: 0, remainder: 0, round: 0 },
};

const PARAMETERS: Record<string, string | undefined> = {
  ...Object.fromEntries(
    'atan2 atan2pi fmod hypot pow remainder'.split(' ').map((name) => [name, 'x[0], x[1]']),
  ),
  fma: 'x[0], x[1], x[2]',
};

const EDGES = [
  0,
  0.5,
  1,
  1.5,
  2,
  3,
  Infinity,
  NaN,
  2 ** -1074,
  2 ** -149,
  2 ** 53,
  3.4028234663852886e38,
  Number.MAX_VALUE,
];

/** Every pair of edge cases, then random values: any bit pattern, moderate ones, and ones near where results cancel. */
export function sampleArguments(type: FloatType, count: number, seed: number): Float64Array {
  const dice = new Dice(seed);
  const round = type === 'float' ? Math.fround : Number;
  const unit = (): number => dice.below(2 ** 26) / 2 ** 26 + dice.below(2 ** 27) / 2 ** 53;
  const [least, range] = type === 'float' ? [-149, 277] : [-1074, 2098];
  const value = (): number =>
    dice.pick([1, -1]) *
    dice.rule(
      () => (1 + unit()) * 2 ** (least + dice.below(range)),
      () => unit() * 2 ** dice.below(11),
      unit,
      () => dice.below(64) / 4 + (unit() - 0.5) * 2 ** -dice.below(60),
      () => (dice.below(2 ** dice.below(31)) * Math.PI) / 2,
    );
  const edges = EDGES.flatMap((edge) => [edge, -edge]);
  const triples = edges.flatMap((x) => edges.flatMap((y) => [x, y, dice.pick(edges)]));
  for (let i = 0; i < count; i++) {
    const [x, y] = [round(value()), round(value())];
    triples.push(x, y, dice.pick([value(), -x * y, x * y * 2 ** (dice.below(120) - 60)]));
  }
  return Float64Array.from(triples, (value) => round(value));
}

function ulpOf(value: number, type: FloatType): number {
  const [fraction, least] = type === 'float' ? [23, -126] : [52, -1022];
  const exponent = Number((new BigUint64Array(Float64Array.of(value).buffer)[0] >> 52n) & 2047n) - 1023;
  return 2 ** (Math.max(exponent, least) - fraction);
}

function errorOf(value: number, nearest: number, rest: number, type: FloatType): number {
  const rounded = type === 'float' ? Math.fround(nearest) : nearest;
  if (!Number.isFinite(rounded) || !Number.isFinite(value)) return Object.is(value, rounded) ? 0 : Infinity;
  return Math.abs((value - nearest) / ulpOf(nearest, type) - (type === 'double' ? rest : 0));
}

export interface Worst {
  ulps: number;
  at: number[];
}

export function worstError(
  name: string,
  type: FloatType,
  triples: Float64Array,
  reference: Reference,
): Worst {
  const count = triples.length / 3;
  const parameters = PARAMETERS[name] ?? 'x[0]';
  const source = `kernel void test(global double *in, global double *out) {
    size_t i = get_global_id(0);
    ${type} x[3] = { in[3 * i], in[3 * i + 1], in[3 * i + 2] };
    out[i] = ${name}(${parameters});
  }`;
  const values = new Float64Array(count);
  runKernel(source, [triples, values], { global: count, local: 64 });
  const exact = reference(triples);
  let worst: Worst = { ulps: 0, at: [] };
  values.forEach((value, i) => {
    const nearest = exact[2 * i];
    // The references for the functions of πx do not track the signs of zeros.
    const wrongZero =
      value === 0 && nearest === 0 && !Object.is(value, nearest) && !/^(sin|tan)pi/.test(name);
    const ulps = wrongZero ? Infinity : errorOf(value, nearest, exact[2 * i + 1], type);
    if (ulps > worst.ulps)
      worst = { ulps, at: [...triples.subarray(3 * i, 3 * i + parameters.split(',').length)] };
  });
  return worst;
}
