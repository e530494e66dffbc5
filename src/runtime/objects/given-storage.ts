import type { Allocation } from '../../machine/machine.ts';
import { ClMemory } from './memory.ts';
import type { ClObject } from './object.ts';

/** Up to this many are searched in turn: a set for each pending launch would be a third of its memory. */
const FEW = 16;

/** The storage of a launch's arguments, and of the SVM declared for it. */
export class GivenStorage {
  private storages: Set<Allocation | null> | undefined = undefined;

  constructor(private readonly objects: readonly ClObject[]) {}

  has(storage: Allocation): boolean {
    const { objects } = this;
    if (objects.length > FEW) return (this.storages ??= new Set(objects.map(storageOf))).has(storage);
    for (let i = 0; i < objects.length; i++) if (storageOf(objects[i]) === storage) return true;
    return false;
  }
}

function storageOf(object: ClObject): Allocation | null {
  return object instanceof ClMemory ? object.allocation.storage : null;
}
