// Reads and writes what an API call's pointers lead to. These count as the host's own accesses: passing the target of a
// pending read to clSetKernelArg is as much a race as printing it.

import { sizeOf, type ScalarType } from '../../../spec/api/types.ts';
import { ACCESS_KINDS, MAY_WRITE, PAGE_BITS, SHADOW_ADDRESS, WIDEST_ACCESS } from '../abi.ts';
import type { Process } from './process.ts';
import type { Watcher } from './watcher.ts';

const READ = ACCESS_KINDS.indexOf('read');
const COPY = ACCESS_KINDS.indexOf('copy');
const WRITE = ACCESS_KINDS.indexOf('write');

export class CallMemory {
  constructor(
    private readonly process: Process,
    private readonly watcher: Watcher,
  ) {}

  /** A copy: a callback may grow the memory before the runtime is done with it. */
  bytes(address: number, size: number): Uint8Array {
    this.touch(address, size, COPY);
    this.watcher.follower.pass(address, size);
    return this.process.bytes.slice(address, address + size);
  }

  stringBytes(address: number): Uint8Array {
    return this.bytes(address, this.process.stringBytes(address).length);
  }

  number(address: number, type: ScalarType): number {
    this.touch(address, sizeOf(type), READ);
    return sizeOf(type) === 8
      ? Number(this.process.view.getBigUint64(address, true))
      : this.process.word(address);
  }

  words(address: number, count: number): number[] {
    this.touch(address, count * 4, READ);
    const words = new Array<number>(count);
    for (let i = 0; i < count; i++) words[i] = this.process.word(address + i * 4);
    return words;
  }

  /** Like the next, does nothing for NULL. */
  setBytes(address: number, bytes: Uint8Array): void {
    if (address === 0) return;
    this.touch(address, bytes.length, WRITE);
    this.process.bytes.set(bytes, address);
  }

  setNumber(address: number, type: ScalarType, value: number): void {
    if (address === 0) return;
    this.touch(address, sizeOf(type), WRITE);
    if (sizeOf(type) === 8) this.process.view.setBigUint64(address, BigInt(value), true);
    else this.process.setWord(address, value);
  }

  private touch(address: number, size: number, kind: number): void {
    const { process } = this;
    // As in the program's own code, the shadow lets most accesses pass.
    const passes =
      size <= WIDEST_ACCESS &&
      process.bytes[SHADOW_ADDRESS + (address >>> PAGE_BITS)] === MAY_WRITE &&
      address + size <= process.bytes.length;
    if (size > 0 && !passes) this.watcher.access(address, size, kind, process.currentMark);
  }
}
