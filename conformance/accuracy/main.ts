// Prints the worst error of each math function against the C library's long double. Arguments name functions.

import { buildTool, outputOf } from '../native-tool.ts';
import { BOUNDS, sampleArguments, worstError } from './measure.ts';

const SAMPLES = 200_000;
const reference = buildTool(new URL('reference.c', import.meta.url), '-lm');
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BOUNDS);
const samples = {
  float: sampleArguments('float', SAMPLES, 1),
  double: sampleArguments('double', SAMPLES, 2),
};

console.log('function  bound  float  double');
for (const name of names) {
  const errors = (['float', 'double'] as const).map((type) =>
    worstError(name, type, samples[type], (triples) => {
      const bytes = outputOf(
        [reference, name === 'fma' ? `fma_${type}` : name],
        new Uint8Array(triples.buffer),
      );
      return new Float64Array(bytes.buffer);
    }),
  );
  const beyond = errors
    .filter(({ ulps }) => ulps > BOUNDS[name])
    .map(({ at }) => `  FAIL at ${at.join(', ')}`);
  if (beyond.length > 0) process.exitCode = 1;
  const figures = errors.map(({ ulps }) => ulps.toFixed(2).padStart(7));
  console.log(`${name.padEnd(10)}${String(BOUNDS[name]).padStart(5)}${figures.join('')}${beyond.join('')}`);
}
