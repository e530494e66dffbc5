// How far this browser's user has come in each lesson and case study. Each is known by its title.

import { create } from 'zustand';
import type { Lesson } from '../../scenario/scenario.ts';
import { withStorage } from '../storage.ts';

export interface Progress {
  /** The option chosen, by the heading of its question. */
  answers?: Record<string, string>;
  isPredicted?: boolean;
  hints?: number;
  sawSolution?: boolean;
  isSolved?: boolean;
  /** The latest attempt. */
  draftId?: string;
}

interface CourseState {
  progress: Record<string, Progress>;
  /** The example whose investigation is on show. */
  studying?: string;
  isWelcomed?: boolean;
}

const STORAGE_KEY = 'syncpoint-course';
const NOT_STARTED: Progress = {};

const stored = (): Partial<CourseState> | undefined =>
  withStorage((storage) => JSON.parse(storage.getItem(STORAGE_KEY) ?? '{}'));

export const useCourse = create<CourseState>(() => ({ progress: {}, ...stored() }));

// A tab hears of every other tab's progress, so that its own next save does not undo it.
addEventListener('storage', ({ key }) => {
  if (key === STORAGE_KEY) useCourse.setState({ progress: stored()?.progress ?? {} });
});

export function setCourse(change: Partial<CourseState>): void {
  useCourse.setState(change);
  withStorage((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(useCourse.getState())));
}

/** Found without the Markdown parser, which loads later than the first timeline. */
export function titleOf({ text }: Lesson): string {
  return /^# +(.*\S)/m.exec(text)?.[1] ?? 'Untitled lesson';
}

export function progressOf(title: string, { progress } = useCourse.getState()): Progress {
  return Object.hasOwn(progress, title) ? progress[title] : NOT_STARTED;
}

export function useProgress(title: string): Progress {
  return useCourse((state) => progressOf(title, state));
}

export function recordProgress(title: string, change: Progress): void {
  setCourse({ progress: { ...useCourse.getState().progress, [title]: { ...progressOf(title), ...change } } });
}
