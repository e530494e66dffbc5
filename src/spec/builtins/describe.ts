// The built-ins as the editor offers them, for completion and hovers.

import { ENUMERATORS } from './constants.ts';
import { CONSTANT_DOCS, FUNCTION_DOCS } from './docs.ts';
import { type Family, instantiate, type Version } from './family.ts';
import { builtinNames, familiesOf, stemOf } from './functions.ts';
import { predefinedMacros } from './macros.ts';

export interface Description {
  name: string;
  kind: 'function' | 'constant';
  /** Lines of OpenCL C: one for each signature, or the definition. */
  declarations: string[];
  /** Markdown. */
  documentation: string;
}

const LATEST: Version = 300;

const functionDocs = new Map(
  Object.entries(FUNCTION_DOCS).flatMap(([names, text]) => names.split(' ').map((name) => [name, text])),
);

/** Every function, macro and enumerator that some language version predefines. */
export function predefinedNames(): string[] {
  return [...builtinNames(), ...predefinedMacros(LATEST).keys(), ...Object.keys(ENUMERATORS)];
}

export function describe(name: string): Description | undefined {
  const families = familiesOf(name);
  return families.length > 0 ? describeFunction(name, families) : describeConstant(name);
}

function describeFunction(name: string, families: Family[]): Description {
  const declarations = families.flatMap(({ signatures, types = ['int'], widths = [1] }) =>
    signatures.map((signature) => {
      const single = types.length === 1 && widths.length === 1;
      return (single ? instantiate(signature, types[0], widths[0]) : signature).replace('(', ` ${name}(`);
    }),
  );
  const generic = declarations.some((declaration) => declaration.includes('gentype'));
  const since = Math.min(...families.map(({ since = 100 }) => since));
  const paragraphs = [
    summary(name),
    generic && gentypes(families),
    since >= 200 && 'Needs `-cl-std=CL2.0` or later.',
  ];
  return {
    name,
    kind: 'function',
    declarations: [...new Set(declarations)],
    documentation: paragraphs.filter(Boolean).join('\n\n'),
  };
}

function summary(name: string): string | undefined {
  const own = functionDocs.get(
    stemOf(name)
      .replace(/^atom_/, 'atomic_')
      .replace('_explicit', ''),
  );
  if (own && /^atomic_(store|load|exchange|compare|fetch|flag)/.test(name)) {
    return `${own} Unless given, the order is seq_cst and the scope is the device.`;
  }
  const [, group, operation] = /^(work|sub)_(group_.+?)(_add|_min|_max)?$/.exec(name) ?? [];
  if (own || !group) return own;
  return `${functionDocs.get(operation)} The whole ${group}-group must reach this same call. It is not a fence.`;
}

function gentypes(families: Family[]): string {
  const types = [...new Set(families.flatMap(({ types = [] }) => types))];
  const widths = [...new Set(families.flatMap(({ widths = [1] }) => widths))].filter((width) => width > 1);
  const hasScalars = families.some(({ widths = [1] }) => widths.includes(1));
  const vectors = `${hasScalars ? ', alone or' : ','} in vectors of ${widths.join(', ')}`;
  return `\`gentype\`: ${types.join(', ')}${widths.length > 0 ? vectors : ''}.`;
}

function describeConstant(name: string): Description | undefined {
  const macro = predefinedMacros(LATEST).get(name);
  if (!macro && !Object.hasOwn(ENUMERATORS, name)) return undefined;
  const declaration = macro
    ? `#define ${name}${macro.parameters ? `(${macro.parameters.join(', ')})` : ''} ${macro.body}`
    : `enum { ${name} = ${ENUMERATORS[name as keyof typeof ENUMERATORS]} }`;
  return {
    name,
    kind: 'constant',
    // Its value is the one thing here that depends on the build options.
    declarations: [name === '__OPENCL_C_VERSION__' ? name : declaration],
    documentation: CONSTANT_DOCS.find(([pattern]) => pattern.test(name))?.[1] ?? '',
  };
}
