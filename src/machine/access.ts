// Checks a memory access in full. Emitted code comes here whenever its own quick test fails.

import type { AccessSite, UndefinedUse } from '../compiler/kernel.ts';
import { CELL, CONTROL, MARK, STAMP, TAG, TAINT } from '../compiler/layout.ts';
import type { Location } from '../trace/location.ts';
import type { FaultDetail } from './fault.ts';
import { REACH, reachOf } from './ordering.ts';
import { checkOwner } from './owners.ts';
import { type Access, checkRace, markWritten, writerTime } from './races.ts';
import { GLOBAL, type GroupState, LOCAL } from './state.ts';
import type { View } from './views.ts';

/** A refused access takes about as long as this many steps of a loop. */
const REFUSAL_STEPS = 32;
const LARGEST_ACCESS = 128;

/** The import `access`. `operand` is the taint of a write or the scope of an atomic. */
export function locate(
  group: GroupState,
  site: AccessSite,
  handle: number,
  offset: number,
  operand: number,
  undefinedLanes: number,
): number {
  const { item } = group;
  const view = group.launch.views.at(handle);
  const computed = site.kind === 'write' && operand < 0;
  if (computed) reportUndefined(group, item, operand, 'result', site.location);
  if (!admit(group, item, site, view, offset)) return refuse(group, site);
  const reach =
    site.tag === TAG.plain ? REACH.all : reachOf(operand, view.space === 'local' ? LOCAL : GLOBAL);
  const access = { group, site, view, offset, who: item + 1, time: group.timeOf(item), reach };
  return perform(access, computed ? 0 : undefinedLanes);
}

/** Reports an access that is out of bounds, forbidden or to freed memory. False if it cannot be made. */
export function admit(
  group: GroupState,
  item: number,
  site: AccessSite,
  view: View | null,
  offset: number,
): view is View {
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
  const writes = access.endsWith('write');
  if (allowed === 'read-only' ? writes : allowed === 'write-only' && (!writes || site.usesOld)) {
    group.report('forbidden-access', line, location, item, () => {
      const forbidden = allowed === 'read-only' ? 'write' : 'read';
      return { kind: 'forbidden-access', access: forbidden, element: view!.element(offset, size) };
    });
    return !writes || view!.space !== 'constant';
  }
  return true;
}

/** Where a refused access goes instead: it reads zeros and writes nothing. */
function refuse({ heap }: GroupState, { kind }: AccessSite): number {
  heap.words[CONTROL.undefinedLanes >> 2] = 0;
  if (kind === 'read') return CONTROL.zeros;
  if (kind !== 'write') heap.bytes.fill(0, CONTROL.sink, CONTROL.sink + LARGEST_ACCESS);
  return CONTROL.sink;
}

/** Makes an admitted access: yields its real address, and for a read leaves its undefined lanes in CONTROL. */
export function perform(access: Access, undefinedLanes: number): number {
  const { group, site, view, offset } = access;
  const { launch, heap } = group;
  const base =
    view.space === 'private' ? group.recordOf(access.who - 1) : view.space === 'local' ? group.block : 0;
  const address = base + view.data + offset;
  let found = 0;
  for (let lane = 0; site.kind !== 'write' && lane * site.laneSize < site.size; lane++) {
    if (!isDefined(access, address, lane * site.laneSize, site.laneSize)) found |= 1 << lane;
  }
  if (found) {
    const element = view.element(offset, site.size);
    launch.lastUndefined = { location: site.location, element, name: element.name };
    if (site.usesOld) reportUndefined(group, access.who - 1, 1, 'atomic', site.location);
  }
  const definesAtomically = found !== 0 && site.kind === 'atomic-write';
  if (view.space === 'private') {
    if (site.kind === 'write' || definesAtomically) {
      flagBytes(heap.bytes, address + launch.kernel.privateBytes, site, undefinedLanes);
    }
  } else if (view.space === 'local') {
    touchLocal(access, undefinedLanes, definesAtomically);
  } else if (view.shadow) {
    touchGlobal(access, undefinedLanes, definesAtomically);
  }
  heap.words[CONTROL.undefinedLanes >> 2] = found;
  return address;
}

