import { useEffect, useState } from 'react';
import type { Exam, ExamEnd } from '../../engine/client.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { engine } from '../run/runner.ts';

/** Lets a typing hand go on, and the timeline be drawn first. */
const DELAY_MS = 300;

export interface Examined<Kind extends Exam> {
  /** The latest answer, which is about an earlier scenario while `isBusy`. */
  answer?: ExamEnd<Kind>;
  isBusy: boolean;
}

/** Puts the question again whenever the scenario changes. Without one it asks nothing. */
export function useExam<Kind extends Exam>(exam: Kind, scenario: Scenario | undefined): Examined<Kind> {
  const [examiner] = useState(() => engine.createExaminer());
  const [last, setLast] = useState<{ scenario: Scenario; answer: ExamEnd<Kind> }>();
  useEffect(() => () => examiner.dispose(), [examiner]);
  useEffect(() => {
    if (!scenario) return undefined;
    const timer = setTimeout(async () => {
      const answer = await examiner.ask(exam, scenario);
      if (answer) setLast({ scenario, answer });
    }, DELAY_MS);
    return () => clearTimeout(timer);
  }, [examiner, exam, scenario]);
  return { answer: scenario && last?.answer, isBusy: scenario !== undefined && last?.scenario !== scenario };
}
