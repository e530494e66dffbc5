// Comparisons, classification, and choosing among lanes.

import { type Bodies, type Body, eachLane, lane } from './notation.ts';

export const RELATIONAL: Bodies = {
  isequal: 'x == y',
  isnotequal: 'x != y',
  isgreater: 'x > y',
  isgreaterequal: 'x >= y',
  isless: 'x < y',
  islessequal: 'x <= y',
  islessgreater: '(x < y) | (x > y)',
  isordered: '(x == x) & (y == y)',
  isunordered: '(x != x) | (y != y)',
  isfinite: 'fabs(x) < INFINITY',
  isinf: 'fabs(x) == INFINITY',
  isnan: 'x != x',
  isnormal: ({ element }) => `isfinite(x) & (fabs(x) >= ${element === 'float' ? 'FLT' : 'DBL'}_MIN)`,
  signbit: 'as_igentype(x) < 0',
  bitselect: 'as_gentype((igentype)(as_igentype(a) & ~as_igentype(c) | as_igentype(b) & as_igentype(c)))',
};

function topBits(operator: string): Body {
  return ({ width }) => `(${eachLane(width, (i) => lane('x', width, i), operator)}) < 0`;
}

const shuffle: Body = ({ width, parameters }) => {
  const sources = parameters.slice(0, -1);
  const lanes = Number(sources[0].type.replace(/\D+/, ''));
  const count = lanes * sources.length;
  return `sgentype lanes[${count}] = { ${sources.map(({ name }) => eachLane(lanes, (i) => lane(name, lanes, i)))} };
    return (gentype)(${eachLane(width, (i) => `lanes[${lane('mask', width, i)} & ${count - 1}]`)});`;
};

export const SELECTIONS: Bodies = {
  any: topBits(' | '),
  all: topBits(' & '),
  // The operator already tests a scalar against zero and a vector's lanes by their top bits.
  select: 'c ? b : a',
  shuffle,
  shuffle2: shuffle,
};
