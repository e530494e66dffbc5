// Every choice that OpenCL leaves open goes through `choose`. Option 0 is what a plain driver does.
//
// A choice is named for its command's source site and occurrence, never for its position or time, so that
// a seed or a schedule means the same run after an unrelated edit.

import { range } from 'd3-array';
import type { Schedule } from '../scenario/scenario.ts';
import { finishHash, HASH_START, hashText, hashWord } from '../trace/hash.ts';

export type ChoiceKind =
  /** OPEN-1: submit the queue at this enqueue. */
  | 'submit'
  /** OPEN-2 to OPEN-4: one of PACES. */
  | 'pace'
  /** OPEN-2: how far a polled command has got. */
  | 'poll'
  /** OPEN-11, OPEN-12: which callback runs here, if any. */
  | 'callback'
  /** OPEN-14: whether a command that merely follows a failed one still runs. */
  | 'failure'
  /** OPEN-14: the status of a terminated command. */
  | 'failed-status'
  | 'group-size'
  | 'sub-group-size'
  | 'group-order'
  | 'item-order'
  /** OPEN-16: as many groups at a time as there are units, or one. */
  | 'residency'
  /** OPEN-18: which parked work-item goes next. */
  | 'atomic'
  /** OPEN-18: an older value for an atomic load, or a spurious failure. */
  | 'answer';

/** OPEN-6, OPEN-7: kernels work on the host's own bytes. */
export const IN_PLACE = 'in-place *';

export const PACES = ['usual', 'late', 'at-once', 'slow', 'slower', 'at-once-but-slow'] as const;
export type Pace = (typeof PACES)[number];

/** Choices that a program can notice without having a race. The rest only decide how a race turns out. */
const VISIBLE: ReadonlySet<ChoiceKind> = new Set([
  'poll',
  'callback',
  'failure',
  'failed-status',
  'group-size',
  'sub-group-size',
  'atomic',
  'answer',
] as const);

export interface ChoicePoint {
  name: string;
  taken: number;
  /** The options that could make a difference. The runtime narrows them as it learns what the program did. */
  worthTrying: number[];
}

type Actor = (option: number) => string;

export class Choices {
  /** False if every choice is 0, which spares the runtime from naming them. */
  readonly open: boolean;
  /** The driver does nothing until it must, and offers each visible choice one step at a time. */
  readonly stepped: boolean;
  /** A person plays the driver. */
  readonly driven: boolean;
  /** The visible choices of a stepped run, in order. */
  readonly points: ChoicePoint[] = [];
  /** Visible choices that this run met but could not offer in full, in words. */
  readonly uncovered = new Set<string>();
  /** Every choice that was not 0, which as a schedule replays this run on the lazy driver. */
  readonly taken: [name: string, option: number][] = [];
  /** What this run has found out about waiting loops, as names that a schedule may set to 1 to spare later runs the proof. */
  readonly waits = new Set<string>();
  /** The run met a visible choice, so it stands for no other. */
  metVisible = false;
  /** The points from here on add nothing to those of another run. */
  repeatsFrom = Infinity;
  private movesTaken = 0;
  /** Naming a choice costs more than all else that is done with it. */
  private readonly namedKinds = new Set<string>();
  private readonly byName: Map<string, number>;
  private readonly hasWildcards: boolean;

  /** `seed` settles at random whatever the schedule does not name. */
  constructor(
    private readonly schedule: Schedule | undefined,
    private readonly seed: number | undefined,
  ) {
    this.open = schedule !== undefined || seed !== undefined;
    this.byName = new Map(Object.entries(schedule?.choices ?? {}));
    const names = [...this.byName.keys()];
    for (const name of names) this.namedKinds.add(name.slice(0, name.indexOf(' ')));
    this.hasWildcards = names.some((name) => name.endsWith(' *') || name.endsWith(' children'));
    this.driven = schedule?.moves !== undefined;
    this.stepped = schedule?.stepped === true && !this.driven;
  }

  /** `actor` names who goes next under an option, where the choice is among work-items. */
  choose(kind: ChoiceKind, subject: () => string, options: number, actor?: Actor): number {
    if (options < 2) return 0;
    const visible = VISIBLE.has(kind);
    this.metVisible ||= visible;
    const isRecorded = visible && this.stepped;
    if (!isRecorded && this.seed === undefined && !this.namedKinds.has(kind)) return 0;
    const name = `${kind} ${subject()}`;
    const taken = (this.named(kind, name) ?? this.random(name, visible, options, actor)) % options;
    if (taken !== 0) this.taken.push([name, taken]);
    if (isRecorded) this.points.push({ name, taken, worthTrying: range(options) });
    return taken;
  }

  /** Like `choose`, and also gives the point, if one was recorded, so that the caller can narrow it later. */
  offer(
    kind: ChoiceKind,
    subject: () => string,
    options: number,
    actor?: Actor,
  ): { taken: number; point?: ChoicePoint } {
    const recorded = this.points.length;
    return { taken: this.choose(kind, subject, options, actor), point: this.points[recorded] };
  }

  /** The schedule's next move, as `find` gives it if it is legal. */
  chooseMove<Move>(find: (name: string) => Move | undefined): Move | undefined {
    const name = this.schedule?.moves?.[this.movesTaken++];
    return name === undefined ? undefined : find(name);
  }

  isKnownWait(name: string): boolean {
    return this.waits.has(name) || this.isSet(name);
  }

  /** For what only a schedule can ask for, and no seed. */
  isSet(name: string): boolean {
    return this.byName.get(name) === 1;
  }

  /** The run has come to a state that the search also reaches another way. */
  repeatsAnother(): void {
    this.repeatsFrom = Math.min(this.repeatsFrom, this.points.length);
  }

  leaveUncovered(what: string): void {
    this.metVisible = true;
    this.uncovered.add(what);
  }

  /** `pace *` stands for every host command, and `pace children` for every child. */
  private named(kind: ChoiceKind, name: string): number | undefined {
    const own = this.byName.get(name);
    if (own !== undefined || !this.hasWildcards) return own;
    return this.byName.get(`${kind} ${name.includes('/') ? 'children' : '*'}`);
  }

  /**
   * A stepped run samples by priority, after Burckhardt et al.'s PCT: the seed ranks the actors and the first in rank
   * goes next, except at a few points. Choosing evenly would almost never hold one actor back for long.
   */
  private random(name: string, visible: boolean, options: number, actor: Actor | undefined): number {
    const { seed } = this;
    if (seed === undefined) return 0;
    const draw = (text: string): number => finishHash(hashText(hashWord(HASH_START, seed), text));
    const oneIn = 2 ** (seed % 6);
    if (!this.stepped || !visible || draw(`change at ${name}`) % oneIn === 0) return draw(name);
    if (!actor) return 0;
    const ranks = Array.from({ length: options }, (_, option) => draw(actor(option)));
    return ranks.indexOf(Math.max(...ranks));
  }
}
