// Turns the C arguments of an API call into the runtime's, by the kinds of the API table.

import { contentOf, textOf } from '../../../scenario/content.ts';
import type {
  ArgumentValue,
  List,
  ListRequest,
  Parameter,
  ParameterOf,
} from '../../../spec/api/parameters.ts';
import { baseType, sizeOf, STRUCTS } from '../../../spec/api/types.ts';
import { unreachable } from '../../../spec/unreachable.ts';
import type { CallMemory } from './call-memory.ts';

/** Far more than any valid list of properties, so that one without its end is not read forever. */
const MAX_PROPERTIES = 256;

export interface Call {
  memory: CallMemory;
  /** The C arguments, as unsigned numbers. */
  raw: number[];
  /** The value of the last `dimensions`, or the count of the last `list`. */
  length: number;
  /** The program was written for a system on which its variable is twice as large. It gets the low half. */
  queriesIntoLong(): boolean;
  callback(pointer: number, userData: number): (...args: never[]) => void;
}

const text = (bytes: Uint8Array): string => textOf(contentOf(bytes));

/** `at` is where the parameter's C arguments start. */
export function readArgument(parameter: Parameter, at: number, call: Call): unknown {
  const { memory, raw } = call;
  const first = raw[at];
  const second = raw[at + 1];
  switch (parameter.kind) {
    case 'handle':
    case 'pointer':
      return first;
    case 'number':
      return baseType(parameter.type) === 'cl_int' ? first | 0 : first;
    case 'flag':
    case 'event-out':
    case 'number-out':
      return first !== 0;
    case 'dimensions':
      return (call.length = first);
    case 'list':
      call.length = first;
      return readList(memory, first, second);
    case 'string':
      return first ? text(memory.stringBytes(first)) : null;
    case 'sizes': {
      const { length } = parameter;
      const count = length === 'list' ? call.length : length === 3 ? 3 : Math.min(call.length, 3);
      return first ? memory.words(first, count) : null;
    }
    case 'strings':
      return first ? memory.words(first, call.length).map((each) => text(memory.stringBytes(each))) : null;
    case 'sources':
      return readSources(memory, first, second, raw[at + 2]);
    case 'binaries':
      return readBinaries(memory, call.length, first, second);
    case 'properties':
      return first ? readProperties(memory, first, parameter) : null;
    case 'struct': {
      if (!first) return null;
      const fields = Object.keys(STRUCTS[parameter.type]);
      return Object.fromEntries(memory.words(first, fields.length).map((value, i) => [fields[i], value]));
    }
    case 'pattern':
      return first ? memory.bytes(first, second) : null;
    case 'color':
      return first ? memory.bytes(first, 16) : null;
    case 'words':
      return second ? memory.words(second, Math.ceil(first / 4)) : null;
    case 'argument':
      return {
        kind: 'bytes',
        size: first,
        bytes: second ? memory.bytes(second, first) : null,
      } satisfies ArgumentValue;
    case 'callback':
      return first ? call.callback(first, second) : second ? 'data-without-function' : null;
    case 'list-out':
      return { capacity: second ? first : null, wantsCount: raw[at + 2] !== 0 } satisfies ListRequest;
    case 'info-out':
      return second ? (first === 4 && call.queriesIntoLong() ? 8 : first) : null;
    default:
      return unreachable(parameter);
  }
}

function readList(memory: CallMemory, count: number, address: number): List {
  if (address === 0) return count === 0 ? [] : 'count-without-pointer';
  return count === 0 ? 'pointer-without-count' : memory.words(address, count);
}

function readSources(memory: CallMemory, count: number, strings: number, lengths: number): string[] {
  const addresses = strings ? memory.words(strings, count) : [0];
  if (addresses.includes(0)) return [];
  const sizes = lengths ? memory.words(lengths, count) : [];
  return addresses.map((address, i) => {
    const source = text(sizes[i] ? memory.bytes(address, sizes[i]) : memory.stringBytes(address));
    // Lengths often count the terminator, or the whole of a buffer that the file did not fill.
    return source.split('\0', 1)[0];
  });
}

function readBinaries(
  memory: CallMemory,
  count: number,
  lengths: number,
  binaries: number,
): Uint8Array[] | null {
  if (!lengths || !binaries) return null;
  const sizes = memory.words(lengths, count);
  return memory.words(binaries, count).map((address, i) => memory.bytes(address, address ? sizes[i] : 0));
}

function readProperties(memory: CallMemory, address: number, { type }: ParameterOf<'properties'>): number[] {
  const values: number[] = [];
  const next = (): number => memory.number(address + values.length * sizeOf(type), type);
  for (let name = next(); name !== 0 && values.length < MAX_PROPERTIES; name = next()) {
    values.push(name);
    values.push(next());
  }
  return values;
}
