// Gives the script's arrays addresses, by their underlying buffer, and knows which of them are watched.

import type { Guest, View } from './protocol.ts';

interface Block {
  id: number;
  address: number;
  level: number;
  isFollowed: boolean;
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
      place = {
        block: { id: blocks.length, address: 0, level: 0, isFollowed: false, pinned: undefined },
        offset: 0,
      };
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

  const { reads, writes } = guest.setup.watch;
  guest.touch = (view, byteOffset, size, kind, site) => {
    const isWanted = shared || (places.get(bufferOf(view))?.block.level ?? 0) >= (kind & 1 ? writes : reads);
    if (isWanted && size > 0) host.access(kind, guest.addressOf(view) + byteOffset, size, site);
  };

  const isFollowed = (view: View): boolean => places.get(bufferOf(view))?.block.isFollowed === true;
  guest.carry = (to, toOffset, from, fromOffset, size) => {
    if (size > 0 && (isFollowed(from) || isFollowed(to)))
      host.copied(guest.addressOf(to) + toOffset, guest.addressOf(from) + fromOffset, size);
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

  calls.setWatch = (id, level, followed) => {
    watchedBlocks += (level ? 1 : 0) - (blocks[id].level ? 1 : 0);
    blocks[id].level = level;
    blocks[id].isFollowed = followed === 1;
    updateWatching();
  };

  calls.watchShared = (on) => {
    shared = on === 1;
    updateWatching();
  };
}
