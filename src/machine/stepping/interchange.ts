// Proves from one run that it does not matter who wins a launch's contests: tickets, job queues, the last group done.
//
// Suppose that all who contend for an object are in the same state, so that what one does next, its segment, depends
// only on the value that it gets. The k-th step on the object then gets the same value and runs the same segment in
// every order, whoever takes it, and the segment ends or comes to a contest in a state that is again fixed. So every
// order makes the same accesses and leaves the same memory, provided that no segment sees another's work.
//
// The checks for races credited each work-item with its own past, which in another order is someone else's. So here
// two segments may share memory only where something orders them whoever runs them.

import { TAG } from '../../compiler/layout.ts';
import { addTo } from '../../trace/multimap.ts';
import { releasedToAll } from '../ordering.ts';
import { GLOBAL } from '../state.ts';
import { type Contest, spansGroups } from './contests.ts';
import type { StepLog } from './step-log.ts';
import {
  type Actor,
  areFenced,
  isLocal,
  isStep,
  LOCAL_SPAN,
  mayWrite,
  type Step,
  type Touch,
} from './steps.ts';

const MOST_COMPARISONS = 4_000_000;

interface Segment {
  step: Step;
  /** The steps of its contest that were taken in the common state. */
  rivals: Step[];
  /** Another group might have run it. */
  roams: boolean;
  /** Its agent had taken part in no contest before. */
  isFirst: boolean;
}

interface Placed {
  touch: Touch;
  /** Undefined before the agent's first contest. */
  segment: Segment | undefined;
}

export function areInterchangeable(log: StepLog, contests: Contest[]): boolean {
  if (!log.transparent) return false;
  // A work-item that goes on to a barrier cannot change places with one of another group, but the two groups can.
  const byGroup = contests.some((steps) => spansGroups(steps) && steps[0].meets);
  const rivalsOf = new Map<Touch, Step[]>();
  for (const steps of contests) {
    const [first] = steps;
    const wide = spansGroups(steps);
    if (byGroup && (!wide || first.groupState === null)) return false;
    const rivals = steps.filter(
      (step) => step.state === first.state && (!byGroup || step.groupState === first.groupState),
    );
    if (
      rivals.some(
        (step) => step.answers > 1 || step.atomic.retries || (!wide && step.meetings !== first.meetings),
      )
    )
      return false;
    for (const step of rivals) rivalsOf.set(step, rivals);
  }
  const placed = place(log.touches, rivalsOf, byGroup);
  const [local, global] = [true, false].map((is) => placed.filter(({ touch }) => isLocal(touch) === is));
  if (byGroup) return keepLocalMemoryApart(placed) && new Sharing(log, global).isOrdered();
  return !local.some(({ segment }) => segment?.roams) && new Sharing(log, placed).isOrdered();
}

function place(touches: Touch[], rivalsOf: Map<Touch, Step[]>, byGroup: boolean): Placed[] {
  const segments = new Map<Actor | number, Segment>();
  const wide = new Set([...new Set(rivalsOf.values())].filter(spansGroups));
  return touches.map((touch) => {
    const agent = byGroup ? touch.actor.group : touch.actor;
    const before = segments.get(agent);
    const rivals = rivalsOf.get(touch);
    if (rivals) {
      const roams = before?.roams === true || wide.has(rivals);
      segments.set(agent, { step: touch as Step, rivals, roams, isFirst: !before });
    }
    return { touch, segment: segments.get(agent) };
  });
}

function* granulesOf({ address, site }: Touch): Generator<number> {
  for (let offset = 0; offset < site.size; offset += 1 << site.region.shift) yield address + offset;
}

/**
 * Groups that change places have different local memories. So a segment may read only what it has written there, and
 * until its first barrier it must keep clear of what any group has touched since the last barrier before its step.
 */