function flagBytes(
  flags: Uint8Array,
  start: number,
  { size, laneSize }: AccessSite,
  undefinedLanes: number,
): void {
  for (let i = 0; i < size; i++) flags[start + i] = (undefinedLanes >> Math.floor(i / laneSize)) & 1;
}

const localCell = (group: GroupState, view: View, granule: number): number =>
  group.block + view.cells + granule * CELL.size;

/** Of the `size` bytes that lie `skip` into the access. */
function isDefined({ group, view, offset }: Access, address: number, skip: number, size: number): boolean {
  const { shadow, region } = view;
  if (view.space === 'private') {
    const flags = address + group.launch.kernel.privateBytes + skip;
    for (let i = 0; i < size; i++) if (group.heap.bytes[flags + i]) return false;
    return true;
  }
  const end = offset + skip + size;
  for (let start = offset + skip; start < end;) {
    const granule = start >> region.shift;
    const stop = Math.min(end, (granule + 1) << region.shift);
    if (view.space === 'local') {
      const time = writerTime(group, view, localCell(group, view, granule));
      if (time === 0) return false;
      const partly = time & STAMP.partlyUndefined;
      if (partly && group.undefinedBytes!.subarray(view.data + start, view.data + stop).includes(1))
        return false;
    } else if (shadow?.isDoubtful(granule)) {
      const { extent } = shadow;
      if (!extent.settled(shadow).covers(extent.origin + start, extent.origin + stop)) return false;
      shadow.refineFrom(granule);
    }
    start = stop;
  }
  return true;
}

function touchLocal(access: Access, undefinedLanes: number, definesAtomically: boolean): void {
  const { group, site, view, offset } = access;
  const { shift, cells } = view.region;
  const [first, last] = [offset >> shift, (offset + site.size - 1) >> shift];
  if (undefinedLanes) {
    group.undefinedBytes ??= new Uint8Array(group.launch.views.localCells);
    flagBytes(group.undefinedBytes, view.data + offset, site, undefinedLanes);
  }
  for (let granule = first; cells !== 'none' && granule <= last; granule++) {
    const cell = localCell(group, view, granule);
    checkRace(access, cell);
    if (undefinedLanes) group.heap.words[((cell + CELL.writer) >> 2) + 1] |= STAMP.partlyUndefined;
    if (definesAtomically) markWritten(group, view, cell);
  }
}

function touchGlobal(access: Access, undefinedLanes: number, definesAtomically: boolean): void {
  const { group, site, view, offset } = access;
  const shadow = view.shadow!;
  const { shift, cells } = view.region;
  const { defined, origin } = shadow.extent;
  for (let granule = offset >> shift; granule << shift < offset + site.size; granule++) {
    if (cells === 'stamps') checkRace(access, shadow.cellOf(granule));
    if (cells === 'owners' && !checkOwner(access, shadow, granule)) continue;
    const at = shadow.markAt(granule, site.kind);
    group.heap.bytes[at] = undefinedLanes ? MARK.writtenUndefined : site.mark;
  }
  if (undefinedLanes) shadow.undefinedWrite = site;
  if (!undefinedLanes && !definesAtomically) return;
  for (let lane = 0; lane * site.laneSize < site.size; lane++) {
    const start = origin + offset + lane * site.laneSize;
    defined.set(start, start + site.laneSize, !((undefinedLanes >> lane) & 1));
  }
}

/** Reports the use of a value with this taint. */
export function reportUndefined(
  group: GroupState,
  item: number,
  taint: number,
  use: UndefinedUse,
  at: Location,
): void {
  const { kernel, lastUndefined } = group.launch;
  group.report('undefined', at.line, at, item, () => {
    const bit = 31 - Math.clz32(taint & -taint);
    const variable = kernel.undefinedVariables[bit - TAINT.firstVariable];
    const declared = variable ? { location: variable.location, element: null, name: variable.name } : null;
    return { kind: 'undefined', use, origin: bit < TAINT.firstVariable ? lastUndefined : declared };
  });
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
    0,
  );
  if (group.heap.words[CONTROL.undefinedLanes >> 2])
    reportUndefined(group, item, 1, 'argument', site.location);
  return group.heap.data.getInt32(address, true);
}
