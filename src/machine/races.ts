// Judges one access to one granule against those before it (RACE-1), and remembers it.
//
// Only a promise adds an edge: program order, a barrier with the right flag, or an edge that Ordering knows. The
// order in which work-items happened to run never does. Emitted code handles the cells that are plainly in order.

import type { AccessKind, AccessSite } from '../compiler/kernel.ts';
import { CELL, STAMP, TAG } from '../compiler/layout.ts';
import { LIMITS } from '../spec/limits.ts';
import type { RaceCause } from './fault.ts';
import { REACH } from './ordering.ts';
import {
  GLOBAL,
  type GroupState,
  type History,
  IMAGE,
  LOCAL,
  type SharedSpace,
  workItemId,
} from './state.ts';
import type { View } from './views.ts';

/** What a check against a history costs, so that an endless loop of them meets the limit in time. */
const HISTORY_STEPS = 60;

export interface Access {
  group: GroupState;
  site: AccessSite;
  view: View;
  offset: number;
  /** One more than the linear local id, or from FIRST_COPY on, an async copy. */
  who: number;
  time: number;
  reach: number;
}

export const FIRST_COPY = LIMITS.workItemsPerGroup + 1;
export const COPY_IDS = 1023;

/** In place of a writer's time: the cell's accesses are in a History. */
const ESCALATED = -1;
const WRITER = CELL.writer / 4;
const SHARER = CELL.sharer / 4;
/** A search that fails visits the whole graph, so a pair of lines that is known to race is counted only so far. */
const MOST_SEARCHED_REPEATS = 1000;

const MOST_LINES = 2 ** 15;

const spaceOf = ({ space, image }: View): SharedSpace => (space === 'local' ? LOCAL : image ? IMAGE : GLOBAL);
const tagOf = (low: number): number => (low & STAMP.tagMask) >> STAMP.tagShift;
const whoOf = (low: number): number => low >>> STAMP.itemShift;
const lowWord = ({ who, site }: Access): number =>
  (who << STAMP.itemShift) | (site.tag << STAMP.tagShift) | site.mark;

function historiesFor({ group, view }: Pick<Access, 'group' | 'view'>): Map<number, History> {
  return view.space === 'local' ? (group.histories ??= new Map()) : (group.launch.histories ??= new Map());
}

/** The high word of the cell's last plain write. */
export function writerTime(group: GroupState, view: View, cell: number): number {
  const time = group.heap.words[(cell >> 2) + WRITER + 1];
  return time === ESCALATED ? historiesFor({ group, view }).get(cell)!.writerTime : time;
}

/** Says whether a local granule has undefined bits. One that only atomics have written is dated to the group's start. */
export function markWritten(group: GroupState, view: View, cell: number, partlyUndefined: boolean): void {
  const at = (cell >> 2) + WRITER + 1;
  const defined = (time: number): number =>
    (time & STAMP.timeMask || group.firstTime) | (partlyUndefined ? STAMP.partlyUndefined : 0);
  const history = group.heap.words[at] === ESCALATED ? historiesFor({ group, view }).get(cell)! : null;
  if (history) history.writerTime = defined(history.writerTime);
  else group.heap.words[at] = defined(group.heap.words[at]);
}

/** Dates a finished copy's stamps in some cells of local memory to the group's start, so that emitted code passes them. */
export function dateBack(group: GroupState, who: number, from: number, to: number): void {
  const { words } = group.heap;
  for (let at = from >> 2; at < to >> 2; at += SHARER - WRITER) {
    if (whoOf(words[at]) === who && (words[at + 1] & ~STAMP.partlyUndefined) === group.lastTime)
      words[at + 1] += group.firstTime - group.lastTime;
  }
}

