// Evaluates OpenCL C expressions of any numeric type, in order, in one work-item.

import { runKernel } from '../../../machine/testing/run-kernel.ts';
import { NUMBERS, vectorName, WIDTHS } from '../../../spec/builtins/family.ts';
import { eachLane, lane } from '../library/notation.ts';

const FORMATS = { float: '%.17g', double: '%.17g', ulong: '%lu' };

/** One overload for each type, which prints a line. */
const SHOW = NUMBERS.flatMap((element) =>
  WIDTHS.slice(0, 4).map((width) => {
    const format = eachLane(width, () => FORMATS[element] ?? '%ld', ' ');
    const lanes = eachLane(width, (i) => (element in FORMATS ? '' : '(long)') + lane('x', width, i));
    return `__attribute__((overloadable)) void show(${vectorName(element, width)} x) { printf("${format}\\n", ${lanes}); }`;
  }),
).join('\n');

const tidy = (text: string) =>
  /^-?\d+$/.test(text) ? text : String(Number(text.replace('inf', 'Infinity')));

/** Each value as JavaScript writes numbers, with a vector's lanes separated by spaces. */
export function evaluate(expressions: string[], { declarations = '', parameters = '', args = [] } = {}) {
  const calls = expressions.map((expression) => `show((${expression}));`).join('\n');
  const { printed, errors } = runKernel(
    `${SHOW}\nkernel void test(${parameters}) { ${declarations}\n${calls} }`,
    args,
  );
  if (errors.length > 0) throw new Error(errors.join(', '));
  return printed
    .trimEnd()
    .split('\n')
    .map((line) => line.replace(/\S+/g, tidy));
}
