// Every choice that OpenCL leaves open goes through `choose`. Option 0 is what a plain driver does.
//
// A choice is named for its command's source site and occurrence, never for its position or time, so that
// a seed or a schedule means the same run after an unrelated edit.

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
  | 'group-size'
  | 'sub-group-size'
  | 'group-order'
  | 'item-order'
  /** OPEN-18: which parked work-item goes next. */
  | 'atomic';

export const PACES = ['usual', 'late', 'at-once', 'slow', 'slower'] as const;
export type Pace = (typeof PACES)[number];

/** Choices that a program can notice without having a race. The rest only decide how a race turns out. */
const VISIBLE: ReadonlySet<ChoiceKind> = new Set([
  'poll',
  'callback',
  'failure',
  'group-size',
  'sub-group-size',
  'atomic',
] as const);

export interface ChoicePoint {
  name: string;
  taken: number;
  /** The options that could make a difference. The runtime narrows them as it learns what the program did. */
  worthTrying: number[];
}

export class Choices {
  /** False if every choice is 0, which spares the runtime from naming them. */
  readonly open: boolean;
  /** The driver does nothing until it must, and offers each visible choice one step at a time. */
  readonly stepped: boolean;
  /** The visible choices of a stepped run, in order. */
  readonly points: ChoicePoint[] = [];
  /** Visible choices that this run met but could not offer in full, in words. */
  readonly uncovered = new Set<string>();
  /** The run met a visible choice, so it stands for no other. */
  metVisible = false;

  /** `seed` settles at random whatever the schedule does not name. */
  constructor(
    private readonly schedule: Schedule | undefined,
    private readonly seed: number | undefined,
  ) {
    this.open = schedule !== undefined || seed !== undefined;
    this.stepped = schedule?.stepped ?? false;
  }

  choose(kind: ChoiceKind, subject: () => string, options: number): number {
    if (options < 2) return 0;
    const visible = VISIBLE.has(kind);
    this.metVisible ||= visible;
    if (!this.open) return 0;
    const name = `${kind} ${subject()}`;
    const taken = (this.schedule?.choices[name] ?? this.random(name)) % options;
    if (visible && this.stepped) {
      this.points.push({ name, taken, worthTrying: Array.from({ length: options }, (_, option) => option) });
    }
    return taken;
  }

  /** Like `choose`, and also gives the point, if one was recorded, so that the caller can narrow it later. */
  offer(kind: ChoiceKind, subject: () => string, options: number): { taken: number; point?: ChoicePoint } {
    const recorded = this.points.length;
    return { taken: this.choose(kind, subject, options), point: this.points[recorded] };
  }

  leaveUncovered(what: string): void {
    this.metVisible = true;
    this.uncovered.add(what);
  }

  private random(name: string): number {
    return this.seed === undefined ? 0 : finishHash(hashText(hashWord(HASH_START, this.seed), name));
  }
}
