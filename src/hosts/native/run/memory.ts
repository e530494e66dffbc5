// The host's memory as the runtime sees it.

import type { HostMemory } from '../../../runtime/host.ts';
import { globalsSymbol, STACK_BYTES } from '../abi.ts';
import type { Process } from './process.ts';
import type { Watcher } from './watcher.ts';

const MAPPING_ALIGNMENT = 128;

interface Variable {
  start: number;
  size: number;
  /** A mark, and the index that its name lacks. */
  name: number;
  index: number;
}

export class NativeMemory implements HostMemory {
  /** How often the runtime has written here. A spinning host has something new to see when this changes. */
  writes = 0;
  private globals?: Variable[];

  constructor(
    private readonly process: Process,
    private readonly watcher: Watcher,
  ) {}

  read(address: number, size: number): Uint8Array {
    this.process.require(address, size);
    return this.process.bytes.subarray(address, address + size);
  }

  write(address: number, bytes: Uint8Array): void {
    this.read(address, bytes.length).set(bytes);
    this.writes++;
  }

  allocate(size: number): number {
    return this.process.exports.allocate(MAPPING_ALIGNMENT, size);
  }

  free(address: number): void {
    this.process.exports.deallocate(address);
  }

  extent(address: number): number {
    const variable = this.variableAt(address);
    return variable ? variable.start + variable.size - address : Infinity;
  }

  nameOf(address: number): string | undefined {
    const variable = this.variableAt(address);
    return variable && this.process.name(variable.name, variable.index);
  }

  isOnStack(address: number): boolean {
    const offset = address - this.process.addressOf('__stack_low');
    return offset >= 0 && offset < STACK_BYTES;
  }

  watch(address: number, size: number, what: 'writes' | 'all', change: 1 | -1): void {
    this.watcher.watch(address, size, what, change);
  }

  follow(address: number, size: number, change: number): void {
    if (change > 0) this.watcher.follow(address, size);
  }

  watchShared(on: boolean): void {
    this.watcher.watchShared(on);
  }

  private variableAt(address: number): Variable | undefined {
    const found = this.process.exports.find(address);
    if (found) return this.rowAt(found, this.process.word(found + 12) | 0);
    this.globals ??= this.process.artifact.units.flatMap(({ id }) => this.globalsOf(id));
    return this.globals.find(({ start, size }) => address >= start && address < start + size);
  }

  private globalsOf(unit: string): Variable[] {
    const rows: Variable[] = [];
    for (let row = this.process.addressOf(globalsSymbol(unit)); this.process.word(row) !== 0; row += 12) {
      rows.push(this.rowAt(row));
    }
    return rows;
  }

  private rowAt(address: number, index = -1): Variable {
    const { process } = this;
    return {
      start: process.word(address),
      size: process.word(address + 4),
      name: process.word(address + 8),
      index,
    };
  }
}