export function checkRace(access: Access, cell: number): void {
  const { group, site } = access;
  const { words } = group.heap;
  const at = cell >> 2;
  if (words[at + WRITER + 1] === ESCALATED)
    return checkHistory(access, cell, historiesFor(access).get(cell)!);

  const writerLow = words[at + WRITER];
  const writer = words[at + WRITER + 1];
  const sharerLow = words[at + SHARER];
  const sharer = words[at + SHARER + 1];
  const sameTag = tagOf(sharerLow) === site.tag;
  const inOrder = isInProgramOrder(access, sharer, sharerLow);
  const replaces =
    sharer === 0 || (inOrder && sameTag) || (spaceOf(access.view) === LOCAL && isFenced(access, sharer));
  const merges = sameTag && !access.view.region.exact && access.who < FIRST_COPY;
  if (site.kind !== 'write' && (access.reach < REACH.all || !(replaces || merges))) {
    const sharers = sharer ? [{ tag: tagOf(sharerLow), reach: REACH.all, stamps: [sharer, sharerLow] }] : [];
    const history = { writerTime: writer, writerWho: writerLow, sharers };
    historiesFor(access).set(cell, history);
    words[at + WRITER + 1] = ESCALATED;
    return checkHistory(access, cell, history);
  }

  const afterWriter = requireOrder(access, writer, writerLow, 'write');
  if (site.kind === 'write') {
    requireOrder(access, sharer, sharerLow, kindOf(tagOf(sharerLow)));
    return recordWrite(access, cell);
  }
  if (afterWriter && whoOf(writerLow) >= FIRST_COPY && isInGroup(group, writer)) {
    words[at + WRITER + 1] = (writer & STAMP.partlyUndefined) | group.firstTime;
  }
  if (replaces) {
    words[at + SHARER] = lowWord(access);
    words[at + SHARER + 1] = access.time;
  } else {
    noteUnordered(access, site.tag);
    [words[at + SHARER + 1], words[at + SHARER]] = joined(access, sharer, sharerLow);
  }
}

/** A sharer's stamp, flagged to stand for this access too. */
function joined({ group, site }: Access, high: number, low: number): [number, number] {
  const marked = (low & ~(STAMP.markMask << STAMP.otherMarkShift)) | (site.mark << STAMP.otherMarkShift);
  if (isInGroup(group, high)) return [high, low & STAMP.shared ? low : marked | STAMP.shared];
  return [high | STAMP.manyGroups, high < 0 ? low : marked];
}

function recordWrite(access: Access, cell: number): void {
  const { words } = access.group.heap;
  const at = cell >> 2;
  words[at + WRITER] = lowWord(access);
  words[at + WRITER + 1] = access.time;
  words[at + SHARER] = words[at + SHARER + 1] = 0;
}

function checkHistory(access: Access, cell: number, history: History): void {
  const { site, reach } = access;
  access.group.penalty += HISTORY_STEPS;
  requireOrder(access, history.writerTime, history.writerWho, 'write');
  if (spaceOf(access.view) === LOCAL) {
    history.sharers = history.sharers.filter(({ stamps }) => !isFenced(access, stamps.at(-2)!));
  }
  for (const { tag, reach: otherReach, stamps } of history.sharers) {
    const kind = kindOf(tag);
    const bothAtomic = tag !== TAG.plain && site.tag !== TAG.plain;
    if (bothAtomic && (stamps.length > 2 || !isInProgramOrder(access, stamps[0], stamps[1])))
      noteUnordered(access, tag);
    const covered = bothAtomic ? Math.min(reach, otherReach) : -1;
    if (covered === REACH.all || (kind.endsWith('read') && site.kind.endsWith('read'))) continue;
    for (let i = stamps.length - 2; i >= 0; i -= 2) {
      const inScope = bothAtomic && distance(access, stamps[i], stamps[i + 1]) <= covered;
      if (!inScope && !requireOrder(access, stamps[i], stamps[i + 1], kind)) break;
    }
  }
  if (site.kind !== 'write') return remember(access, history);
  historiesFor(access).delete(cell);
  recordWrite(access, cell);
}

function remember(access: Access, { sharers }: History): void {
  const { site, reach, time, view } = access;
  const list = sharers.find((each) => each.tag === site.tag && each.reach === reach);
  if (!list) return void sharers.push({ tag: site.tag, reach, stamps: [time, lowWord(access)] });
  const { stamps } = list;
  while (stamps.length && isInProgramOrder(access, stamps.at(-2)!, stamps.at(-1)!)) stamps.length -= 2;
  const last = stamps.length - 2;
  const isCopy = (low: number): boolean => whoOf(low) >= FIRST_COPY;
  if (last < 0 || view.region.exact || isCopy(lowWord(access)) || isCopy(stamps[last + 1])) {
    stamps.push(time, lowWord(access));
  } else {
    stamps.splice(last, 2, ...joined(access, stamps[last], stamps[last + 1]));
  }
}

/** Two atomics met in no fixed order. Unless they commute, another schedule may give another result (OPEN-18). */
function noteUnordered({ group, site }: Access, otherTag: number): void {
  if (site.tag === TAG.ordered || site.tag !== otherTag) group.launch.orderSensitive ??= site.location;
}

function kindOf(tag: number): AccessKind {
  return tag === TAG.plain ? 'read' : tag === TAG.load ? 'atomic-read' : 'atomic-write';
}

function isInGroup(group: GroupState, high: number): boolean {
  const time = high & STAMP.timeMask;
  return high > 0 && time >= group.firstTime && time <= group.lastTime;
}

function isFenced({ group, view }: Access, high: number): boolean {
  const fence = group.fences[spaceOf(view)];
  return isInGroup(group, high) && (high & STAMP.timeMask) < fence;
}

