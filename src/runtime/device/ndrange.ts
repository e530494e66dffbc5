// The sizes that a launch may be given when the program leaves them to the driver (OPEN-15).

import type { KernelInfo } from '../../compiler/program.ts';
import type { NDRange, Triple } from '../../machine/machine.ts';

const PREFERRED_GROUP_SIZE = 256;

export function volume(size: Triple): number {
  return size[0] * size[1] * size[2];
}

export function groupCount(global: Triple, local: Triple): number {
  return Math.ceil(global[0] / local[0]) * Math.ceil(global[1] / local[1]) * Math.ceil(global[2] / local[2]);
}

export function isSameRange(a: NDRange, b: NDRange): boolean {
  return hasSameSizes(a, b) && areEqual(a.offset, b.offset);
}

export function hasSameSizes(a: NDRange, b: NDRange): boolean {
  return a.dimensions === b.dimensions && areEqual(a.global, b.global) && areEqual(a.local, b.local);
}

function areEqual(a: Triple | null, b: Triple | null): boolean {
  return a === b || (a !== null && b !== null && a[0] === b[0] && a[1] === b[1] && a[2] === b[2]);
}

export function describeRange({ dimensions, global, local }: NDRange): string {
  const sizes = (size: Triple): string =>
    dimensions === 1 ? `${size[0]}` : size.slice(0, dimensions).join(' × ');
  if (volume(global) === 1) return '1 work-item';
  return `${sizes(global)} work-items${local ? ` in groups of ${sizes(local)}` : ''}`;
}

/** What a plain driver picks: in each dimension the largest divisor that still fits. */
export function usualGroupSize(global: Triple, kernel: KernelInfo): Triple {
  const x = usualSide(global[0], PREFERRED_GROUP_SIZE, kernel);
  const y = usualSide(global[1], Math.floor(PREFERRED_GROUP_SIZE / x), kernel);
  return [x, y, usualSide(global[2], Math.floor(PREFERRED_GROUP_SIZE / (x * y)), kernel)];
}

function usualSide(extent: number, room: number, kernel: KernelInfo): number {
  let size = Math.min(extent, room);
  // A kernel that cannot tell gets uneven groups, or a prime size would run one work-item at a time.
  while (kernel.noticesGroupSize && extent % size !== 0) size--;
  return size;
}

/** Every legal size, the usual one first. */
export function legalGroupSizes(global: Triple, kernel: KernelInfo, maxSize: number): Triple[] {
  const usual = usualGroupSize(global, kernel);
  const along = (dimension: number, room: number): number[] =>
    Array.from({ length: Math.min(global[dimension], Math.floor(room)) }, (_, i) => i + 1).filter(
      (size) => !kernel.uniformGroups || global[dimension] % size === 0,
    );
  const sizes: Triple[] = [usual];
  for (const x of along(0, maxSize)) {
    for (const y of along(1, maxSize / x)) {
      for (const z of along(2, maxSize / x / y)) {
        if (x !== usual[0] || y !== usual[1] || z !== usual[2]) sizes.push([x, y, z]);
      }
    }
  }
  return sizes;
}
