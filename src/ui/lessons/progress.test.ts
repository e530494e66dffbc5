import { expect, test, vi } from 'vitest';
import { templateLesson } from '../../course/lessons.ts';

vi.stubGlobal('addEventListener', () => {});
const { keyOf } = await import('./progress.ts');

const lesson = templateLesson();
const withFiles = (change) => ({
  ...lesson,
  start: { ...lesson.start, files: lesson.start.files.map(change) },
});

test('a lesson of the same title with another program or challenge has progress of its own', () => {
  const other = withFiles(({ path, content }) => ({ path, content: content.replace('64', '32') }));
  const faster = { ...lesson, goal: { ...lesson.goal, challenge: 'speed' as const } };
  expect(new Set([lesson, other, faster].map(keyOf)).size).toBe(3);
});

test('progress outlasts a mended text, and files saved on Windows in another order', () => {
  const saved = withFiles(({ path, content }) => ({ path, content: content.replaceAll('\n', '\r\n') }));
  saved.start.files.reverse();
  expect(keyOf({ ...saved, text: `${lesson.text}\nOne more line.` })).toBe(keyOf(lesson));
});
