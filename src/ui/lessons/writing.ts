// Edits to a lesson that is being written. The editor holds one of its two programs at a time.

import { COURSE, templateLesson } from '../../course/lessons.ts';
import { lessonOf, solutionOf } from '../../scenario/lesson.ts';
import type { Lesson } from '../../scenario/scenario.ts';
import { goToUnsaved, openAsDraft } from '../workspace/navigation.ts';
import { editScenario, keepAsDraft, open, useWorkspace } from '../workspace/workspace.ts';
import { keyOf, recordProgress, titleOf } from './progress.ts';

export function startWriting(lesson: Lesson = templateLesson()): void {
  // Until its program changes, only its title tells a copy from the lesson of the course.
  const isOurs = COURSE.some((each) => keyOf(each.lesson) === keyOf(lesson));
  const text = isOurs ? lesson.text.replace(/^# .*/m, '$& (copy)') : lesson.text;
  const written: Lesson = { ...lesson, text, writing: 'start' };
  openAsDraft(titleOf(written), { ...lesson.start, lesson: written });
}

export function editLesson(change: Partial<Lesson>): void {
  const before = useWorkspace.getState().scenario.lesson!;
  const lesson = { ...before, ...change };
  if (titleOf(lesson) !== titleOf(before)) useWorkspace.setState({ title: titleOf(lesson) });
  editScenario({ lesson });
}

export function switchProgram(writing: NonNullable<Lesson['writing']>): void {
  const { title, draftId, scenario } = useWorkspace.getState();
  const lesson = lessonOf(scenario)!;
  const program = writing === 'start' ? lesson.start : solutionOf(lesson);
  open({ title, draftId, scenario: { ...program, lesson: { ...lesson, writing } } });
  keepAsDraft();
}

export function tryAsStudent(): void {
  const lesson = lessonOf(useWorkspace.getState().scenario)!;
  const title = titleOf(lesson);
  recordProgress(keyOf(lesson), {
    answers: {},
    isPredicted: false,
    hints: 0,
    sawSolution: false,
    isSolved: false,
  });
  goToUnsaved({ title: `${title} (attempt)`, scenario: { ...lesson.start, lesson } });
}
