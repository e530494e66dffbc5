// What each logical parameter stands for in C.

import { unreachable } from '../unreachable.ts';
import type { ApiFunction, Parameter } from './parameters.ts';

export interface CParameter {
  type: string;
  name: string;
}

export interface CSignature {
  returns: string;
  parameters: CParameter[];
}

const c = (type: string, name: string): CParameter => ({ type, name });

export function expandToC(parameter: Parameter): CParameter[] {
  const { name } = parameter;
  switch (parameter.kind) {
    case 'handle':
    case 'number':
      return [c(parameter.type, name)];
    case 'flag':
      return [c('cl_bool', name)];
    case 'pointer':
      return [c(parameter.cType ?? (parameter.isConst ? 'const void*' : 'void*'), name)];
    case 'string':
      return [c('const char*', name)];
    case 'list':
      return [
        c('cl_uint', `num_${name}`),
        c(parameter.type.endsWith('*') ? `${parameter.type}*` : `const ${parameter.type}*`, name),
      ];
    case 'dimensions':
      return [c('cl_uint', name)];
    case 'sizes':
      return [c('const size_t*', name)];
    case 'strings':
      return [c('const char**', name)];
    case 'sources':
      return [c('cl_uint', 'count'), c('const char**', name), c('const size_t*', 'lengths')];
    case 'binaries':
      return [c('const size_t*', 'lengths'), c('const unsigned char**', name), c('cl_int*', 'binary_status')];
    case 'properties':
      return [c(`const ${parameter.type}*`, name)];
    case 'struct':
      return [c(parameter.type === 'cl_buffer_region' ? 'const void*' : `const ${parameter.type}*`, name)];
    case 'pattern':
      return [c('const void*', name), c('size_t', `${name}_size`)];
    case 'color':
      return [c('const void*', name)];
    case 'words':
    case 'argument':
      return [c('size_t', `${name}_size`), c('const void*', name)];
    case 'callback': {
      const types = [...parameter.parameters.flatMap(expandToC).map(({ type }) => type), 'void*'];
      return [c(`void (*)(${types.join(', ')})`, name), c('void*', 'user_data')];
    }
    case 'event-out':
      return [c('cl_event*', name)];
    case 'number-out':
      return [c(`${parameter.type}*`, name)];
    case 'list-out':
      return [c('cl_uint', 'num_entries'), c(`${parameter.type}*`, name), c('cl_uint*', `num_${name}`)];
    case 'info-out':
      return [c('size_t', `${name}_size`), c('void*', name), c('size_t*', `${name}_size_ret`)];
    default:
      return unreachable(parameter);
  }
}

export function cSignature({ parameters, result }: ApiFunction): CSignature {
  const expanded = parameters.flatMap(expandToC);
  const withCode = [...expanded, c('cl_int*', 'errcode_ret')];
  switch (result.kind) {
    case 'handle':
      return { returns: result.type, parameters: withCode };
    case 'mapping':
      return { returns: 'void*', parameters: withCode };
    case 'pointer':
      return { returns: 'void*', parameters: expanded };
    case 'void':
      return { returns: 'void', parameters: expanded };
    default:
      return { returns: 'cl_int', parameters: expanded };
  }
}

/** The function's C prototype, without a semicolon. */
export function cPrototype(name: string, definition: ApiFunction): string {
  const { returns, parameters } = cSignature(definition);
  const declared = parameters.map(({ type, name }) =>
    type.includes('(*)') ? type.replace('(*)', `(*${name})`) : `${type} ${name}`,
  );
  return `${returns} ${name}(${declared.join(', ') || 'void'})`;
}
