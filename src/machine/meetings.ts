// What happens once work-items have stopped at a barrier or another built-in that all must reach (WG-1 to WG-5, SG-2).

import { FENCE_FLAG_BITS, type Meeting, type Stop } from '../compiler/kernel.ts';
import { CONTROL } from '../compiler/layout.ts';
import { FENCE_FLAGS } from '../spec/builtins/constants.ts';
import { awaitCopies, startCopy } from './async-copy.ts';
import { exchange } from './collectives.ts';
import { GLOBAL, type GroupState, IMAGE, LOCAL, workItemId } from './state.ts';

/** Where each work-item waits, by linear local id. Stop 0 stands for one that does not. */
export interface Arrivals {
  stops: Int32Array;
  keys: Int32Array;
}

const meetingAt = (group: GroupState, stop: number): Stop & Meeting =>
  group.launch.kernel.stops[stop] as Stop & Meeting;

/** The image flag came with `read_write` images. For the others, the global flag is all that OpenCL 1.x has. */
const readsOwnImages = ({ launch }: GroupState): boolean =>
  launch.kernel.entry.info.parameters.some((each) => each.kind === 'image' && each.access === 'read_write');

/** Fence flags as a bit for each SharedSpace. */
export function spacesOf(group: GroupState, flags: number): number {
  const { CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE, CLK_IMAGE_MEM_FENCE } = FENCE_FLAGS;
  const images = flags & CLK_IMAGE_MEM_FENCE || (flags & CLK_GLOBAL_MEM_FENCE && !readsOwnImages(group));
  return (
    (flags & CLK_LOCAL_MEM_FENCE ? 1 << LOCAL : 0) |
    (flags & CLK_GLOBAL_MEM_FENCE ? 1 << GLOBAL : 0) |
    (images ? 1 << IMAGE : 0)
  );
}

let everybody: number[] = [];

function everybodyIn({ size }: GroupState): number[] {
  return everybody.length === size ? everybody : (everybody = [...Array(size).keys()]);
}

/** Carries out a meeting of `items`, in order of their ids, or of the whole group. */
export function hold(group: GroupState, stop: number, key: number, items: number[] | null): void {
  const meeting = meetingAt(group, stop);
  const spaces = spacesOf(group, key & FENCE_FLAG_BITS);
  group.watcher?.met(meeting, items, companyOf(group, items?.[0] ?? 0, stop));
  if (meeting.kind === 'barrier' && !meeting.subGroup) return passBarrier(group, meeting, spaces);
  const company = companyOf(group, items?.[0] ?? 0, stop);
  const members = items ?? everybodyIn(group);
  if (meeting.kind === 'barrier') group.launch.ordering?.subGroupBarrier(group, members, spaces);
  else if (meeting.kind === 'collective')
    exchange(group, members, meeting, members.length === company[1] - company[0]);
  else if (meeting.kind === 'async-copy') startCopy(group, members, meeting);
  else awaitCopies(group, members, meeting);
}

function passBarrier(group: GroupState, { location }: Stop, spaces: number): void {
  const { ordering, options } = group.launch;
  group.tick();
  for (let space = LOCAL; space <= IMAGE; space++)
    if (spaces & (1 << space)) group.fences[space] = group.time;
  group.lastBarrier = location;
  group.lastBarrierTime = group.time;
  group.publishTime();
  ordering?.barrier(group, spaces);
  options.services.barrier(location, group.heap.words[CONTROL.budget >> 2] >>> 0);
}

/** The ids of the work-items that must come to a meeting at which `item` waits: from the first up to the second. */
function companyOf(group: GroupState, item: number, stop: number): [number, number] {
  if (!meetingAt(group, stop).subGroup) return [0, group.size];
  const { subGroupSize } = group.launch.options;
  const first = item - (item % subGroupSize);
  return [first, Math.min(first + subGroupSize, group.size)];
}

/**
 * Holds the meetings that everybody has come to, and takes those who may go on out of `arrivals`. If there is none and
 * the group is `stuck`, it has diverged: that is reported, and each meeting is held with those who came.
 */
export function holdMeetings(group: GroupState, arrivals: Arrivals, stuck: boolean): boolean {
  const { stops, keys } = arrivals;
  const parties: { items: number[]; complete: boolean }[] = [];
  const counted = new Uint8Array(group.size);
  for (let item = 0; item < group.size; item++) {
    if (!stops[item] || counted[item]) continue;
    const [first, end] = companyOf(group, item, stops[item]);
    const items: number[] = [];
    for (let other = item; other < end; other++) {
      if (stops[other] !== stops[item] || keys[other] !== keys[item]) continue;
      items.push(other);
      counted[other] = 1;
    }
    parties.push({ items, complete: items.length === end - first });
  }
  const diverged = stuck && !parties.some(({ complete }) => complete);
  if (diverged) {
    const party = parties.find(({ items }) => meetingAt(group, stops[items[0]]).subGroup) ?? parties[0];
    reportDivergence(group, party.items[0], arrivals);
  }
  const held = parties.filter(({ complete }) => complete || diverged);
  for (const { items } of held) {
    hold(group, stops[items[0]], keys[items[0]], items);
    for (const item of items) stops[item] = 0;
  }
  return held.length > 0;
}

function reportDivergence(group: GroupState, item: number, { stops, keys }: Arrivals): void {
  const stop = stops[item];
  const { name, subGroup, location } = meetingAt(group, stop);
  let [absent] = companyOf(group, item, stop);
  while (stops[absent] === stop && keys[absent] === keys[item]) absent++;
  const instead = stops[absent] === 0 ? 'returned' : stops[absent] === stop ? 'arguments' : 'elsewhere';
  group.report('divergence', stop * group.launch.kernel.stops.length + stops[absent], location, item, () => ({
    kind: 'divergence',
    name,
    subGroup,
    other: workItemId(group.launch, group.number, absent),
    instead,
    otherLocation: instead === 'elsewhere' ? meetingAt(group, stops[absent]).location : null,
  }));
}
