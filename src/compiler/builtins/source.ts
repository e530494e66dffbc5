// Writes one overload of a built-in as an OpenCL C function.

import { bitsOf, instantiate } from '../../spec/builtins/family.ts';
import { lanesOf, typeName } from '../types.ts';
import { implementationOf } from './library/index.ts';
import { eachLane, lane } from './library/notation.ts';
import type { Builtin } from './resolve.ts';

export function builtinSource(builtin: Builtin): string {
  const { overload, parameters } = builtin;
  const { name, element, width, result } = overload;
  const { body, lanewise } = implementationOf(name)!;
  const text = lanewise && width > 1 ? lifted(builtin) : typeof body === 'string' ? body : body(overload);
  const space = parameters.find((type) => type.kind === 'pointer')?.space ?? 'generic';
  const statements = instantiate(text.includes(';') ? text : `return ${text};`, element, width)
    .replace(/\bBITS\b/g, String(bitsOf(element)))
    .replace(/\bSPACE\b/g, space === 'generic' ? '' : space);
  const declarations = parameters.map((type, i) => `${typeName(type)} ${overload.parameters[i].name}`);
  return `${result} __body(${declarations.join(', ')}) { ${statements} }`;
}

/** Calls the scalar overload once for each lane. */
function lifted({ overload: { name, result, width, parameters: declared }, parameters }: Builtin): string {
  const output = declared.find(({ type }) => type.endsWith('*'));
  const scalarName = name.replace(/^(convert_\D+)\d+/, '$1');
  // A vector's truth is -1.
  const sign = /^(is|signbit)/.test(name) ? '-' : '';
  const calls = eachLane(width, (i) => {
    const args = declared.map((parameter, p) => {
      if (parameter === output) return `out + ${i}`;
      return lane(parameter.name, lanesOf(parameters[p]), i);
    });
    return `${sign}${scalarName}(${args.join(', ')})`;
  });
  if (!output) return `(${result})(${calls})`;
  return `${output.type.replace(/\d+ \*/, '')} out[${width}];
      ${result} result = (${result})(${calls});
      *${output.name} = vload${width}(0, out);
      return result;`;
}
