// What happens once work-items have stopped at a barrier or another built-in that all must reach (WG-1 to WG-5, SG-2).

import { FENCE_FLAG_BITS, type Meeting, type Stop } from '../compiler/kernel.ts';
import { CONTROL } from '../compiler/layout.ts';
import { FENCE_FLAGS } from '../spec/builtins/constants.ts';
import { awaitCopies, startCopy } from './async-copy.ts';
import { exchange } from './collectives.ts';
import { GLOBAL, type GroupState, LOCAL, workItemId } from './state.ts';

/** A work-item at a stop. */
export interface Arrival {
  item: number;
  /** In the running order. */
  position: number;
  stop: number;
  key: number;
}

const meetingAt = (group: GroupState, stop: number): Stop & Meeting =>
  group.launch.kernel.stops[stop] as Stop & Meeting;

/** Fence flags as a bit for each SharedSpace. An image lies in global memory. */
export function spacesOf(flags: number): number {
  const { CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE, CLK_IMAGE_MEM_FENCE } = FENCE_FLAGS;
  return (
    (flags & CLK_LOCAL_MEM_FENCE ? 1 << LOCAL : 0) |
    (flags & (CLK_GLOBAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE) ? 1 << GLOBAL : 0)
  );
}

/** Carries out a meeting of `items`, in order of their ids, or of the whole group. */
export function hold(group: GroupState, stop: number, key: number, items: number[] | null): void {
  const meeting = meetingAt(group, stop);
  const spaces = spacesOf(key & FENCE_FLAG_BITS);
  if (meeting.kind === 'barrier' && !meeting.subGroup) return passBarrier(group, meeting, spaces);
  const members = items ?? Array.from({ length: group.size }, (_, item) => item);
  if (meeting.kind === 'barrier') group.launch.ordering?.subGroupBarrier(group, members, spaces);
  else if (meeting.kind === 'collective') exchange(group, members, meeting);
  else if (meeting.kind === 'async-copy') startCopy(group, members, meeting);
  else awaitCopies(group, members, meeting);
}

function passBarrier(group: GroupState, { location }: Stop, spaces: number): void {
  const { ordering, options } = group.launch;
  group.tick();
  if (spaces & (1 << LOCAL)) group.fences[LOCAL] = group.time;
  if (spaces & (1 << GLOBAL)) group.fences[GLOBAL] = group.time;
  group.lastBarrier = location;
  group.lastBarrierTime = group.time;
  group.publishTime();
  ordering?.barrier(group, spaces);
  options.services.barrier(location, group.heap.words[CONTROL.budget >> 2] >>> 0);
}

/** The ids of the work-items that must come to a meeting at which `item` waits. */
function companyOf(group: GroupState, { item, stop }: Arrival): { first: number; count: number } {
  if (!meetingAt(group, stop).subGroup) return { first: 0, count: group.size };
  const { subGroupSize } = group.launch.options;
  const first = item - (item % subGroupSize);
  return { first, count: Math.min(subGroupSize, group.size - first) };
}

/**
 * Holds the meetings that everybody has come to, and yields who may go on. If there is none and the group is `stuck`,
 * it has diverged: that is reported, and each meeting is held with those who came.
 */
export function holdMeetings(group: GroupState, waiting: Arrival[], stuck: boolean): Set<Arrival> {
  const byItem: (Arrival | undefined)[] = Array.from({ length: group.size });
  for (const arrival of waiting) byItem[arrival.item] = arrival;
  const parties = new Map<string, Arrival[]>();
  for (const arrival of byItem) {
    if (!arrival) continue;
    const name = `${arrival.stop} ${arrival.key} ${companyOf(group, arrival).first}`;
    if (!parties.get(name)?.push(arrival)) parties.set(name, [arrival]);
  }
  let held = [...parties.values()].filter((party) => party.length === companyOf(group, party[0]).count);
  if (!held.length && stuck) {
    held = [...parties.values()];
    reportDivergence(
      group,
      (held.find(([{ stop }]) => meetingAt(group, stop).subGroup) ?? held[0])[0],
      byItem,
    );
  }
  for (const party of held)
    hold(
      group,
      party[0].stop,
      party[0].key,
      party.map(({ item }) => item),
    );
  return new Set(held.flat());
}

function reportDivergence(group: GroupState, arrival: Arrival, byItem: (Arrival | undefined)[]): void {
  const { name, subGroup, location } = meetingAt(group, arrival.stop);
  let absent = companyOf(group, arrival).first;
  while (byItem[absent]?.stop === arrival.stop && byItem[absent]?.key === arrival.key) absent++;
  const other = byItem[absent];
  const elsewhere = other && other.stop !== arrival.stop ? meetingAt(group, other.stop).location : null;
  const site = arrival.stop * group.launch.kernel.stops.length + (other?.stop ?? 0);
  group.report('divergence', site, location, arrival.item, () => ({
    kind: 'divergence',
    name,
    subGroup,
    other: workItemId(group.launch, group.number, absent),
    instead: elsewhere ? 'elsewhere' : other ? 'arguments' : 'returned',
    otherLocation: elsewhere,
  }));
}
