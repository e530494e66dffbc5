// Turns the C arguments of an API call into the runtime's, by the kinds of the API table.

import { contentOf, textOf } from '../../../scenario/content.ts';
import type {
  ArgumentValue,
  EventRequest,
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
  /** The value of the last `dimensions`, or the count of the last `list`. */
  length: number;
  /** Where the last `list` lies. */
  listAddress: number;
  /** The program was written for a system on which its variable is twice as large. It gets the low half. */
  queriesIntoLong(): boolean;
  callback(pointer: number, userData: number): (...args: never[]) => void;
}

const text = (bytes: Uint8Array): string => textOf(contentOf(bytes));

/** `first`, `second` and `third` are the parameter's C arguments, as far as it has so many. */
export type Reader = (call: Call, first: number, second: number, third: number) => unknown;

/** Chosen once for each parameter, since choosing costs more than most reading. Undefined takes the argument as it is. */
export function readerOf(parameter: Parameter): Reader | undefined {
  switch (parameter.kind) {
    case 'handle':
    case 'pointer':
      return undefined;
    case 'number':
      return baseType(parameter.type) === 'cl_int' ? (_, value) => value | 0 : undefined;
    case 'flag':
    case 'number-out':
      return (_, value) => value !== 0;
    case 'event-out':
      return ({ listAddress, length }, address): EventRequest =>
        listAddress && address >= listAddress && address < listAddress + 4 * length
          ? 'in-wait-list'
          : address !== 0;
    case 'dimensions':
      return (call, count) => (call.length = count);
    case 'list':
      return (call, count, address) =>
        readList(call.memory, (call.length = count), (call.listAddress = address));
    case 'string':
      return ({ memory }, address) => (address ? text(memory.stringBytes(address)) : null);
    case 'sizes': {
      const kind = parameter.length;
      return ({ memory, length }, address) => {
        const count = kind === 'list' ? length : kind === 3 ? 3 : Math.min(length, 3);
        return address ? memory.words(address, count) : null;
      };
    }
    case 'strings':
      return ({ memory, length }, address) =>
        address ? memory.words(address, length).map((each) => text(memory.stringBytes(each))) : null;
    case 'sources':
      return ({ memory }, count, strings, lengths) => readSources(memory, count, strings, lengths);
    case 'binaries':
      return ({ memory, length }, lengths, binaries) => readBinaries(memory, length, lengths, binaries);
    case 'properties':
      return ({ memory }, address) => (address ? readProperties(memory, address, parameter) : null);
    case 'struct': {
      const fields = Object.keys(STRUCTS[parameter.type]);
      return ({ memory }, address) =>
        address
          ? Object.fromEntries(memory.words(address, fields.length).map((value, i) => [fields[i], value]))
          : null;
    }
    case 'pattern':
      return ({ memory }, address, size) => (address ? memory.bytes(address, size) : null);
    case 'color':
      return ({ memory }, address) => (address ? memory.bytes(address, 16) : null);
    case 'words':
      return ({ memory }, size, address) => (address ? memory.words(address, Math.ceil(size / 4)) : null);
    case 'argument':
      return ({ memory }, size, address): ArgumentValue => ({
        kind: 'bytes',
        size,
        bytes: address ? memory.bytes(address, size) : null,
      });
    case 'callback':
      return (call, pointer, userData) =>
        pointer ? call.callback(pointer, userData) : userData ? 'data-without-function' : null;
    case 'list-out':
      return (_, capacity, address, count): ListRequest => ({
        capacity: address ? capacity : null,
        wantsCount: count !== 0,
      });
    case 'info-out':
      return (call, size, address) => (address ? (size === 4 && call.queriesIntoLong() ? 8 : size) : null);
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
