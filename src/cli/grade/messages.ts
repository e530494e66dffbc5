// What `grade` and its worker threads say to each other.

import type { Judgement } from '../../engine/judge/judgement.ts';

export type FromWorker =
  /** The lesson's solution has been run, which took this long. The worker now takes one submission at a time. */
  | { kind: 'ready'; milliseconds: number }
  | { kind: 'bad-lesson'; message: string }
  | { kind: 'judged'; judgement: Judgement };
