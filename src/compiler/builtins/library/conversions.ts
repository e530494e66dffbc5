// convert_T, with saturation and rounding modes.

import { bitsOf, FLOATS } from '../../../spec/builtins/family.ts';
import { limitsOf } from './integer.ts';
import type { Bodies } from './notation.ts';

export const ROUND_TO_INTEGER: Record<string, string> = {
  rte: 'rint',
  rtz: 'trunc',
  rtp: 'ceil',
  rtn: 'floor',
};

export function roundingOf(name: string): string | undefined {
  return /rt[eznp]$/.exec(name)?.[0];
}

/** The back end's casts saturate at 32 and 64 bits, and give 0 for a NaN. */
function floatToInteger(to: string, mode = 'rtz'): string {
  const rounded = `${ROUND_TO_INTEGER[mode]}(x)`;
  return bitsOf(to) < 32 ? `convert_${to}_sat((int)${rounded})` : rounded;
}

function saturate(from: string, to: string): string {
  const magnitude = (type: string): number => bitsOf(type) - (type.startsWith('u') ? 0 : 1);
  const [least, greatest] = limitsOf(to);
  const narrows = magnitude(to) < magnitude(from);
  const value = narrows ? `min(x, (gentype)${greatest})` : 'x';
  const canBeLess = !from.startsWith('u') && (narrows || to.startsWith('u'));
  return canBeLess ? `max(${value}, (gentype)${least})` : value;
}

/** Rounds to nearest, then steps back if that went the wrong way. */
function toFloat(from: string, to: string, mode = 'rte'): string {
  if (mode === 'rte') return 'x';
  const exact = from.endsWith('long') ? '(gentype)r' : '(double)r';
  // Cast back, 2^63 and 2^64 saturate and would pass for exact.
  const saturated = { long: ' || r >= 0x1p63', ulong: ' || r >= 0x1p64' }[from] ?? '';
  const [above, below] = [`(${exact} > x${saturated})`, `${exact} < x`];
  const [wrong, toward] = { rtp: [below, 'INFINITY'], rtn: [above, '-INFINITY'] }[mode] ?? [
    `(x < 0 ? ${below} : ${above})`,
    '0',
  ];
  return `${to} r = x; return ${wrong} ? nextafter(r, (${to})${toward}) : r;`;
}

export const CONVERSIONS: Bodies = {
  convert: ({ name, element: from, result: to }) => {
    if (FLOATS.includes(to)) return toFloat(from, to, roundingOf(name));
    if (FLOATS.includes(from)) return floatToInteger(to, roundingOf(name));
    return name.includes('_sat') ? saturate(from, to) : 'x';
  },
};
