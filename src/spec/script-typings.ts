// The declarations that the editor gives a host script, made from the API table.

import { API_DOCS } from './api/docs.ts';
import { API, API_NAMES, type ApiName } from './api/index.ts';
import type { ApiFunction, Parameter } from './api/parameters.ts';
import { QUERIES, type QueryGroup, type QueryType } from './api/queries.ts';
import { scriptSignature } from './api/script-signature.ts';
import { HANDLE_TYPES, isHandleType, STRUCTS } from './api/types.ts';
import { CL, type ConstantName } from './constants.ts';
import { unreachable } from './unreachable.ts';

const ENVIRONMENT = `
/** Host memory. A view stands for the address of its first element. */
type HostMemory = ArrayBufferView | ArrayBuffer;
/** Mapped memory. Put a typed array over it: \`new Int32Array(mapped)\`. */
interface Mapping extends ArrayBuffer { /** The event of the map command. */ readonly event: cl_event }
interface ImageMapping extends Mapping { readonly image_row_pitch: number; readonly image_slice_pitch: number }
/** Numbers take the parameter's type, and a list fills a vector. For a \`local\` pointer, pass its size in bytes. A typed array gives the exact bytes. */
type KernelArgument = cl_mem | cl_sampler | cl_command_queue | number | bigint | boolean | readonly (number | bigint)[] | HostMemory | null;
/** What a failed OpenCL call throws. Its name is the error's, such as 'CL_INVALID_VALUE'. */
declare class ClError extends Error { private constructor(); readonly code: number }

/** The simulated platform. */
declare var platform: cl_platform_id;
/** The platform's first device. */
declare var device: cl_device_id;
/** All of the platform's devices. */
declare var devices: cl_device_id[];
/** A context over all of the platform's devices. */
declare var context: cl_context;
/** Makes a kernel object from the scenario's .cl files, built together as OpenCL C 2.0. \`options\` are build options, such as '-g -D N=4'. */
declare function kernel(name: string, options?: string): cl_kernel;

/** Lets simulated time pass. It flushes nothing and orders nothing. */
declare function sleep(milliseconds: number): void;
declare var performance: { /** Simulated milliseconds since the program started. */ now(): number };
/** The program's arguments, without its own name. */
declare var args: string[];
/** Ends the program at once. */
declare function exit(code?: number): never;
/** The bytes of one of the scenario's files. */
declare function readFile(path: string): Uint8Array<ArrayBuffer>;
/** The text of one of the scenario's files, with \\n for every line end. */
declare function readTextFile(path: string): string;
/** All of the program's standard input. */
declare function readStdin(): string;
/** The 32-bit address of host memory, for storing an SVM pointer where a kernel will find it. */
declare function addressOf(memory: HostMemory): number;
declare var console: Record<'log' | 'info' | 'debug' | 'warn' | 'error', (...values: unknown[]) => void> & {
  assert(holds: unknown, ...values: unknown[]): void;
};`;

/** A .d.ts for the global scope. A script is a module with the ES2023 library and no DOM. */
export function scriptTypings(): string {
  return [
    ...HANDLE_TYPES.map(
      (type) => `declare class ${type} { private constructor(); private readonly ${type} }`,
    ),
    ...Object.entries(STRUCTS).map(([name, fields]) => {
      const members = Object.entries(fields).map(([field, type]) => `${field}?: ${scalar(type)}`);
      return `interface ${name} { ${members.join('; ')} }`;
    }),
    ...Object.entries(QUERIES).map(([group, queries]) => {
      // By value, since some queries have two names.
      const types = new Map(Object.entries(queries).map(([name, type]) => [CL[name as ConstantName], type]));
      const members = [...types].map(([value, type]) => `${value}: ${answer(type)}`);
      return `interface ${group}_answers { ${members.join('; ')} }`;
    }),
    ...Object.entries(CL).map(([name, value]) => `declare const ${name}: ${value};`),
    ...API_NAMES.map(declaration),
    ENVIRONMENT,
  ].join('\n');
}

function declaration(name: ApiName): string {
  const definition: ApiFunction = API[name];
  const { parameters, required } = scriptSignature(definition);
  const group = queryGroupOf(definition);
  const list = parameters.map((parameter, index) => {
    const type = group && parameter.name === 'param_name' ? 'Name' : parameterType(parameter);
    return index < required ? `${parameter.name}: ${type}` : `${parameter.name}?: ${type}`;
  });
  const { summary } = API_DOCS[name];
  const notes = [summary];
  if (definition.refused) notes.push(`@deprecated Syncpoint does not support ${definition.refused}.`);
  const generic = group ? `<Name extends keyof ${group}_answers>` : '';
  const result = group ? `${group}_answers[Name]` : resultType(definition);
  return `/** ${notes.filter(Boolean).join('\n\n')} */\ndeclare function ${name}${generic}(${list.join(', ')}): ${result};`;
}

function queryGroupOf({ parameters, result }: ApiFunction): QueryGroup | undefined {
  const named = parameters.find(({ name }) => name === 'param_name');
  if (result.kind !== 'info' || named?.kind !== 'number' || !(named.type in QUERIES)) return undefined;
  return named.type as QueryGroup;
}

function scalar(type: string): string {
  return isHandleType(type) || type in STRUCTS ? type : 'number';
}

function answer(type: QueryType): string {
  if (type === 'string') return type;
  if (type === 'binaries') return 'Uint8Array[]';
  if (type === 'cl_name_version[]') return '{ name: string; version: number }[]';
  return type.endsWith('[]') ? `${scalar(type.slice(0, -2))}[]` : scalar(type);
}

function parameterType(parameter: Parameter): string {
  const listOf = (item: string): string => `readonly ${item}[] | null`;
  switch (parameter.kind) {
    case 'handle':
    case 'number':
    case 'struct':
      return scalar(parameter.type);
    case 'flag':
      return 'number | boolean';
    case 'pointer':
      return 'HostMemory | null';
    case 'pattern':
      return 'HostMemory';
    case 'string':
      return 'string | null';
    case 'list':
    case 'words':
      return listOf(parameter.type.endsWith('*') ? 'HostMemory' : scalar(parameter.type));
    case 'sizes':
      return listOf('number');
    case 'strings':
      return listOf('string');
    case 'sources':
      return 'string | readonly string[]';
    case 'binaries':
      return listOf('HostMemory');
    case 'properties':
      return listOf('(number | cl_platform_id)');
    case 'color':
      return 'readonly number[] | HostMemory';
    case 'argument':
      return 'KernelArgument';
    case 'callback': {
      const inner = parameter.parameters.map(
        (each) => `${each.name}: ${parameterType(each).replace(' | null', '')}`,
      );
      return `((${inner.join(', ')}) => void) | null`;
    }
    case 'dimensions':
    case 'event-out':
    case 'number-out':
    case 'list-out':
    case 'info-out':
      return 'never';
    default:
      return unreachable(parameter);
  }
}

function resultType({ parameters, result }: ApiFunction): string {
  const outs = parameters.filter(({ kind }) => kind === 'number-out');
  switch (result.kind) {
    case 'status':
    case 'void':
      return 'void';
    case 'event':
      return 'cl_event';
    case 'handle':
      return result.type;
    case 'list':
      return `${result.type}[]`;
    case 'numbers':
      return outs.length === 1 ? 'number' : `{ ${outs.map(({ name }) => `${name}: number`).join('; ')} }`;
    case 'pointer':
      return 'ArrayBuffer';
    case 'mapping':
      return outs.length > 0 ? 'ImageMapping' : 'Mapping';
    case 'info':
      return 'unknown';
    default:
      return unreachable(result);
  }
}
