// What a taint stands for: which bits of a value are undefined, and where they came from. See TAINT.

import type { UndefinedUse } from '../compiler/kernel.ts';
import { TAINT } from '../compiler/layout.ts';
import { LimitExceeded, LIMITS } from '../spec/limits.ts';
import type { Location } from '../trace/location.ts';
import { formatCount } from '../trace/query/units.ts';
import type { UndefinedOrigin } from './fault.ts';
import type { GroupState } from './state.ts';

const ALL_BITS = Array.from({ length: 9 }, (_, size) => (1n << BigInt(8 * size)) - 1n);

/** Of a lane of so many bytes. */
export const allBits = (size: number): bigint => ALL_BITS[size];

/** The masks of undefined bits that one group's taints have numbers for. */
export class Masks {
  private readonly masks = [allBits(8)];
  private readonly numbers = new Map([[allBits(8), 0]]);

  maskOf(taint: number): bigint {
    return taint === 0 ? 0n : this.masks[taint < 0 ? 0 : (taint & TAINT.mask) >> TAINT.maskShift];
  }

  taintOf(mask: bigint, flags: number): number {
    if (!mask) return 0;
    let number = this.numbers.get(mask);
    if (number === undefined) this.numbers.set(mask, (number = this.masks.push(mask) - 1));
    if (number > LIMITS.undefinedBitPatterns) {
      throw new LimitExceeded(
        `one work-group makes more than ${formatCount(LIMITS.undefinedBitPatterns)} patterns of undefined bits`,
      );
    }
    return flags | (number << TAINT.maskShift);
  }
}

export const masksOf = (group: GroupState): Masks => (group.masks ??= new Masks());

export interface Provenance {
  origin: UndefinedOrigin | null;
  /** Where a result computed from it was first stored in local or private memory. That is a fault if it is used. */
  storedAt: Location | null;
}

export function provenanceOf({ launch: { kernel, lastUndefined } }: GroupState, taint: number): Provenance {
  if (taint & TAINT.memory && lastUndefined)
    return taint & TAINT.computed ? lastUndefined : { origin: lastUndefined.origin, storedAt: null };
  const variable = kernel.undefinedVariables[31 - Math.clz32(taint & -taint) - TAINT.firstVariable];
  return {
    origin: variable ? { location: variable.location, element: null, name: variable.name } : null,
    storedAt: null,
  };
}

/** Reports the use of a value with this taint. */
export function reportUndefined(
  group: GroupState,
  item: number,
  taint: number,
  use: UndefinedUse,
  at: Location,
): void {
  const { origin, storedAt } = provenanceOf(group, taint);
  const location = storedAt ?? at;
  group.report('undefined', location.line, location, item, () => ({
    kind: 'undefined',
    use: storedAt ? 'result' : use,
    origin,
  }));
}
