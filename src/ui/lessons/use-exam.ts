import { useEffect, useState } from 'react';
import type { Exam, ExamEnd } from '../../engine/client.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { engine } from '../run/runner.ts';
import { useWorkspace } from '../workspace/workspace.ts';

/** Lets a typing hand go on, and the timeline be drawn first. */
const DELAY_MS = 300;

export interface Examined<Kind extends Exam> {
  /** The latest answer, which is about an earlier version of what is open while `isBusy`. */
  answer?: ExamEnd<Kind>;
  isBusy: boolean;
}

/** Puts the question again whenever the scenario changes. */
export function useExam<Kind extends Exam>(exam: Kind, scenario: Scenario): Examined<Kind> {
  const [examiner] = useState(() => engine.createExaminer());
  const generation = useWorkspace((workspace) => workspace.generation);
  const [last, setLast] = useState<{ generation: number; scenario: Scenario; answer: ExamEnd<Kind> }>();
  useEffect(() => () => examiner.dispose(), [examiner]);
  useEffect(() => {
    const timer = setTimeout(async () => {
      const answer = await examiner.ask(exam, scenario);
      if (answer) setLast({ generation, scenario, answer });
    }, DELAY_MS);
    return () => clearTimeout(timer);
  }, [examiner, exam, generation, scenario]);
  // The worked solution's pass must not stand over the attempt that is opened after it.
  const known = last?.generation === generation ? last : undefined;
  return { answer: known?.answer, isBusy: known?.scenario !== scenario };
}
