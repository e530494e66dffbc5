// The page's side of the course's questions to the engine. It has a worker of its own, started on first need.

import type { Scenario, ScenarioFile } from '../scenario/scenario.ts';
import type { Trace } from '../trace/trace.ts';
import type { Judgement } from './judge/judgement.ts';
import type { Check } from './judge/review.ts';
import type { Verdict } from './verify/verification.ts';
import type { Answer } from './workers/messages.ts';
import { Remote } from './workers/remote.ts';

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
  private remote?: Remote<ExamRequest, unknown>;
  private latest = 0;

  constructor(
    private readonly workerUrl: string,
    private readonly compilerUrl: string,
  ) {}

  /** Never rejects. Drops the question in progress, which resolves with undefined. */
  async ask<Kind extends Exam>(exam: Kind, scenario: Scenario): Promise<ExamEnd<Kind> | undefined> {
    const number = ++this.latest;
    this.remote?.interrupt(GRACE_MS);
    await this.remote?.idle();
    if (number !== this.latest) return undefined;
    if (!this.remote?.isAlive) this.remote = new Remote(this.workerUrl);
    const answer = await this.remote.ask({ exam, scenario, compilerUrl: this.compilerUrl });
    return number === this.latest ? (answer as ExamEnd<Kind>) : undefined;
  }

  dispose(): void {
    this.latest++;
    this.remote?.end();
  }
}
