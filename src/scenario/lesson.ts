// What follows from a lesson's parts: its worked solution, and which files an answer may change.

import { bytesOf, isBinary, textOf } from './content.ts';
import type { Lesson, Scenario, ScenarioFile } from './scenario.ts';

const DEFAULT_RATIO = 1.1;

/** `over` replaces the files of `base` that have the same path. */
export function overlay(base: readonly ScenarioFile[], over: readonly ScenarioFile[]): ScenarioFile[] {
  return [...new Map([...base, ...over].map((file) => [file.path, file])).values()];
}

/** Line ends, a BOM and white space at the end of a line or the file make no difference: editors change them. */
function isSameContent(a: ScenarioFile['content'], b: ScenarioFile['content']): boolean {
  if (a === b) return true;
  if (!isBinary(a) && !isBinary(b)) return plainText(textOf(a)) === plainText(textOf(b));
  const [first, second] = [bytesOf(a), bytesOf(b)];
  return first.length === second.length && first.every((byte, index) => byte === second[index]);
}

export function plainText(text: string): string {
  return text
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();
}

/** The files that `base` lacks, or holds with other content. */
export function changedFiles(base: readonly ScenarioFile[], files: readonly ScenarioFile[]): ScenarioFile[] {
  const before = new Map(base.map(({ path, content }) => [path, content]));
  return files.filter(({ path, content }) => !before.has(path) || !isSameContent(before.get(path)!, content));
}

/** For a `break` challenge this is the repaired program, which defines the right answer. */
export function solutionOf({ start, solution }: Lesson): Scenario {
  return { files: overlay(start.files, solution), settings: { ...start.settings, schedule: undefined } };
}

/** What passes the challenge. */
export function modelAnswerOf(lesson: Lesson): Scenario {
  const { start, goal } = lesson;
  if (goal.challenge !== 'break') return solutionOf(lesson);
  return { files: start.files, settings: { ...start.settings, schedule: goal.schedule } };
}

export function fixedFiles({ start, goal, solution }: Lesson): ScenarioFile[] {
  if (goal.challenge === 'break') return start.files;
  const editable = goal.editable ?? changedFiles(start.files, solution).map(({ path }) => path);
  return start.files.filter(({ path }) => !editable.includes(path));
}

/** How much longer than the solution an answer may take, if time counts. */
export function ratioOf({ goal }: Lesson): number | undefined {
  return goal.challenge === 'speed' ? (goal.ratio ?? DEFAULT_RATIO) : goal.ratio;
}

/** The scenario's lesson, with the program that is being written put in its place. */
export function lessonOf({ files, settings, lesson }: Scenario): Lesson | undefined {
  if (!lesson?.writing) return lesson;
  const { writing, ...written } = lesson;
  if (writing === 'solution') return { ...written, solution: changedFiles(lesson.start.files, files) };
  return { ...written, start: { files, settings: { ...settings, schedule: undefined } } };
}

/** What others get: of a lesson that is being written, its start. */
export function forSharing(scenario: Scenario): Scenario {
  if (!scenario.lesson?.writing) return scenario;
  const lesson = lessonOf(scenario)!;
  return { ...lesson.start, lesson };
}