/** Ordered whatever the atomics do: by a barrier, a wait for a copy, or being one work-item's. */
function isInProgramOrder(access: Access, high: number, low: number): boolean {
  const { group } = access;
  if (high === 0 || isFenced(access, high)) return true;
  if (!isInGroup(group, high)) return false;
  const who = whoOf(low);
  if (who >= FIRST_COPY) return who === access.who || !group.copies?.has(who);
  return group.size === 1 || (who === access.who && !(low & STAMP.shared));
}

function distance({ group, who }: Access, high: number, low: number): number {
  if (!isInGroup(group, high)) return REACH.all;
  const { subGroupSize } = group.launch.options;
  const together = Math.floor((whoOf(low) - 1) / subGroupSize) === Math.floor((who - 1) / subGroupSize);
  return together && !(low & STAMP.shared) ? REACH.subGroup : REACH.workGroup;
}

/** Reports a race unless the stamp happens before the access. */
export function requireOrder(access: Access, high: number, low: number, kind: AccessKind): boolean {
  return isInProgramOrder(access, high, low) || requireEdge(access, high, low, kind);
}

function requireEdge(access: Access, high: number, low: number, kind: AccessKind): boolean {
  const { group, site, view, who } = access;
  const { launch } = group;
  const item = who < FIRST_COPY ? who - 1 : 0;
  const time = high & STAMP.timeMask;
  const owner = Math.floor((time - 1) / launch.timeSpan);
  const copied = whoOf(low) >= FIRST_COPY;
  // Where the stamp's own access is in order, the race is with one of the others that it stands for.
  const withOthers = isInProgramOrder(access, time, low & ~STAMP.shared);
  const mark = (withOthers ? low >> STAMP.otherMarkShift : low) & STAMP.markMask;
  const leftMark = (each: AccessSite): boolean => each.mark === mark && each.kind === kind;
  const { line, location } = view.region.accesses.find(leftMark)!;
  const pair = Math.min(line, site.line) * MOST_LINES + Math.max(line, site.line);
  if (launch.ordering && high > 0 && !(low & STAMP.shared) && !(copied && owner === group.number)) {
    if ((launch.faults.find(launch.kernel, 'race', pair)?.count ?? 0) >= MOST_SEARCHED_REPEATS) return false;
    const since = copied ? owner * launch.timeSpan + 1 : time;
    if (launch.ordering.precedes(since, whoOf(low) - 1, group, item, spaceOf(view))) {
      // The edge came from the order that the atomics took this time, unless only sub-group barriers made it.
      if (launch.kernel.ordering!.atomics) launch.orderSensitive ??= site.location;
      return true;
    }
  }
  group.report('race', pair, site.location, item, () => {
    const other = copied || withOthers ? null : workItemId(launch, owner, whoOf(low) - 1);
    const cause = causeOf(access, high, low, kind);
    const lines = new Map(view.region.accesses.filter(leftMark).map((each) => [each.line, each.location]));
    return {
      kind: 'race',
      element: view.element(access.offset, site.size),
      earlier: { kind, location, alternatives: [...lines.values()].slice(1), item: other, copy: copied },
      access: site.kind,
      copy: who >= FIRST_COPY,
      isImage: view.image !== null,
      cause,
      subGroupSize: launch.options.subGroupSize,

      barrier: cause === 'fence-flags' ? group.lastBarrier : null,
    };
  });
  return false;
}

function causeOf(access: Access, high: number, low: number, kind: AccessKind): RaceCause {
  const { group, site, view, who } = access;
  const { ordering, kernel } = group.launch;
  const time = high & STAMP.timeMask;
  const atomics = [kind, site.kind].filter((each) => each.startsWith('atomic')).length;
  if (atomics === 2) return 'atomic-scope';
  if (!isInGroup(group, high)) return 'other-group';
  const narrow = kernel.stops.flatMap((stop) =>
    stop.kind === 'barrier' && stop.subGroup ? [stop.location] : [],
  );
  const isApart = distance(access, high, low) > REACH.subGroup;
  // A work-group barrier of sub-group scope is both kinds of barrier at one place.
  if (time < group.lastBarrierTime)
    return isApart && narrow.includes(group.lastBarrier!) ? 'other-sub-group' : 'fence-flags';
  if (Math.max(who, whoOf(low)) >= FIRST_COPY) return 'async-copy';
  const other = view.space === 'local' ? GLOBAL : LOCAL;
  if (ordering?.reaches(ordering.knownTo(group, who - 1, other), time, whoOf(low) - 1, other))
    return 'other-space';
  return isApart && narrow.length ? 'other-sub-group' : 'no-barrier';
}
