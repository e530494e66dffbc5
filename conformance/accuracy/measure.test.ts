import { expect, test } from 'vitest';
import { BOUNDS, sampleArguments, worstError } from './measure.ts';

const REFERENCES = {
  ...Object.fromEntries(Object.keys(BOUNDS).flatMap((name) => (name in Math ? [[name, Math[name]]] : []))),
  fmod: (x, y) => x % y,
  hypot: (x, y) => Math.hypot(x, y),
  // C differs from JavaScript in these two.
  pow: (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y),
  round: (x) => (x < 0 ? -Math.round(-x) : Math.round(x)),
};

const referenceFrom = (exact) => (triples) =>
  Float64Array.from({ length: (triples.length / 3) * 2 }, (_, i) =>
    i % 2 ? 0 : exact(triples[1.5 * i], triples[1.5 * i + 1]),
  );

for (const type of ['float', 'double']) {
  const triples = sampleArguments(type, 5000, 7);

  test.each(Object.keys(REFERENCES))(`%s of a ${type} is within the specification's bound`, (name) => {
    const { ulps, at } = worstError(name, type, triples, referenceFrom(REFERENCES[name]));
    expect(ulps, `at ${at}`).toBeLessThanOrEqual(BOUNDS[name]);
  });

  test(`an error of 8 ulps of a ${type} would be seen`, () => {
    const off = (x) => Math.sin(x) * (1 + (type === 'float' ? 2 ** -20 : 2 ** -49));
    expect(worstError('sin', type, triples, referenceFrom(off)).ulps).toBeGreaterThan(BOUNDS.sin);
  });
}
