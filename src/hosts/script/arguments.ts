// Turns a script's values into the runtime's arguments, by the kinds of the API table.
//
// Only what C's compiler would have refused is refused here. Whether a value is valid is for the runtime to say.

import {
  WHOLE_LIST,
  type ArgumentValue,
  type Parameter,
  type ParameterOf,
} from '../../spec/api/parameters.ts';
import { baseType, isHandleType, STRUCTS, type ScalarType } from '../../spec/api/types.ts';
import { unreachable } from '../../spec/unreachable.ts';
import { describeValue, isKind, type ScriptValue } from './values.ts';

/** The script sees a TypeError. */
export class WrongArgument extends Error {}

export interface ArgumentContext {
  /** Copies bytes that the call consumes at once. */
  bytesAt(address: number, size: number): Uint8Array;
  callback(index: number, parameters: readonly Parameter[]): (...args: unknown[]) => void;
}

type Converter = (value: ScriptValue, context: ArgumentContext) => unknown;

const MEMORY = 'a typed array or an ArrayBuffer';

export function converterFor(parameter: Parameter): Converter {
  const { name } = parameter;
  switch (parameter.kind) {
    case 'handle':
    case 'number':
      return (value) => toScalar(value, parameter.type, name);
    case 'flag':
      return (value) => {
        if (typeof value === 'boolean' || typeof value === 'number') return Boolean(value);
        throw wrong(name, 'CL_TRUE or CL_FALSE', value);
      };
    case 'pointer':
      return (value) => toScalar(value, 'void*', name);
    case 'string':
      return (value) => (isNull(value) ? null : toText(value, name));
    case 'list': {
      const type = parameter.type === 'const void*' ? 'void*' : parameter.type;
      return (value) => toList(value, name, (item, what) => toScalar(item ?? null, type, what)) ?? [];
    }
    case 'sizes':
      return (value) => toSizes(value, parameter);
    case 'words':
      return (value) => toList(value, name, (item, what) => toScalar(item, parameter.type, what));
    case 'strings':
      return (value) => toList(value, name, toText);
    case 'sources':
      return (value) => (typeof value === 'string' ? [value] : (toList(value, name, toText) ?? []));
    case 'binaries':
      return (value, context) => toList(value, name, (item, what) => toBytes(item, what, context));
    case 'properties':
      return (value) => toProperties(value, parameter);
    case 'struct':
      return (value) => toStruct(value, parameter);
    case 'pattern':
      return (value, context) => (isNull(value) ? null : toBytes(value, name, context));
    case 'color':
      return (value, context) =>
        isKind(value, 'memory') ? toBytes(value, name, context) : toList(value, name, toNumber);
    case 'argument':
      return toKernelArgument;
    case 'callback':
      return (value, context) => {
        if (isKind(value, 'function')) return context.callback(value.index, parameter.parameters);
        if (isNull(value)) return null;
        throw wrong(name, 'a function', value);
      };
    case 'dimensions':
      return () => 1;
    case 'event-out':
    case 'number-out':
      return () => true;
    case 'list-out':
      return () => WHOLE_LIST;
    case 'info-out':
      return () => Infinity;
    default:
      return unreachable(parameter);
  }
}

export function toText(value: ScriptValue, name: string): string {
  if (typeof value === 'string') return value;
  throw wrong(name, 'a string', value);
}

function isNull(value: ScriptValue): value is null | undefined | 0 {
  return value === null || value === undefined || value === 0;
}

function wrong(name: string, expected: string, value: ScriptValue): WrongArgument {
  return new WrongArgument(`${name} must be ${expected}, not ${describeValue(value)}`);
}

