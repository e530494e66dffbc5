// One instance of a compiled host: its memory, its exports, and the lines and names behind its marks.

import { HostCrash, type Platform } from '../../../runtime/host.ts';
import type { Location } from '../../../trace/location.ts';
import { FIRST_ADDRESS, marksSymbol } from '../abi.ts';
import type { Mark, NativeArtifact } from '../artifact.ts';

export interface Exports {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  _start(): void;
  allocate(alignment: number, size: number): number;
  deallocate(address: number): void;
  /** Gives a block that was kept back to the allocator. */
  reuse(address: number): void;
  find(address: number): number;
  stack_pointer(): number;
}

export class Process {
  exports!: Exports;
  platform!: Platform;
  private siteAddress = 0;
  private markBases: number[] = [];
  private readonly siteIds = new Map<number, number>();
  private byteView = new Uint8Array();
  private dataView = new DataView(new ArrayBuffer(0));

  constructor(readonly artifact: NativeArtifact) {}

  attach(instance: WebAssembly.Instance): void {
    this.exports = instance.exports as unknown as Exports;
    this.siteAddress = this.addressOf('__sp_site');
    this.markBases = this.artifact.units.map(({ id }) => this.addressOf(marksSymbol(id)));
  }

  addressOf(symbol: string): number {
    return (this.exports as unknown as Record<string, WebAssembly.Global>)[symbol].value as number;
  }

  /** Growing the memory empties every earlier view. */
  get bytes(): Uint8Array {
    if (this.byteView.length === 0) {
      this.byteView = new Uint8Array(this.exports.memory.buffer);
      this.dataView = new DataView(this.byteView.buffer);
    }
    return this.byteView;
  }

  get view(): DataView {
    void this.bytes;
    return this.dataView;
  }

  word(address: number): number {
    return this.view.getUint32(address, true);
  }

  setWord(address: number, value: number): void {
    this.view.setUint32(address, value, true);
  }

  /** Crashes unless the range is in the program's memory. */
  require(address: number, size: number, mark = this.currentMark): void {
    if (size === 0 || (address >= FIRST_ADDRESS && address + size <= this.bytes.length)) return;
    const pointer = address < FIRST_ADDRESS ? 'a null pointer' : 'a pointer that leads outside its memory';
    throw this.crash(`the program used ${pointer} (address 0x${address.toString(16)})`, mark);
  }

  /** Up to the first zero byte. */
  stringBytes(address: number): Uint8Array {
    this.require(address, 1);
    const end = this.bytes.indexOf(0, address);
    return this.bytes.subarray(address, end < 0 ? undefined : end);
  }

  string(address: number): string {
    return new TextDecoder().decode(this.stringBytes(address));
  }

  /** The mark of the user's call in progress. */
  get currentMark(): number {
    return this.word(this.siteAddress);
  }

  set currentMark(mark: number) {
    this.setWord(this.siteAddress, mark);
  }

  locate(mark = this.currentMark): Location {
    const found = this.markAt(mark);
    return found && 'line' in found
      ? { file: found.file, line: found.line }
      : { file: this.artifact.main, line: 1 };
  }

  get queriesIntoLong(): boolean {
    return 'queriesIntoLong' in (this.markAt(this.currentMark) ?? {});
  }

  /** The platform's id for a mark's line. */
  site(mark = this.currentMark): number {
    let id = this.siteIds.get(mark);
    if (id === undefined) this.siteIds.set(mark, (id = this.platform.site(this.locate(mark))));
    return id;
  }

  /** `index` is negative where it is unknown. */
  name(mark: number, index: number): string | undefined {
    const found = this.markAt(mark);
    if (!found || !('name' in found)) return undefined;
    return found.name.includes('[]') ? found.name.replace('[]', `[${index < 0 ? '…' : index}]`) : found.name;
  }

  crash(message: string, mark = this.currentMark): HostCrash {
    return new HostCrash(message, this.locate(mark));
  }

  private markAt(address: number): Mark | undefined {
    for (let unit = 0; unit < this.markBases.length; unit++) {
      const base = this.markBases[unit];
      const { marks } = this.artifact.units[unit];
      if (address >= base && address < base + marks.length) return marks[address - base];
    }
    return undefined;
  }
}
