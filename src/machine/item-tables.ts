// The tables that list a group's work-items in the order in which they run.

import { ITEM } from '../compiler/layout.ts';
import type { Heap } from './heap.ts';
import type { LaunchOptions, Triple } from './machine.ts';

type Order = LaunchOptions['itemOrder'];

export class ItemTables {
  private readonly tables = new Map<number, { address: number; size: number }>();

  constructor(
    private readonly heap: Heap,
    private readonly order: Order,
  ) {}

  tableFor(shape: Triple): number {
    const key = shape[0] + 2048 * (shape[1] + 2048 * shape[2]);
    return this.tables.get(key)?.address ?? this.make(key, shape);
  }

  private make(key: number, [width, height, depth]: Triple): number {
    const items = inOrder(width * height * depth, this.order);
    const size = items.length * ITEM.size;
    const address = this.heap.take(size);
    const fields = new Uint16Array(this.heap.memory.buffer, address, size / 2);
    items.forEach((item, position) => {
      const row = Math.floor(item / width);
      const at = (position * ITEM.size) / 2;
      fields[at] = item % width;
      fields[at + 1] = row % height;
      fields[at + 2] = Math.floor(row / height);
      fields[at + 3] = item;
    });
    this.tables.set(key, { address, size });
    return address;
  }

  close(): void {
    for (const { address, size } of this.tables.values()) this.heap.give(address, size);
  }
}

function inOrder(length: number, order: Order): number[] {
  const items: number[] = [];
  while (items.length < length) items.push(items.length);
  if (typeof order !== 'number') return order === 'forward' ? items : items.reverse();
  // Fisher and Yates's shuffle, on the high bits of a linear congruential generator.
  for (let last = length - 1, state = Math.imul(order, 0x9e37_79b1); last > 0; last--) {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    const other = Math.floor((state / 2 ** 32) * (last + 1));
    [items[last], items[other]] = [items[other], items[last]];
  }
  return items;
}
