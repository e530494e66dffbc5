// Checks a memory access in full. Emitted code comes here whenever its own quick test fails.

import type { AccessSite } from '../compiler/kernel.ts';
import { CONTROL, MARK, TAG, TAINT } from '../compiler/layout.ts';
import type { FaultDetail } from './fault.ts';
import type { KernelAccess } from './machine.ts';
import { REACH, reachOf } from './ordering.ts';
import { checkOwner } from './owners.ts';
import { type Access, checkRace, markWritten } from './races.ts';
import { GLOBAL, type GroupState, LOCAL } from './state.ts';
import { reportUndefined } from './taints.ts';
import {
  bitsFromTaints,
  fillBits,
  fillsBits,
  findUndefinedBits,
  keepUndefinedBits,
  LARGEST_ACCESS,
  localCell,
  taintLanes,
  undefinedBits,
} from './undefined-bits.ts';
import type { View } from './views.ts';

/** A refused access takes about as long as this many steps of a loop. */
const REFUSAL_STEPS = 32;

/** The import `access`. `operand` is the taint of a write or the scope of an atomic. */
export function locate(
  group: GroupState,
  site: AccessSite,
  handle: number,
  offset: number,
  operand: number,
): number {
  const { item } = group;
  const view = group.launch.views.at(handle);
  const isScratch = view?.space === 'private' || view?.space === 'local';
  const isResult = site.kind === 'write' && (operand & TAINT.computed) !== 0 && !isScratch;
  if (isResult) reportUndefined(group, item, operand, 'result', site.location);
  if (!admit(group, item, site, view, offset)) return refuse(group, site);
  if (site.tag !== TAG.plain && view.space === 'private')
    group.report('misuse', site.location.line, site.location, item, () => ({
      kind: 'misuse',
      misuse: 'private-atomic',
    }));
  const reach =
    site.tag === TAG.plain ? REACH.all : reachOf(operand, view.space === 'local' ? LOCAL : GLOBAL);
  const access = { group, site, view, offset, who: item + 1, time: group.timeOf(item), reach };
  const isUndefined = site.kind === 'write' && operand !== 0 && !isResult;
  if (isUndefined) bitsFromTaints(group, site, realAddress(group, item, view, offset), operand);
  const address = perform(access, isUndefined);
  if (site.kind === 'read' && group.heap.words[CONTROL.readTaint >> 2]) taintLanes(group, site, address);
  return address;
}

const writes = ({ kind }: AccessSite): boolean => kind === 'write' || kind === 'atomic-write';

function allows(access: KernelAccess, site: AccessSite): boolean {
  return access === 'read-write' || (access === 'read-only' ? !writes(site) : writes(site) && !site.usesOld);
}

/** Reports an access that is out of bounds, forbidden or to freed memory. False if it cannot be made. */
export function admit(
  group: GroupState,
  item: number,
  site: AccessSite,
  view: View | null,
  offset: number,
): view is View {
  const isInside = view !== null && offset >= 0 && offset + site.size <= view.size;
  if (isInside && (!view.extent || (allows(view.extent.access, site) && !view.extent.gone))) return true;
  return admitDoubtful(group, item, site, view, offset);
}

/** Apart from `admit`, since a function with closures allocates at every call. */
function admitDoubtful(
  group: GroupState,
  item: number,
  site: AccessSite,
  view: View | null,
  offset: number,
): boolean {
  const { kind: access, size, line, location } = site;
  const refusal =
    !view || offset < 0 || offset + size > view.size ? 'out-of-bounds' : view.extent?.gone && 'freed';
  if (refusal) {
    group.penalty += REFUSAL_STEPS;
    group.report(refusal, line, location, item, (): FaultDetail => {
      const element = view && view.element(offset, size);
      if (refusal === 'freed') return { kind: refusal, access, element: element! };
      return { kind: refusal, access, element, address: ((view?.address ?? 0) + offset) >>> 0 };
    });
    return false;
  }
  const allowed = view!.extent?.access ?? 'read-write';
  if (!allows(allowed, site)) {
    group.report('forbidden-access', line, location, item, () => {
      const forbidden = allowed === 'read-only' ? 'write' : 'read';
      return { kind: 'forbidden-access', access: forbidden, element: view!.element(offset, size) };
    });
    return !writes(site) || view!.space !== 'constant';
  }
  return true;
}

