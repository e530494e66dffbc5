// Gives the script's arrays addresses, by their underlying buffer, and knows which of them are watched.

import type { Guest, View } from './protocol.ts';

interface Block {
  id: number;
  address: number;
  level: number;
  /** Set while the runtime may use the bytes. */
  pinned?: ArrayBuffer;
}

/** Where a buffer lies. A mapping may be a second buffer over part of a block. */
interface Place {
  block: Block;
  offset: number;
}

export function installBlocks(guest: Guest): void {
  const { host, hooks, calls } = guest;
  const { isView } = ArrayBuffer;
  const Bytes = Uint8Array;
  const blocks: Block[] = [];
  const places = new WeakMap<ArrayBufferLike, Place>();
  const names = new WeakMap<ArrayBufferLike, number>();
  const aliases: [ArrayBuffer, ArrayBuffer][] = [];
  const listeners: ((watching: boolean) => void)[] = [];
  let watchedBlocks = 0;
  let shared = false;

  const bufferOf = (view: View): ArrayBuffer => (isView(view) ? (view.buffer as ArrayBuffer) : view);

  function pin(buffer: ArrayBuffer): Place {
    let place = places.get(buffer);
    if (!place) {
      place = { block: { id: blocks.length, address: 0, level: 0, pinned: undefined }, offset: 0 };
      blocks.push(place.block);
      places.set(buffer, place);
    }
    const { block } = place;
    if (!block.pinned) {
      const bytes = new Bytes(buffer);
      block.pinned = buffer;
      block.address = host.pin(block.id, bytes, buffer.byteLength, names.get(buffer) ?? -1);
    }
    return place;
  }

  function updateWatching(): void {
    const watching = shared || watchedBlocks > 0;
    if (watching === guest.watching) return;
    guest.watching = watching;
    for (let i = 0; i < listeners.length; i++) listeners[i](watching);
  }

  guest.watching = false;

  guest.addressOf = (view) => {
    const { block, offset } = pin(bufferOf(view));
    return block.address + offset + (isView(view) ? view.byteOffset : 0);
  };

  guest.pointerTo = ({ address, size, block, whole, properties }) => {
    const owner = blocks[block].pinned!;
    let buffer = owner;
    if (!whole) {
      buffer = host.alias(address, size);
      aliases.push([buffer, owner]);
      places.set(buffer, { block: blocks[block], offset: address - blocks[block].address });
    }
    return Object.assign(buffer, properties);
  };

  guest.nameArray = (view, name) => {
    const buffer = bufferOf(view);
    if (names.has(buffer)) return;
    names.set(buffer, name);
    const place = places.get(buffer);
    if (place) host.nameBlock(place.block.id, name);
  };

  // A copy is watched as a read.
  const { min } = Math;
  const { reads } = guest.setup.watch;
  guest.touch = (view, byteOffset, size, kind, site) => {
    const buffer = bufferOf(view);
    const place = shared ? pin(buffer) : places.get(buffer);
    if (!place || size <= 0 || (min(kind, reads) > place.block.level && !shared)) return;
    const start = place.offset + byteOffset + (view === buffer ? 0 : (view as ArrayBufferView).byteOffset);
    host.access(kind, place.block.address + start, size, site);
  };

  guest.isWatched = (view) => shared || (places.get(view.buffer)?.block.level ?? 0) > 0;

  hooks.onWatching = (listener) => {
    listeners.push(listener);
    return guest.watching;
  };

  calls.allocate = (size) => void pin(new ArrayBuffer(size));

  calls.unpin = (id) => {
    blocks[id].pinned = undefined;
  };

  calls.setWatch = (id, level) => {
    watchedBlocks += (level ? 1 : 0) - (blocks[id].level ? 1 : 0);
    blocks[id].level = level;
    updateWatching();
  };

  calls.watchShared = (on) => {
    shared = on === 1;
    updateWatching();
  };
}