function toScalar(value: ScriptValue, type: ScalarType, name: string): number {
  if (typeof value === 'object' && value !== null) {
    if (value.kind === 'handle' && isHandleType(type)) return value.handle;
    if (value.kind === 'memory' && type === 'void*') return value.address;
  }
  if (type === 'void*' || isHandleType(type)) {
    if (value === null || value === 0) return 0;
    throw wrong(name, type === 'void*' ? MEMORY : `a ${type}`, value);
  }
  const number =
    typeof value === 'bigint' || typeof value === 'boolean' || value === null ? Number(value) : value;
  if (typeof number !== 'number' || !Number.isSafeInteger(number)) throw wrong(name, 'a whole number', value);
  if (number >= 0 && number < 2 ** 31) return number;
  const base = baseType(type);
  // JavaScript's bit operators give a negative number where bit 31 is set.
  if (base === 'cl_uint' && (number | 0) === number) return number >>> 0;
  const fits =
    base === 'cl_int' ? (number | 0) === number : number >= 0 && (base === 'cl_ulong' || number < 2 ** 32);
  if (fits) return number;
  throw new WrongArgument(`${name} is ${number}, which a ${type} cannot hold`);
}

function toNumber(value: ScriptValue, name: string): number {
  if (typeof value === 'number') return value;
  throw wrong(name, 'a number', value);
}

function toList<Item>(
  value: ScriptValue,
  name: string,
  convert: (item: ScriptValue, name: string) => Item,
): Item[] | null {
  if (isNull(value)) return null;
  if (!isKind(value, 'list')) throw wrong(name, 'a list in [brackets]', value);
  const itemName = `each item of ${name}`;
  return value.items.map((item) => convert(item, itemName));
}

function toSizes(value: ScriptValue, { name, length }: ParameterOf<'sizes'>): number[] | null {
  const sizes = toList(value, name, (item, what) => toScalar(item, 'size_t', what));
  if (sizes && length === 3 && sizes.length !== 3) {
    throw new WrongArgument(`${name} must have 3 numbers, not ${sizes.length}`);
  }
  return sizes;
}

function toBytes(value: ScriptValue, name: string, context: ArgumentContext): Uint8Array {
  if (!isKind(value, 'memory')) throw wrong(name, MEMORY, value);
  return context.bytesAt(value.address, value.size);
}

function toProperties(value: ScriptValue, { name, type }: ParameterOf<'properties'>): number[] | null {
  const words = toList(value, name, (item, what) =>
    isKind(item, 'handle') ? item.handle : toScalar(item, type, what),
  );
  if (!words || words.length % 2 === 0) return words;
  if (words.pop() !== 0) throw new WrongArgument(`${name} must hold pairs of a name and a value`);
  return words;
}

function toStruct(value: ScriptValue, { name, type }: ParameterOf<'struct'>): Record<string, number> | null {
  if (isNull(value)) return null;
  const types: Record<string, ScalarType> = STRUCTS[type];
  const fields = Object.keys(types);
  if (!isKind(value, 'record')) throw wrong(name, `an object with ${fields.join(', ')}`, value);
  const unknown = [...value.fields.keys()].find((field) => !fields.includes(field));
  if (unknown) throw new WrongArgument(`${name} has no field '${unknown}': it has ${fields.join(', ')}`);
  return Object.fromEntries(
    fields.map((field) => [field, toScalar(value.fields.get(field) ?? 0, types[field], field)]),
  );
}

function toKernelArgument(value: ScriptValue, context: ArgumentContext): ArgumentValue {
  if (value === null) return { kind: 'handle', handle: 0 };
  if (isKind(value, 'handle')) return value;
  if (isKind(value, 'memory')) {
    return { kind: 'bytes', size: value.size, bytes: context.bytesAt(value.address, value.size) };
  }
  const values = (isKind(value, 'list') ? value.items : [value]).map((item) => {
    if (typeof item === 'number' || typeof item === 'bigint') return item;
    if (typeof item === 'boolean') return Number(item);
    throw wrong('arg_value', 'an OpenCL object, a number, a list of numbers or a typed array', item);
  });
  return { kind: 'numbers', values };
}
