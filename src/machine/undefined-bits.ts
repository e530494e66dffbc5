// Carries undefined bits between the lanes of an access and the memory that it touches (OPEN-10, WG-6).

import type { AccessSite } from '../compiler/kernel.ts';
import { CELL, CONTROL, STAMP, TAG, TAINT } from '../compiler/layout.ts';
import { type Access, writerTime } from './races.ts';
import type { GroupState } from './state.ts';
import { masksOf, provenanceOf } from './taints.ts';

export const LARGEST_ACCESS = 128;

/** The undefined bits of each byte of the latest access that had any. */
export const undefinedBits = new Uint8Array(LARGEST_ACCESS + 8);
const lanes = new DataView(undefinedBits.buffer);

/** Stands for all bits in a lane that was computed. Emitted code undefines a variable afresh with 0xff, which differs. */
const COMPUTED_BITS = 0xfe;

export const localCell = ({ group, view }: Access, granule: number): number =>
  group.block + view.cells + granule * CELL.size;

/** Whether the memory at a real address has undefined bits. If so, they are left in `undefinedBits`. */
export function findUndefinedBits(access: Access, address: number): boolean {
  const { group, site, view, offset } = access;
  const { shadow, region } = view;
  let found = false;
  const end = offset + site.size;
  if (view.space === 'private') {
    const flags = address - offset + group.launch.kernel.privateBytes;
    for (let byte = offset; byte < end; byte++)
      found = note(found, site, byte - offset, group.heap.bytes[flags + byte]);
    return found;
  }
  for (let start = offset, stop; start < end; start = stop) {
    const granule = start >> region.shift;
    stop = Math.min(end, (granule + 1) << region.shift);
    if (view.space === 'local') {
      const time = writerTime(group, view, localCell(access, granule));
      if (time !== 0 && !(time & STAMP.partlyUndefined)) continue;
      for (let byte = start; byte < stop; byte++)
        found = note(found, site, byte - offset, time ? group.undefinedBits![view.data + byte] : 0xff);
    } else if (shadow?.isDoubtful(granule)) {
      const { origin } = shadow.extent;
      const defined = shadow.extent.settled(shadow);
      if (defined.covers(origin + start, origin + stop)) shadow.refineFrom(granule);
      else
        for (let byte = start; byte < stop; byte++)
          found = note(found, site, byte - offset, defined.undefinedBitsOf(origin + byte));
    }
  }
  return found;
}

/** Yields whether any undefined bits have now been `found`. */
function note(found: boolean, { size }: AccessSite, byte: number, bits: number): boolean {
  if (!bits) return found;
  if (!found) undefinedBits.fill(0, 0, size);
  undefinedBits[byte] = bits;
  return true;
}

/** Gives the memory that an access has written its `undefinedBits`. */
export function keepUndefinedBits({ group, site, view, offset }: Access, address: number): void {
  const bits = undefinedBits.subarray(0, site.size);
  if (view.space === 'private') {
    group.heap.bytes.set(bits, address + group.launch.kernel.privateBytes);
  } else if (view.space === 'local') {
    (group.undefinedBits ??= new Uint8Array(group.launch.views.localCells)).set(bits, view.data + offset);
  } else if (view.shadow) {
    const { defined, origin } = view.shadow.extent;
    for (let skip = 0; skip < site.size; skip += site.laneSize)
      defined.setUndefinedBits(origin + offset + skip, bits.subarray(skip, skip + site.laneSize));
  }
}

/** Whether what was read `skip` bytes into an access had been computed. If so, it is now the launch's last undefined. */
export function recallComputed(group: GroupState, address: number, skip: number): boolean {
  const provenance = undefinedBits[skip] === COMPUTED_BITS && group.computed?.get(address + skip);
  if (provenance) group.launch.lastUndefined = provenance;
  return Boolean(provenance);
}

/** Leaves in CONTROL the taints of a read at a real address. */
export function taintLanes(group: GroupState, { size, laneSize }: AccessSite, address: number): void {
  const { words } = group.heap;
  for (let skip = 0, at = CONTROL.operands >> 2; skip < size; skip += laneSize, at += 2) {
    words[at] = recallComputed(group, address, skip)
      ? TAINT.memory | TAINT.computed
      : masksOf(group).taintOf(BigInt.asUintN(8 * laneSize, lanes.getBigUint64(skip, true)), TAINT.memory);
  }
  words[CONTROL.readTaint >> 2] = size === laneSize ? words[CONTROL.operands >> 2] : -1;
}

/** Sets `undefinedBits` for a write to a real address, whose lanes together have this taint. */
export function bitsFromTaints(
  group: GroupState,
  { size, laneSize, location }: AccessSite,
  address: number,
  taint: number,
): void {
  for (let skip = 0, at = CONTROL.operands >> 2; skip < size; skip += laneSize, at += 2) {
    const own = size === laneSize ? taint : group.heap.words[at];
    lanes.setBigUint64(skip, masksOf(group).maskOf(own), true);
    group.computed?.delete(address + skip);
    if (!(own & TAINT.computed)) continue;
    const { origin, storedAt } = provenanceOf(group, own);
    (group.computed ??= new Map()).set(address + skip, { origin, storedAt: storedAt ?? location });
    undefinedBits.fill(COMPUTED_BITS, skip, skip + laneSize);
  }
}

/**
 * Whether an atomic gives single bits a value. A kernel that only sets bits, or only clears them, counts on what the
 * others held, and is better told so at once.
 */
export function fillsBits({ tag, region }: AccessSite): boolean {
  if (tag !== TAG.and && tag !== TAG.or) return false;
  return region.accesses.some((other) => other.tag === (tag === TAG.or ? TAG.and : TAG.or));
}

/** Takes from `undefinedBits` those that such an atomic decides. False if none are left. */
export function fillBits({ heap }: GroupState, { size, tag }: AccessSite): boolean {
  let left = 0;
  for (let i = 0; i < size; i++) {
    const operand = heap.bytes[CONTROL.operands + i];
    left |= undefinedBits[i] &= tag === TAG.and ? operand : ~operand;
  }
  return left !== 0;
}
