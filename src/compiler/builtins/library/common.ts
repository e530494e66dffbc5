// The common and geometric functions.

import { FLOATS } from '../../../spec/builtins/family.ts';
import { type Bodies, type Body, eachLane, lane } from './notation.ts';

export const COMMON: Bodies = {
  max: 'x < y ? y : x',
  min: 'y < x ? y : x',
  clamp: ({ element }) =>
    FLOATS.includes(element) ? 'fmin(fmax(x, minval), maxval)' : 'min(max(x, minval), maxval)',
  degrees: 'x * (180 / M_PI)',
  radians: 'x * (M_PI / 180)',
  sign: 'x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0',
  mix: 'x + (y - x) * a',
  step: 'x < edge ? 0 : 1',
  smoothstep: `gentype t = clamp((x - edge0) / (edge1 - edge0), (gentype)0, (gentype)1);
    return t * t * (3 - 2 * t);`,
};

/** Squares of floats cannot overflow a double. A double is scaled by a power of two first. */
function scaled(use: (width: number) => string): Body {
  return ({ element, width }) => {
    const wide = width === 1 ? 'double' : `double${width}`;
    const scale =
      element === 'float'
        ? '1'
        : `0; ${eachLane(width, (i) => `scale = fmax(scale, fabs(${lane('p', width, i)}));`, ' ')}
           scale = scale > 0x1p500 ? 0x1p-600 : scale < 0x1p-400 ? 0x1p600 : 1`;
    return `double scale = ${scale};
      ${wide} q = convert_${wide}(p) * scale;
      double norm = sqrt(dot(q, q));
      ${use(width)}`;
  };
}

export const GEOMETRIC: Bodies = {
  cross: ({ width }) => `(gentype)(p0.yzx * p1.zxy - p0.zxy * p1.yzx${width === 4 ? ', 0' : ''})`,
  dot: ({ width }) => eachLane(width, (i) => `${lane('p0', width, i)} * ${lane('p1', width, i)}`, ' + '),
  length: scaled(() => 'return norm / scale;'),
  distance: 'length(p0 - p1)',
  normalize: scaled(
    (width) => `if (norm == 0) return p;
      if (norm == INFINITY) {
        ${eachLane(width, (i) => 'Q = isinf(Q) ? sign(Q) : 0 * Q;'.replaceAll('Q', lane('q', width, i)), ' ')}
        norm = sqrt(dot(q, q));
      }
      return convert_gentype(q / norm);`,
  ),
  fast_length: 'sqrt(dot(p, p))',
  fast_distance: 'fast_length(p0 - p1)',
  fast_normalize: 'float norm = fast_length(p); return norm == 0 ? p : p / norm;',
};
