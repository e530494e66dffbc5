// Hears what the stepped variant of a kernel reports (compiler/lower/stepping.ts), and answers its atomic loads.

import type { AccessSite, Service, SteppedAtomic, StepReport } from '../../compiler/kernel.ts';
import { CONTROL, TAG } from '../../compiler/layout.ts';
import { ENUMERATORS } from '../../spec/builtins/constants.ts';
import { spacesOf } from '../meetings.ts';
import { type Ordering, REACH, reachOf } from '../ordering.ts';
import { GLOBAL, type GroupState, LOCAL } from '../state.ts';
import { OlderValues, type Value } from './older-values.ts';
import { type Actor, LOCAL_SPAN, type Step, type Touch, type Turn } from './steps.ts';

/** Past these, a launch runs on unrecorded. */
const MOST_TOUCHES = 400_000;
const MOST_TURNS = 100_000;

type Arrival = StepReport & { stage: 'stop' };

interface Member extends Actor {
  /** At its last stop. */
  state: string;
  parked: { arrival: Arrival; effect: string } | null;
  /** The states that it has been in since it last changed anything, and how many weak answers it had had by then. */
  quiet: Map<string, number>;
  weakAnswers: number;
  /** Its latest. */
  step: Step | null;
}

/** The runtime's side. */
export interface StepChoices {
  /** Whether there is any point in working out every answer. */
  readonly offering: boolean;
  /** 0 is the latest value. */
  answer(step: Step): number;
  /** A weak answer has only brought a work-item back to a state that it was in before. */
  stuttered(): void;
}

export class StepLog {
  readonly turns: Turn[] = [];
  readonly touches: Touch[] = [];
  readonly olderValues = new OlderValues();
  /** Every turn is in `turns`. */
  hasAllTurns = true;
  /** Every access is in `touches`, and states can be compared. */
  transparent = true;
  ordering: Ordering | null = null;
  hasFences = false;
  private readonly groups = new Map<number, { members: Member[]; parked: number }>();
  private current: { step: Step; read: Value; stutters: boolean } | null = null;

  constructor(private readonly choices: StepChoices) {}

  /** Takes the service's arguments, and gives its result. */
  serve(group: GroupState, report: Service & StepReport, a: number, b: number, c: number, d: number): number {
    if (!this.hasAllTurns) return a;
    if (report.stage === 'stop') this.stopped(group, report, `${a} ${b}`, `${c} ${d}`);
    else if (report.stage === 'access') this.accessed(group, report.access, a);
    else if (report.stage === 'operand') this.noteFloat(this.memberOf(group).step!, [a, b]);
    else if (report.stage === 'read') return this.answer(group, a, b, [c, d]);
    else if (this.current) this.performed(group, a, b, d !== 0);
    else this.fenced(group, a, b, c);
    return 0;
  }

  private memberOf(group: GroupState): Member {
    const { number, item, firstTime } = group;
    if (!this.groups.has(number)) this.groups.set(number, { members: [], parked: 0 });
    return (this.groups.get(number)!.members[item] ??= {
      group: number,
      item,
      start: firstTime + 1,
      meetings: 0,
      state: '',
      parked: null,
      quiet: new Map(),
      weakAnswers: 0,
      step: null,
    });
  }

  private stopped(group: GroupState, arrival: Arrival, state: string, effect: string): void {
    const member = this.memberOf(group);
    this.transparent &&= arrival.transparent;
    this.ordering = group.launch.ordering;
    this.hasFences = group.launch.kernel.ordering?.fences ?? false;
    member.state = state;
    if (arrival.stop.kind !== 'park' || !arrival.transparent) member.quiet.clear();
    if (arrival.stop.kind !== 'park') return void member.meetings++;
    member.parked = { arrival, effect };
    this.groups.get(group.number)!.parked++;
  }

  private accessed(group: GroupState, site: AccessSite, real: number): void {
    const actor = this.memberOf(group);
    if (site.kind === 'write' || (site.kind === 'atomic-write' && !actor.parked)) actor.quiet.clear();
    if (site.region.kind === 'private') return;
    const space = group.spaceAt(real);
    const address = space === LOCAL ? LOCAL_SPAN * (group.number + 1) + real - group.block : real >>> 0;
    if (site.kind === 'write' && site.region.atomics)
      for (let word = address - (address % 4); word < address + site.size; word += 4)
        this.olderValues.forget(word);
    const known = this.ordering?.knownTo(group, actor.item, GLOBAL) ?? 0;
    const touch = { actor, site, address, time: group.timeOf(actor.item), epoch: group.fences[space], known };
    const step = actor.parked && this.beginStep(group, actor, touch, real);
    if (this.touches.length < MOST_TOUCHES) this.touches.push(step ?? touch);
    else this.transparent = false;
  }

