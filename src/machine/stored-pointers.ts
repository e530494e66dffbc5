// Finds the object of a pointer that has been in memory, or a number, where it was only an address.
//
// Mostly the address lies in its object. The exceptions are remembered, so an overrun cannot land in a neighbour.

import type { PointerTag } from '../compiler/kernel.ts';
import { type AddressSpace, isGlobal } from '../compiler/types.ts';
import type { View, Views } from './views.ts';

export class StoredPointers {
  /** By the real address at which the pointer lies, or by 0 for a cast. */
  private readonly strays = new Map<number, { address: number; view: View }>();
  /** For those that have since been copied as plain bytes. */
  private readonly straysByAddress = new Map<number, View>();

  /** By the real address at which the pointer lies. */
  private readonly tags = new Map<number, { address: number } & Partial<Record<PointerTag, number>>>();

  constructor(private readonly views: Views) {}

  keepTag(address: number, storedAt: number, tag: PointerTag, value: number): void {
    const tags = this.tags.get(storedAt);
    if (tags?.address === address) tags[tag] = value;
    else if (value) this.tags.set(storedAt, { address, [tag]: value });
    else this.tags.delete(storedAt);
  }

  /** 0 if it has none, as when it was copied here as plain bytes. */
  recallTag(address: number, storedAt: number, tag: PointerTag): number {
    const tags = this.tags.get(storedAt);
    return (tags?.address === address && tags[tag]) || 0;
  }

  noteStray(handle: number, offset: number, storedAt: number): void {
    const view = this.views.at(handle);
    if (!view) return;
    const address = (view.address + offset) >>> 0;
    this.strays.set(storedAt, { address, view });
    this.straysByAddress.set(address, view);
  }

  find(address: number, storedAt: number, space: AddressSpace): View | null {
    // Emitted code relies on the view being of the region that the compiler expects here.
    const accepts = (view: View): boolean =>
      view.region.findable &&
      (space === 'generic' || view.space === space || (isGlobal(space) && isGlobal(view.space)));
    const stray = this.strays.get(storedAt);
    const view =
      stray?.address === address
        ? stray.view
        : (this.views.find(address, accepts) ?? this.straysByAddress.get(address));
    return view && accepts(view) ? view : null;
  }
}