function keepLocalMemoryApart(placed: Placed[]): boolean {
  const writers = new Map<number, Segment>();
  const recent = new Map<number, Touch[]>();
  const [before, after] = [new Map<number, Map<string, Touch>>(), new Map<number, Map<string, Touch>>()];
  const note = (side: typeof before, touch: Touch): void => {
    for (const granule of granulesOf(touch)) {
      const touches = side.get(granule % LOCAL_SPAN) ?? new Map<string, Touch>();
      side.set(granule % LOCAL_SPAN, touches.set(`${touch.actor.item} ${mayWrite(touch)}`, touch));
    }
  };
  for (const { touch, segment } of placed) {
    const { group } = touch.actor;
    if (touch === segment?.step) {
      for (const each of recent.get(group) ?? [])
        if (each.epoch === segment.step.localEpoch) note(before, each);
      recent.delete(group);
    }
    if (!isLocal(touch)) continue;
    addTo(recent, group, touch);
    if (!segment) continue;
    if (touch.epoch === segment.step.localEpoch) note(after, touch);
    for (const granule of granulesOf(touch)) {
      if (touch.site.kind === 'write') writers.set(granule, segment);
      else if (writers.get(granule) !== segment) return false;
    }
  }
  const clash = (a: Touch, b: Touch): boolean =>
    a.actor.item !== b.actor.item && (mayWrite(a) || mayWrite(b));
  return [...after].every(([offset, touches]) =>
    [...touches.values()].every((b) => ![...(before.get(offset)?.values() ?? [])].some((a) => clash(a, b))),
  );
}

/** Accesses of one sort need no order among themselves, unless it is `exclusive`. */
function sortOf({ touch, segment }: Placed): unknown {
  if (touch === segment?.step) return segment.rivals;
  if (!mayWrite(touch)) return 'read';
  if (isStep(touch)) return (!touch.floats.length && touch.effect) || 'exclusive';
  return touch.site.tag === TAG.plain ? 'exclusive' : `${touch.site.tag}`;
}

class Sharing {
  private comparisons = 0;
  private readonly firsts = new Map<Step[], number>();
  /** Whether a node of the Ordering knows of a contest's releases. */
  private readonly acquired = new Map<number, boolean>();

  constructor(
    private readonly log: StepLog,
    private readonly placed: Placed[],
  ) {}

  isOrdered(): boolean {
    const granules = new Map<number, Map<unknown, Placed[]>>();
    for (const { touch, segment } of this.placed) {
      if (!segment) continue;
      for (const granule of granulesOf(touch)) if (!granules.has(granule)) granules.set(granule, new Map());
      if (touch === segment.step && segment.isFirst)
        this.firsts.set(segment.rivals, (this.firsts.get(segment.rivals) ?? 0) + 1);
    }
    for (const each of this.placed) {
      for (const granule of granulesOf(each.touch)) {
        const sorts = granules.get(granule);
        if (!sorts) continue;
        const own = sortOf(each);
        for (const [sort, earlier] of sorts) {
          if (sort === own && sort !== 'exclusive') continue;
          if ((this.comparisons += earlier.length) > MOST_COMPARISONS) return false;
          if (!earlier.every((other) => this.alwaysPrecedes(other, each))) return false;
        }
        addTo(sorts, own, each);
      }
    }
    return true;
  }

  private alwaysPrecedes(a: Placed, b: Placed): boolean {
    if (a.segment === b.segment) return true;
    if (!a.segment?.roams && !b.segment?.roams) return areFenced(a.touch, b.touch);
    return b.segment !== undefined && this.precedesTheLast(a, b.touch, b.segment);
  }

  /**
   * Where each contender makes one read-modify-write, the last follows all the others. It knows what each of them has
   * released, its own release included, which is the same whoever is last.
   */
  private precedesTheLast({ touch, segment }: Placed, later: Touch, { step, rivals }: Segment): boolean {
    const { ordering } = this.log;
    if (step !== rivals.at(-1) || this.firsts.get(rivals) !== rivals.length) return false;
    const isRival = touch === segment?.step && segment.rivals === rivals;
    if (step.atomic.operation === 'cmpxchg' || step.atomic.operation === 'store') return false;
    if (isRival && isStep(later)) return true;
    if (!ordering || (segment && !isRival)) return false;
    if (!this.acquired.has(later.known)) {
      const stranger = rivals.find(({ actor }) => actor.group !== step.actor.group)?.actor;
      this.acquired.set(
        later.known,
        !!stranger && ordering.reaches(later.known, stranger.start, stranger.item, GLOBAL),
      );
    }
    const released = releasedToAll(step.released);
    return (
      this.acquired.get(later.known)! && ordering.reaches(released, touch.time, touch.actor.item, GLOBAL)
    );
  }
}
