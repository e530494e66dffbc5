// Gives each run an instance in its first state. A new memory costs far more than a short run, mostly in garbage
// collection, and the explorer makes thousands. So the last instance is wiped and used again, unless it has grown:
// memory cannot shrink, and the allocator would hand out other addresses.

import { BLOCKS_ADDRESS, FIRST_ADDRESS, PAGE_BITS, SHADOW_ADDRESS } from '../abi.ts';

export type Import = (...args: number[]) => unknown;
/** By module, then by name. */
export type Imports = Record<string, Record<string, Import>>;

/** As far as libc plausibly writes through a null pointer. */
const NULL_BYTES = 2 ** 16;
/** The table of blocks has a bit for each 16 bytes. */
const BLOCKS_BITS = 7;
const MAX_DATA_BYTES = 4 * 2 ** 20;

interface Started {
  instance: WebAssembly.Instance;
  bytes: Uint8Array;
  /** The program's variables before it starts, unless they are too large to be worth keeping. */
  data?: Uint8Array;
  stackPointer: WebAssembly.Global;
  stackTop: number;
}

export class Sandbox {
  readonly importNames: string[];
  private readonly module: WebAssembly.Module;
  private readonly forwarders: Imports = {};
  /** Where each forwarder leads in the current run. */
  private readonly links: { module: string; name: string; target: Import | undefined }[];
  private last?: Started;

  constructor(wasm: Uint8Array) {
    this.module = new WebAssembly.Module(wasm as Uint8Array<ArrayBuffer>);
    const wanted = WebAssembly.Module.imports(this.module);
    this.importNames = wanted.map(({ name }) => name);
    this.links = wanted.map(({ module, name }) => ({ module, name, target: undefined }));
    for (const link of this.links)
      (this.forwarders[link.module] ??= {})[link.name] = (...args) => link.target!(...args);
  }

  /** Ends the use of the instance that it last returned. */
  start(imports: Imports): WebAssembly.Instance {
    for (const link of this.links) link.target = imports[link.module]?.[link.name];
    // Growing a memory empties its old views.
    if (this.last?.data && this.last.bytes.length > 0) wipe(this.last, this.last.data);
    else this.last = this.instantiate();
    return this.last.instance;
  }

  private instantiate(): Started {
    const instance = new WebAssembly.Instance(this.module, this.forwarders);
    const globals = instance.exports as Record<string, WebAssembly.Global>;
    const bytes = new Uint8Array((instance.exports.memory as WebAssembly.Memory).buffer);
    const stackPointer = globals.__stack_pointer;
    const dataEnd: number = globals.__stack_low.value;
    const data = dataEnd - FIRST_ADDRESS <= MAX_DATA_BYTES ? bytes.slice(FIRST_ADDRESS, dataEnd) : undefined;
    return { instance, bytes, data, stackPointer, stackTop: stackPointer.value };
  }
}

function wipe({ bytes, stackPointer, stackTop }: Started, data: Uint8Array): void {
  bytes.fill(0, 0, NULL_BYTES);
  bytes.fill(0, SHADOW_ADDRESS, SHADOW_ADDRESS + (bytes.length >>> PAGE_BITS));
  bytes.fill(0, BLOCKS_ADDRESS + (stackTop >>> BLOCKS_BITS), BLOCKS_ADDRESS + (bytes.length >>> BLOCKS_BITS));
  bytes.set(data, FIRST_ADDRESS);
  bytes.fill(0, FIRST_ADDRESS + data.length);
  stackPointer.value = stackTop;
}
