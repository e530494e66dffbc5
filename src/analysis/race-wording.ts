// What the messages of all races share.

import type { Allocation } from '../machine/machine.ts';
import type { Location } from '../trace/location.ts';
import { counted } from '../trace/query/units.ts';
import { byteCount, intersect } from '../trace/ranges.ts';
import type { Trace } from '../trace/trace.ts';
import type { CommandUse, Use } from './uses.ts';
import { describeBytes } from './wording.ts';

export interface RaceContext {
  trace: Trace;
  roots: Int32Array;
  /** The user's name for the host's array at this address. */
  hostName(address: number): string | undefined;
  mappedAt(address: number): Allocation | undefined;
  isOnStack(address: number): boolean;
  isSvm(use: Use): boolean;
  isMemoryObject(use: Use): boolean;
}

export interface Cause {
  rule: string;
  why: string;
  fix: string;
}

/** The bytes that two uses share, in words. */
export interface Contested {
  name: string | undefined;
  /** The array or object, for a sentence. */
  whole: string;
  bytes: string;
  /** Both together: for a sentence, and for the timeline. */
  phrase: string;
  label: string;
}

export function contested(context: RaceContext, a: Use, b: Use): Contested {
  const shared = intersect(a.ranges, b.ranges);
  const { allocation } = a;
  const name = allocation ? allocation.owner.name : context.hostName(shared[0]);
  // Where a host array starts is not known, so its bytes are counted rather than numbered.
  const bytes = allocation ? describeBytes(shared, allocation.origin) : counted(byteCount(shared), 'byte');
  const mapped = name ? undefined : context.mappedAt(shared[0]);
  const whole = name ? `'${name}'` : mapped ? `the mapping of '${mapped.owner.name}'` : "the host's memory";
  return {
    name,
    whole,
    bytes,
    phrase: `${bytes} of ${whole}`,
    label: `${name ?? 'host memory'}, ${bytes}`,
  };
}

export function them(bytes: string): string {
  return bytes.includes('bytes') ? 'them' : 'it';
}

export function kernelLines(...uses: CommandUse[]): Location[] {
  return uses.flatMap(({ location }) => location ?? []);
}
