// A script's arrays as the runtime's flat memory. Each ArrayBuffer is a block, with an address for as long as the run.

import { bisectRight } from 'd3-array';
import { HostCrash, type HostMemory } from '../../runtime/host.ts';
import { LimitExceeded } from '../../spec/limits.ts';
import { WATCH, type Special } from './guest/protocol.ts';
import type { Sandbox } from './sandbox.ts';

interface Block {
  id: number;
  address: number;
  size: number;
  /** Where the bytes are in the sandbox, or 0 once the guest is free to collect them. */
  pointer: number;
  name?: string;
  /** How many watches of each kind. */
  writes: number;
  all: number;
  undefinedBytes: number;
  /** The runtime may use the bytes with no watch on them. */
  kept: boolean;
  /** Allocated for the runtime, and the script has not been handed it yet. */
  fresh: boolean;
}

const FIRST_ADDRESS = 0x10000;
const END_ADDRESS = 2 ** 31;
const ALIGNMENT = 128;
/** Arrays that the runtime has done with are let go each time this much more has been pinned. */
const SWEEP_BYTES = 32 * 2 ** 20;

export class ScriptMemory implements HostMemory {
  private readonly blocks: Block[] = [];
  private readonly addresses: number[] = [];
  private pinned: Block[] = [];
  private pinnedSinceSweep = 0;
  private nextAddress = FIRST_ADDRESS;
  private shared = false;
  /** Work that the script left pending may end after it. By then the guest must not be called. */
  closed = false;

  constructor(private readonly sandbox: Sandbox) {}

  read(address: number, size: number): Uint8Array {
    if (size === 0) return new Uint8Array();
    const start = this.pointerAt(address, size);
    return this.sandbox.vm.bytes.subarray(start, start + size);
  }

  write(address: number, bytes: Uint8Array): void {
    if (bytes.length > 0) this.sandbox.vm.bytes.set(bytes, this.pointerAt(address, bytes.length));
  }

  allocate(size: number): number {
    this.sandbox.vm.send(this.sandbox.guest.allocate, size);
    const block = this.blocks.at(-1)!;
    block.kept = block.fresh = true;
    return block.address;
  }

  free(address: number): void {
    const block = this.blockAt(address);
    if (block) block.kept = false;
  }

  extent(address: number): number {
    const block = this.blockAt(address);
    return block ? block.address + block.size - address : 0;
  }

  nameOf(address: number): string | undefined {
    return this.blockAt(address)?.name;
  }

  watch(address: number, size: number, what: 'writes' | 'all', change: 1 | -1): void {
    const block = this.blockAt(address);
    if (!block || size === 0) return;
    const before = levelOf(block);
    block[what] += change;
    if (levelOf(block) !== before) this.sendWatch(block);
  }

  follow(address: number, _size: number, change: number): void {
    const block = this.blockAt(address)!;
    const before = block.undefinedBytes;
    block.undefinedBytes += change;
    if (before === 0 || block.undefinedBytes === 0) this.sendWatch(block);
  }

  watchShared(on: boolean): void {
    if (on !== this.shared && !this.closed) this.sandbox.vm.send(this.sandbox.guest.watchShared, Number(on));
    this.shared = on;
  }

  /** Whether the runtime wants to hear of such an access here. */
  isWatched(address: number, writes: boolean): boolean {
    const block = this.blockAt(address);
    return this.shared || (block !== undefined && block.all + (writes ? block.writes : 0) > 0);
  }

  isFollowed(address: number): boolean {
    return (this.blockAt(address)?.undefinedBytes ?? 0) > 0;
  }

  pin(id: number, pointer: number, size: number, name: string | undefined): number {
    const block = (this.blocks[id] ??= this.place(id, size, name));
    block.pointer = pointer;
    this.pinned.push(block);
    this.pinnedSinceSweep += size + ALIGNMENT;
    return block.address;
  }

  /** For the array behind a CL_MEM_USE_HOST_PTR object. */
  keep(address: number): void {
    const block = this.blockAt(address);
    if (block) block.kept = true;
  }

  name(id: number, name: string): void {
    this.blocks[id].name ??= name;
  }

  /** Call only when an outermost API call has ended: the arrays of a call in progress may have no watch. */
  sweep(): void {
    if (this.pinnedSinceSweep < SWEEP_BYTES) return;
    this.pinnedSinceSweep = 0;
    this.pinned = this.pinned.filter((block) => {
      if (block.kept || block.all + block.writes > 0) return true;
      block.pointer = 0;
      this.sandbox.vm.send(this.sandbox.guest.unpin, block.id);
      return false;
    });
  }

  /** Describes memory that the script is to get as an ArrayBuffer. */
  handOver(address: number, size: number, properties?: object): Special | null {
    const block = this.blockAt(address);
    if (!block?.pointer) return null;
    const whole = block.fresh && size === block.size;
    block.fresh = false;
    return { $: 'pointer', address, size, block: block.id, whole, properties };
  }

  pointerAt(address: number, size: number): number {
    const block = this.blockAt(address);
    if (!block?.pointer) throw new HostCrash('OpenCL was given a pointer to no array');
    const offset = address - block.address;
    if (offset + size > block.size) {
      const array = block.name ? `'${block.name}'` : 'an array';
      throw new HostCrash(`OpenCL reached byte ${offset + size} of ${array}, which has ${block.size}`);
    }
    return block.pointer + offset;
  }

  private sendWatch(block: Block): void {
    const { vm, guest } = this.sandbox;
    if (!this.closed) vm.send(guest.setWatch, block.id, levelOf(block), Number(block.undefinedBytes > 0));
  }

  private place(id: number, size: number, name: string | undefined): Block {
    const address = this.nextAddress;
    // A gap keeps the end of one array from being the start of the next.
    this.nextAddress += (Math.floor(size / ALIGNMENT) + 1) * ALIGNMENT;
    if (this.nextAddress > END_ADDRESS) {
      throw new LimitExceeded('the arrays and mappings that the script used with OpenCL passed 2 GB in all');
    }
    this.addresses.push(address);
    return {
      id,
      address,
      size,
      pointer: 0,
      name,
      writes: 0,
      all: 0,
      undefinedBytes: 0,
      kept: false,
      fresh: false,
    };
  }

  private blockAt(address: number): Block | undefined {
    const block = this.blocks[bisectRight(this.addresses, address) - 1] as Block | undefined;
    return block && address <= block.address + block.size ? block : undefined;
  }
}

function levelOf({ all, writes, undefinedBytes }: Block): number {
  return all + undefinedBytes > 0 ? WATCH.reads : writes > 0 ? WATCH.writes : WATCH.none;
}
