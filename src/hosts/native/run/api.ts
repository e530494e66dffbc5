// The OpenCL functions as a C host imports them. Each reads its arguments, calls the runtime and writes the results.

import { ClError } from '../../../runtime/cl-error.ts';
import { expandToC } from '../../../spec/api/c-signature.ts';
import { API, type ApiName } from '../../../spec/api/index.ts';
import { encodeInfo, infoSize, type Info } from '../../../spec/api/info.ts';
import type { ApiFunction, Mapping, Parameter } from '../../../spec/api/parameters.ts';
import { readerOf, type Call, type Reader } from './arguments.ts';
import { CallMemory } from './call-memory.ts';
import type { Process } from './process.ts';
import type { Threads } from './threads.ts';
import type { Watcher } from './watcher.ts';

/** A parameter, and the positions of its C arguments. One with fewer than three repeats its last. */
interface Place {
  parameter: Parameter;
  at: number;
  second: number;
  last: number;
  read: Reader | undefined;
}

interface Layout {
  name: ApiName;
  places: Place[];
  outputs: Place[];
  result: ApiFunction['result']['kind'];
  /** How many C arguments the parameters take. `errcode_ret` follows, in the functions that have it. */
  count: number;
}

export function layoutOf(name: ApiName): Layout {
  const { parameters, result }: ApiFunction = API[name];
  let count = 0;
  const places = parameters.map((parameter) => {
    const at = count;
    count += expandToC(parameter).length;
    return { parameter, at, second: Math.min(at + 1, count - 1), last: count - 1, read: readerOf(parameter) };
  });
  const outputs = places.filter(({ parameter: { kind } }) => kind === 'binaries' || kind.endsWith('-out'));
  return { name, places, outputs, result: result.kind, count };
}

export class Api {
  private readonly memory: CallMemory;
  private readonly serial: number;
  /** By handle: the serial at which the program got it, negated once it has a name. */
  private readonly births: number[] = [];

  constructor(
    private readonly process: Process,
    private readonly watcher: Watcher,
    private readonly threads: Threads,
  ) {
    this.memory = new CallMemory(process, watcher);
    this.serial = process.addressOf('__sp_serial');
  }

  /** `cArguments` becomes the call's own. */
  call({ name, places, outputs, result: returns, count }: Layout, cArguments: (number | bigint)[]): number {
    const { process, memory } = this;
    for (let i = 0; i < cArguments.length; i++) {
      const value = cArguments[i];
      if (typeof value === 'bigint') cArguments[i] = Number(BigInt.asUintN(64, value));
      else if (value < 0) cArguments[i] = value >>> 0;
    }
    const raw = cArguments as number[];
    const call: Call = {
      memory,
      length: 0,
      listAddress: 0,
      callback: this.callback,
      queriesIntoLong: this.queriesIntoLong,
    };
    this.threads.settle();
    const args = new Array<unknown>(places.length);
    for (let i = 0; i < places.length; i++) {
      const { at, second, last, read } = places[i];
      args[i] = read ? read(call, raw[at], raw[second], raw[last]) : raw[at];
    }
    this.watcher.flush();

    let result: unknown;
    let status = 0;
    let partial: ClError['outputs'];
    try {
      result = process.platform.call(name, args as never, process.site());
    } catch (error) {
      if (!(error instanceof ClError)) throw error;
      status = error.code;
      partial = error.outputs;
    }
    for (let i = 0; i < outputs.length; i++) {
      const { parameter, at } = outputs[i];
      if (parameter.kind === 'binaries' && raw[at + 2]) {
        for (let k = 0; k < call.length; k++)
          memory.setNumber(raw[at + 2] + 4 * k, 'cl_int', partial?.binaryStatus?.[k] ?? status);
      } else if (status === 0) this.writeResult(parameter, at, raw, result);
    }
    if (returns === 'handle' || returns === 'mapping') memory.setNumber(raw[count], 'cl_int', status);

    switch (returns) {
      case 'handle':
        if (partial?.handle) return this.born(partial.handle);
        return status ? 0 : this.born(result as number);
      case 'mapping':
      case 'pointer':
        return status ? 0 : (result as { address: number }).address;
      default:
        return status;
    }
  }

  /** A variable has received `handle` from a call that began at the serial `since`. */
  label(handle: number, mark: number, index: number, since: number): void {
    const birth = this.births[handle] as number | undefined;
    if (birth === undefined || (birth < 0 && -birth <= since)) return;
    this.births[handle] = -Math.abs(birth);
    const name = this.process.name(mark, index);
    if (name) this.process.platform.label(handle, name);
  }

  private born(handle: number): number {
    const serial = this.process.word(this.serial) + 1;
    this.process.setWord(this.serial, serial);
    this.births[handle] ??= serial;
    return handle;
  }

  private writeResult(parameter: Parameter, at: number, raw: number[], result: unknown): void {
    const { memory } = this;
    switch (parameter.kind) {
      case 'event-out': {
        const event = typeof result === 'number' ? result : (result as Mapping).event;
        if (raw[at]) memory.setNumber(raw[at], 'cl_event', this.born(event));
        return;
      }
      case 'number-out':
        return memory.setNumber(raw[at], parameter.type, (result as Record<string, number>)[parameter.name]);
      case 'list-out': {
        const items = result as (number | Record<string, number>)[];
        const words = items
          .slice(0, raw[at])
          .flatMap((item) => (typeof item === 'number' ? item : Object.values(item)));
        memory.setBytes(raw[at + 1], new Uint8Array(Uint32Array.from(words).buffer));
        return memory.setNumber(raw[at + 2], 'cl_uint', items.length);
      }
      case 'info-out':
        if (raw[at + 1]) this.writeInfo(result as Info, raw[at + 1], raw[at]);
        if (raw[at + 2]) memory.setNumber(raw[at + 2], 'size_t', infoSize(result as Info));
        return;
    }
  }

  private writeInfo(info: Info, address: number, capacity: number): void {
    const { memory } = this;
    if (info.kind === 'scalar' && capacity >= infoSize(info))
      return memory.setNumber(address, info.type, info.value);
    if (info.kind !== 'binaries') return memory.setBytes(address, encodeInfo(info).subarray(0, capacity));
    memory.words(address, info.value.length).forEach((target, i) => memory.setBytes(target, info.value[i]));
  }

  private readonly queriesIntoLong = (): boolean => this.process.queriesIntoLong;

  private readonly callback = (pointer: number, userData: number) => {
    return (...args: (number | string | readonly number[])[]): void => {
      const { process } = this;
      const blocks: number[] = [];
      const place = (bytes: Uint8Array): number => {
        const address = process.exports.allocate(4, bytes.length);
        process.bytes.set(bytes, address);
        blocks.push(address);
        return address;
      };
      const cArguments: number[] = [];
      for (const value of args) {
        if (typeof value === 'number') cArguments.push(value);
        else if (typeof value === 'string') cArguments.push(place(new TextEncoder().encode(`${value}\0`)));
        else cArguments.push(value.length, place(new Uint8Array(Uint32Array.from(value).buffer)));
      }
      cArguments.push(userData);
      this.threads.runCallback(pointer, cArguments);
      for (const address of blocks) process.exports.deallocate(address);
    };
  };
}