  private beginStep(group: GroupState, member: Member, touch: Touch, real: number): Step {
    const { arrival, effect } = member.parked!;
    const { state, quiet, weakAnswers } = member;
    const { site, address, time, epoch, known } = touch;
    const atomic = (arrival.stop as Arrival['stop'] & { kind: 'park' }).atomic!;

    const step: Step = {
      actor: member,
      site,
      address,
      time,
      epoch,
      known,
      atomic,
      turn: this.turns.length,
      state,
      groupState: arrival.meets ? this.groupStateOf(group, member) : null,
      meets: arrival.meets,
      effect: effectOf(atomic, effect),
      floats: [],
      meetings: member.meetings,
      localEpoch: group.fences[LOCAL],
      order: ENUMERATORS.memory_order_relaxed,
      wrote: false,
      released: undefined,
      answers: 1,
      maySpuriouslyFail: false,
    };
    const stutters = (quiet.get(state) ?? weakAnswers) < weakAnswers;
    if (stutters) this.choices.stuttered();
    quiet.set(state, weakAnswers);
    this.current = { step, read: this.olderValues.latest(step, wordsAt(group, real, step)), stutters };
    if (atomic.retries?.startsWith('f')) this.noteFloat(step, this.current.read.words);
    this.takeTurn(member, (member.step = step));
    return step;
  }

  private noteFloat({ floats, site }: Step, words: Value['words']): void {
    const { buffer } = Int32Array.from(words);
    floats.push(new (site.size === 4 ? Float32Array : Float64Array)(buffer)[0]);
  }

  private groupStateOf({ number, size }: GroupState, { meetings }: Member): string | null {
    const { members, parked } = this.groups.get(number)!;
    if (parked > 1) return null;
    return `${size}: ${members.map((each) => `${each.state} ${each.meetings - meetings}`).join()}`;
  }

  private takeTurn(member: Member, step: Step | null): void {
    member.parked = null;
    this.groups.get(member.group)!.parked--;
    this.turns.push({ actor: member, step });
  }

  /** Gives the address to read: the object's own, or that of a copy, at which a compare-exchange fails. */
  private answer(group: GroupState, real: number, order: number, expected: Value['words']): number {
    const { current, choices } = this;
    if (!current) return real;
    const { step, read: latest } = current;
    const { operation, weak } = step.atomic;
    const matches = ({ words }: Value): boolean =>
      operation === 'cmpxchg' && words[0] === expected[0] && words[1] === expected[1];
    const older = this.olderValues.offeredTo(step, order, group, choices.offering ? Infinity : 1);
    step.maySpuriouslyFail = weak && matches(latest);
    const answers = [latest, ...older.filter((value) => weak || !matches(value))];
    if (step.maySpuriouslyFail) answers.push(latest);
    step.answers = answers.length;
    const taken = current.stutters || answers.length === 1 ? 0 : choices.answer(step);
    if (taken === 0) return real;

    current.read = answers[taken];
    (step.actor as Member).weakAnswers++;
    this.ordering?.readNextFrom(current.read.writer?.released ?? new Map());
    const { words } = group.heap;
    // A loop that asks again has not come back to the same state: next time the answer may differ.
    words[CONTROL.changes >> 2]++;
    words.set(current.read.words, CONTROL.staging >> 2);
    return CONTROL.staging;
  }

  private performed(group: GroupState, real: number, order: number, wrote: boolean): void {
    const { step, read } = this.current!;
    this.current = null;
    step.order = order;
    step.wrote = wrote;
    if (wrote) {
      step.released = this.ordering?.headsAt(group, real);
      (step.actor as Member).quiet.clear();
    }
    this.olderValues.performed(step, read, wordsAt(group, real, step));
    if (this.turns.length >= MOST_TURNS) this.hasAllTurns = false;
  }

  private fenced(group: GroupState, flags: number, order: number, scope: number): void {
    const member = this.memberOf(group);
    if (!member.parked) return;
    const fence = {
      turn: this.turns.length,
      spaces: spacesOf(group, flags),
      wide: reachOf(scope, GLOBAL) === REACH.all,
    };
    if (order === ENUMERATORS.memory_order_seq_cst) this.olderValues.fenced(member, fence);
    this.takeTurn(member, null);
  }
}

function effectOf(
  { retries, seen, operation, access: { tag } }: SteppedAtomic,
  operands: string,
): string | null {
  if (retries) return retries === 'other' ? null : retries;
  return seen ? null : tag === TAG.ordered ? `${operation} ${operands}` : `${tag}`;
}

function wordsAt({ heap }: GroupState, real: number, { site }: Step): Value['words'] {
  return [heap.data.getInt32(real, true), site.size === 8 ? heap.data.getInt32(real + 4, true) : 0];
}