/** Where a refused access goes instead: it reads zeros and writes nothing. */
function refuse({ heap }: GroupState, { kind }: AccessSite): number {
  heap.words[CONTROL.readTaint >> 2] = 0;
  if (kind === 'read') return CONTROL.zeros;
  if (kind !== 'write') heap.bytes.fill(0, CONTROL.sink, CONTROL.sink + LARGEST_ACCESS);
  return CONTROL.sink;
}

export function realAddress(group: GroupState, item: number, { space, data }: View, offset: number): number {
  return (space === 'private' ? group.recordOf(item) : space === 'local' ? group.block : 0) + data + offset;
}

/**
 * Makes an admitted access and yields its real address. A write `isUndefined` if it is to leave `undefinedBits` in
 * memory. A read that finds such bits leaves them there, and says so in CONTROL.
 */
export function perform(access: Access, isUndefined: boolean): number {
  const { group, site, view, offset } = access;
  const { launch, heap } = group;
  const address = realAddress(group, access.who - 1, view, offset);
  const found = site.kind !== 'write' && findUndefinedBits(access, address);
  const fills = found && fillsBits(site);
  if (found) {
    const element = view.element(offset, site.size);
    launch.lastUndefined = {
      origin: { location: site.location, element, name: element.name },
      storedAt: null,
    };
    if (site.usesOld && !fills) reportUndefined(group, access.who - 1, TAINT.memory, 'atomic', site.location);
  }
  const definesAtomically = found && site.kind === 'atomic-write';
  const leavesUndefined = fills ? fillBits(group, site) : isUndefined;
  if (view.space === 'local') touchLocal(access, leavesUndefined, definesAtomically);
  else if (view.shadow) touchGlobal(access, isUndefined);
  if (leavesUndefined || definesAtomically || (view.space === 'private' && site.kind === 'write')) {
    if (!leavesUndefined) undefinedBits.fill(0, 0, site.size);
    keepUndefinedBits(access, address);
  }
  heap.words[CONTROL.readTaint >> 2] = found ? TAINT.memory : 0;
  return address;
}

function touchLocal(access: Access, leavesUndefined: boolean, definesAtomically: boolean): void {
  const { group, site, view, offset } = access;
  const { shift, cells } = view.region;
  const last = (offset + site.size - 1) >> shift;
  for (let granule = offset >> shift; cells !== 'none' && granule <= last; granule++) {
    const cell = localCell(access, granule);
    checkRace(access, cell);
    if (leavesUndefined || definesAtomically) markWritten(group, view, cell, leavesUndefined);
  }
}

function touchGlobal(access: Access, isUndefined: boolean): void {
  const { group, site, view, offset } = access;
  const shadow = view.shadow!;
  const { shift } = view.region;
  const { cells } = shadow;
  for (let granule = offset >> shift; granule << shift < offset + site.size; granule++) {
    if (cells === 'stamps') checkRace(access, shadow.cellOf(granule));
    if (cells === 'owners' && !checkOwner(access, shadow, granule)) continue;
    const at = shadow.markAt(granule, site.kind);
    group.heap.bytes[at] = isUndefined ? MARK.writtenUndefined : site.mark;
  }
  if (isUndefined) shadow.undefinedWrite = site;
}

/** Reads one word for a built-in, on behalf of a work-item. */
export function readWord(
  group: GroupState,
  item: number,
  site: AccessSite,
  handle: number,
  offset: number,
): number {
  const view = group.launch.views.at(handle);
  if (!admit(group, item, site, view, offset)) return 0;
  const address = perform(
    { group, site, view, offset, who: item + 1, time: group.timeOf(item), reach: REACH.all },
    false,
  );
  if (group.heap.words[CONTROL.readTaint >> 2])
    reportUndefined(group, item, TAINT.memory, 'argument', site.location);
  return group.heap.data.getInt32(address, true);
}
