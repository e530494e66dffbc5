// What the machine keeps so that a loop can be rehearsed on an older value: see compiler/lower/rehearsal.ts.

import type { AccessSite, Stop } from '../compiler/kernel.ts';
import { CONTROL } from '../compiler/layout.ts';
import { type Change, GLOBAL, type GroupState, LOCAL } from './state.ts';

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

/** The address of a copy of what the object held before its last change, or 0 if this work-item cannot have seen that. */
export function earlierValue(
  group: GroupState,
  { size }: AccessSite,
  handle: number,
  offset: number,
): number {
  const { launch, item, heap } = group;
  const view = launch.views.at(handle);
  if (!view || offset < 0 || offset + size > view.size) return 0;
  const space = view.space === 'local' ? LOCAL : GLOBAL;
  const address = (space === LOCAL ? group.block : 0) + view.data + offset;
  const change = changesAt(group, address).get(address);
  if (!change) return 0;
  if (change.group === group.number && (change.item === item || change.time < group.lastBarrierTime))
    return 0;
  if (launch.ordering?.precedes(change.time, change.item, group, item, space)) return 0;
  heap.words.set([change.low, change.high], CONTROL.staging >> 2);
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
