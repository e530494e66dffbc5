// The API as a script sees it: C's parameters in C's order, without the counts and the pointers that receive results.

import type { ApiFunction, Parameter } from './parameters.ts';

const DROPPED: readonly Parameter['kind'][] = [
  'dimensions',
  'event-out',
  'number-out',
  'list-out',
  'info-out',
];
const NULLABLE: readonly Parameter['kind'][] = [
  'list',
  'string',
  'strings',
  'properties',
  'callback',
  'words',
];
const OPTIONAL_NAMES = ['host_ptr', 'local_work_size', 'properties', 'alignment', 'sizes'];

export function isScriptParameter(parameter: Parameter): boolean {
  return !DROPPED.includes(parameter.kind);
}

/** The parameters that a script passes, and how many of them it must. The rest default to null, or to 0. */
export function scriptSignature({ parameters: all }: ApiFunction): {
  parameters: Parameter[];
  required: number;
} {
  const parameters = all.filter(isScriptParameter);
  const isOptional = ({ kind, name }: Parameter): boolean =>
    (NULLABLE.includes(kind) && !['event_list', 'kernel_name'].includes(name)) ||
    OPTIONAL_NAMES.includes(name);
  return { parameters, required: parameters.findLastIndex((parameter) => !isOptional(parameter)) + 1 };
}
