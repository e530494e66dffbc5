// What a stretch of host code shares with other threads, apart from plain memory, whose races show in any run.

/** `commuting` changes something in a way whose order cannot matter, as two releases of one object do. */
export type Usage = 'read' | 'write' | 'commuting';

/** An OpenCL object, the address of an atomic or mutex, which user events are set, or all of a script's variables. */
export type Resource = object | number | 'user-events' | 'variables';

export class Footprint {
  /** It asks how far some command has got, which anything may change. */
  seesPace = false;
  /** It may let a waiting thread go on, or another callback start. */
  unblocks = false;
  private readonly usages = new Map<Resource, Usage>();

  add(resource: Resource, usage: Usage): void {
    this.usages.set(resource, (this.usages.get(resource) ?? usage) === usage ? usage : 'write');
  }

  /** Whether it can matter which of the two comes first. */
  conflictsWith(other: Footprint): boolean {
    if (this.seesPace || other.seesPace) return true;
    if (other.usages.size < this.usages.size) return other.conflictsWith(this);
    for (const [resource, usage] of this.usages) {
      const theirs = other.usages.get(resource);
      if (theirs && (theirs !== usage || usage === 'write')) return true;
    }
    return false;
  }
}
