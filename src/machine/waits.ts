// What the machine keeps so that a loop can be rehearsed on an older value: see compiler/lower/rehearsal.ts.

import type { AccessSite, Stop } from '../compiler/kernel.ts';
import { CONTROL } from '../compiler/layout.ts';
import { realAddress } from './access.ts';
import { type Change, type GroupState, LOCAL } from './state.ts';

/** What noting a change costs, so that an endless loop of them meets the limit in time. */
const CHANGE_STEPS = 50;

function changesAt(group: GroupState, address: number): Map<number, Change> {
  return group.spaceAt(address) === LOCAL
    ? (group.changes ??= new Map())
    : (group.launch.changes ??= new Map());
}

/** An atomic has just replaced the two words `low` and `high` at a real address. */
export function noteChange(group: GroupState, address: number, low: number, high: number): void {
  const { item } = group;
  group.penalty += CHANGE_STEPS;
  changesAt(group, address).set(address, { low, high, group: group.number, item, time: group.timeOf(item) });
}

/** The last change of an object, unless the running work-item is sure to have seen it. */
function unseenChange(group: GroupState, address: number): Change | null {
  const { launch, item } = group;
  const change = changesAt(group, address).get(address);
  if (!change) return null;
  if (change.group === group.number && (change.item === item || change.time < group.lastBarrierTime))
    return null;
  return launch.ordering?.precedes(change.time, change.item, group, item, group.spaceAt(address))
    ? null
    : change;
}

/** The real address of a copy of what the object held before such a change; else of the object, or 0. */
export function earlierValue(
  group: GroupState,
  { size, kind }: AccessSite,
  handle: number,
  offset: number,
  mustBeEarlier: boolean,
): number {
  const view = group.launch.views.at(handle);
  if (!view || view.extent?.gone || offset < 0 || offset + size > view.size) return 0;
  const address = realAddress(group, group.item, view, offset);
  const change = kind.startsWith('atomic') && unseenChange(group, address);
  if (!change) return mustBeEarlier ? 0 : address;
  group.heap.words.set([change.low, change.high], CONTROL.staging >> 2);
  return CONTROL.staging;
}

export function reportSpin(
  group: GroupState,
  { name, local, location }: Stop & { kind: 'spin' },
  item: number,
): void {
  const { faults, kernel, groupCounts } = group.launch;
  if (faults.find(kernel, 'spin', location.line)) return;
  const sameGroup = local || groupCounts.every((count) => count === 1);
  group.report('spin', location.line, location, item, () => ({ kind: 'spin', name, sameGroup }));
}
