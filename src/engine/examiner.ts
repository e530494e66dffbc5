// The page's side of the course's questions to the engine. It has a worker of its own, started on first need.

import type { Scenario, ScenarioFile } from '../scenario/scenario.ts';
import type { Trace } from '../trace/trace.ts';
import type { Judgement } from './judge/judgement.ts';
import type { Check } from './judge/review.ts';
import type { Verdict } from './verify/verification.ts';
import { LatestOnly } from './workers/latest-only.ts';
import type { Answer } from './workers/messages.ts';

export interface ExamAnswers {
  /** Whether the scenario passes its lesson's challenge. */
  judge: Judgement;
  /** Whether its lesson works, and the runs that its text may point at. */
  review: { checks: Check[]; programs: { files: ScenarioFile[]; trace: Trace }[] };
  /** `time` is absent unless the program exits. */
  measure: { verdict: Verdict; time?: number; commands: number };
}

export type Exam = keyof ExamAnswers;
export type ExamEnd<Kind extends Exam> = Answer<ExamAnswers[Kind]>;

export interface ExamRequest {
  exam: Exam;
  scenario: Scenario;
  compilerUrl: string;
}

/** A question that is deeper in one run than this loses its warm worker. */
const GRACE_MS = 500;

export class Examiner {
  private readonly worker: LatestOnly<ExamRequest>;

  constructor(
    workerUrl: string,
    private readonly compilerUrl: string,
  ) {
    this.worker = new LatestOnly(workerUrl, GRACE_MS);
  }

  /** Never rejects. Drops the question in progress, which resolves with undefined. */
  ask<Kind extends Exam>(exam: Kind, scenario: Scenario): Promise<ExamEnd<Kind> | undefined> {
    return this.worker.ask({ exam, scenario, compilerUrl: this.compilerUrl });
  }

  dispose(): void {
    this.worker.dispose();
  }
}
