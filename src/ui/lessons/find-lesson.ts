import { findLesson } from '../../course/lessons.ts';
import { loadDraft } from '../workspace/drafts.ts';
import type { Opened } from '../workspace/workspace.ts';
import { keyOf, progressOf, titleOf } from './progress.ts';

/** A lesson of the course, by id or number. With `resumes`, the student's latest attempt at it if there is one. */
export async function lessonAt(name: string, resumes: boolean): Promise<Opened> {
  const lesson = findLesson(name)?.lesson;
  if (!lesson) throw new Error(`The course has no lesson named "${name}".`);
  const title = titleOf(lesson);
  const { draftId } = progressOf(keyOf(lesson));
  const draft = resumes && draftId ? await loadDraft(draftId).catch(() => undefined) : undefined;
  if (!draft) return { title, scenario: { ...lesson.start, lesson } };
  return { title: draft.title, scenario: draft.scenario, draftId };
}
