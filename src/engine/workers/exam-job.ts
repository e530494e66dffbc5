// The course's questions, in a worker.

import { lessonOf, modelAnswerOf } from '../../scenario/lesson.ts';
import type { Lesson, Scenario } from '../../scenario/scenario.ts';
import type { Exam, ExamAnswers, ExamRequest } from '../examiner.ts';
import type { Workshop } from '../fixes/workshop.ts';
import { Judge } from '../judge/judge.ts';
import { review } from '../judge/review.ts';
import { Subject } from '../judge/subject.ts';
import { notify } from './serve.ts';
import { inWorkshop } from './worker-workshop.ts';

const EXAMS: { [Kind in Exam]: (scenario: Scenario, workshop: Workshop) => Promise<ExamAnswers[Kind]> } = {
  judge: async (scenario, workshop) => (await judgeOf(scenario.lesson!, workshop)).judge(scenario),
  async review(scenario, workshop) {
    const lesson = lessonOf(scenario)!;
    const programs = [];
    for (const program of [lesson.start, modelAnswerOf(lesson)]) {
      const { result } = new Subject(await workshop.prepare(program), workshop).observe(
        program.settings.schedule,
      );
      programs.push({ files: program.files, trace: result.trace });
    }
    return { checks: await review(lesson, workshop), programs };
  },
  async measure(scenario, workshop) {
    const subject = new Subject(await workshop.prepare(scenario), workshop);
    const { outcome, trace } = subject.observe(scenario.settings.schedule).result;
    const { verdict } = await subject.verify();
    return { verdict, time: outcome === 'exited' ? trace.end : undefined, commands: trace.commands.length };
  },
};

export function examJob(
  { exam, scenario, compilerUrl }: ExamRequest,
  interrupted: AbortSignal,
): Promise<ExamAnswers[Exam] | undefined> {
  notify({ kind: 'started' });
  return inWorkshop<ExamAnswers[Exam]>(compilerUrl, interrupted, (workshop) =>
    EXAMS[exam](scenario, workshop),
  );
}

let last: { key: string; judge: Judge } | undefined;

/** A student asks about one lesson at every edit, and its solution need only be run once. */
async function judgeOf(lesson: Lesson, workshop: Workshop): Promise<Judge> {
  const key = JSON.stringify(lesson);
  if (last?.key !== key) last = { key, judge: await Judge.of(lesson, workshop) };
  return last.judge.in(workshop);
}
