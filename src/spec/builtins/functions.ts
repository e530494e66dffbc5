// Every built-in function of OpenCL C, by name.

import { ARITHMETIC, conversionFamilies } from './arithmetic.ts';
import { EXECUTION } from './execution.ts';
import type { Family, Version } from './family.ts';
import { MEMORY } from './memory.ts';

type Index = Map<string, Family[]>;

function indexByName(families: readonly Family[]): Index {
  const index: Index = new Map();
  for (const family of families) {
    for (const name of family.names) index.set(name, [...(index.get(name) ?? []), family]);
  }
  return index;
}

let general: Index | undefined;
let conversions: Index | undefined;

const generalIndex = (): Index => (general ??= indexByName([...EXECUTION, ...ARITHMETIC, ...MEMORY]));
const conversionIndex = (): Index => (conversions ??= indexByName(conversionFamilies()));

/** Empty unless `name` is a built-in of that language version. */
export function familiesOf(name: string, version: Version = Infinity): Family[] {
  const index = /^(as|convert)_/.test(name) ? conversionIndex() : generalIndex();
  return index.get(name)?.filter(({ since = 100 }) => since <= version) ?? [];
}

export function builtinNames(): string[] {
  return [...generalIndex().keys(), ...conversionIndex().keys()];
}

/** The part of a name that its variants share: `convert` for `convert_int4_sat`, `vstore_half` for `vstorea_half4_rtz`. */
export function stemOf(name: string): string {
  return name
    .replace(/^(convert|as|native|half)_.*/, '$1')
    .replace(/^(vload|vstore)a?(_half)?.*/, '$1$2')
    .replace(/^((read|write)_image).*/, '$1');
}
