// What a stretch of host code shares with other threads, apart from plain memory, whose races show in any run.

import type { SharedUsage } from '../host.ts';

/** `commuting` changes something in a way whose order cannot matter, as two releases of one object do. */
export type Usage = SharedUsage | 'commuting';

/** An OpenCL object, the address of an atomic or mutex, a script's variable, or 'user-events' for which are set. */
export type Resource = object | number | string;

export const MOST_ACCESSES = 16;

export class Footprint {
  /** It asks how far some command has got, which anything may change. */
  seesPace = false;
  /** It may let a waiting thread go on, or another callback start. */
  unblocks = false;
  /** The first of its plain accesses to memory that another thread could reach. */
  readonly accesses = new Set<string>();
  readonly usages = new Map<Resource, Usage>();
  /** Each place in the host's own code that reads a resource. */
  readonly readers = new Map<string, Resource>();

  /** How often it reads each. */
  readonly reads = new Map<Resource, number>();
  /** A loop that changes nothing itself goes round again in it. */
  goesRound = false;

  noteRead(resource: Resource, reader: string): void {
    this.readers.set(reader, resource);
    this.countReads(resource, 1);
  }

  add(resource: Resource, usage: Usage): void {
    const earlier = this.usages.get(resource);
    const repeats = earlier === usage && usage !== 'up' && usage !== 'down';
    this.usages.set(resource, earlier === undefined || repeats ? usage : 'write');
  }

  include(other: Footprint): void {
    this.seesPace ||= other.seesPace;
    this.unblocks ||= other.unblocks;
    this.goesRound ||= other.goesRound;
    for (const access of other.accesses) if (this.accesses.size < MOST_ACCESSES) this.accesses.add(access);
    for (const [resource, usage] of other.usages) this.add(resource, usage);
    for (const [reader, resource] of other.readers) this.readers.set(reader, resource);
    for (const [resource, times] of other.reads) this.countReads(resource, times);
  }

  /** Whether it can matter which of the two comes first. */
  conflictsWith(other: Footprint, ignored?: ReadonlyMap<Resource, unknown>): boolean {
    if (this.seesPace || other.seesPace) return true;
    if (other.usages.size < this.usages.size) return other.conflictsWith(this, ignored);
    for (const [resource, usage] of this.usages) {
      const theirs = other.usages.get(resource);
      if (theirs && (theirs !== usage || usage === 'write') && !ignored?.has(resource)) return true;
    }
    return false;
  }

  private countReads(resource: Resource, times: number): void {
    this.reads.set(resource, (this.reads.get(resource) ?? 0) + times);
  }
}
