// A scenario as the files of a folder, and back.
//
// A folder whose scenario.json has a goal is a lesson. An attempt at one is a program, with the lesson in lesson/.

import { textOf } from './content.ts';
import { parseGoal } from './goal.ts';
import { changedFiles, forSharing } from './lesson.ts';
import { checkPaths } from './paths.ts';
import { ScenarioError, type Lesson, type Scenario, type ScenarioFile } from './scenario.ts';
import { formatSettingsFile, parseJson, parseSettings, SETTINGS_FILE } from './settings.ts';

const LESSON_TEXT = 'lesson.md';
const SOLUTION = 'solution/';
const LESSON = 'lesson/';

/** Throws ScenarioError. */
export function readFolder(files: readonly ScenarioFile[]): Scenario {
  const { settings, goal } = manifestOf(files);
  if (goal !== undefined) {
    const lesson = readLesson(files);
    return { ...lesson.start, lesson };
  }
  const own = files.filter(({ path }) => path !== SETTINGS_FILE);
  const enclosed = inside(LESSON, files);
  const program = own.filter(({ path }) => !path.startsWith(LESSON));
  const parsed = parseSettings(settings, SETTINGS_FILE);
  if (program.length === 0 || manifestOf(enclosed).goal === undefined)
    return { files: own, settings: parsed };
  return { files: program, settings: parsed, lesson: readLesson(enclosed) };
}

/** Throws ScenarioError. */
export function readLesson(files: readonly ScenarioFile[]): Lesson {
  const { settings, goal } = manifestOf(files);
  const text = files.find(({ path }) => path === LESSON_TEXT);
  if (!text) throw new ScenarioError(`${SETTINGS_FILE} has a goal, so the folder needs a ${LESSON_TEXT}.`);
  const start = files.filter(
    ({ path }) => path !== SETTINGS_FILE && path !== LESSON_TEXT && !path.startsWith(SOLUTION),
  );
  const solution = inside(SOLUTION, files);
  checkPaths(start.map(({ path }) => path));
  checkPaths([...new Set([...start, ...solution].map(({ path }) => path))]);
  return {
    text: textOf(text.content),
    goal: parseGoal(goal, SETTINGS_FILE),
    start: { files: start, settings: parseSettings(settings, SETTINGS_FILE) },
    solution,
  };
}

export function folderOf(scenario: Scenario): ScenarioFile[] {
  const { files, settings, lesson } = forSharing(scenario);
  const own = [...files, { path: SETTINGS_FILE, content: formatSettingsFile(settings) }];
  if (!lesson) return own;
  const isUntouched =
    files.length === lesson.start.files.length &&
    changedFiles(lesson.start.files, files).length === 0 &&
    formatSettingsFile(settings) === formatSettingsFile(lesson.start.settings);
  return isUntouched ? lessonFolder(lesson) : [...own, ...within(LESSON, lessonFolder(lesson))];
}

export function lessonFolder({ text, goal, start, solution }: Lesson): ScenarioFile[] {
  return [
    { path: LESSON_TEXT, content: text },
    { path: SETTINGS_FILE, content: formatSettingsFile(start.settings, goal) },
    ...start.files,
    ...within(SOLUTION, solution),
  ];
}

function manifestOf(files: readonly ScenarioFile[]): { settings: unknown; goal?: unknown } {
  const file = files.find(({ path }) => path === SETTINGS_FILE);
  const value = file ? parseJson(textOf(file.content), SETTINGS_FILE) : {};
  if (!(value instanceof Object && 'goal' in value)) return { settings: value };
  const { goal, ...settings } = value;
  return { settings, goal };
}

function inside(folder: string, files: readonly ScenarioFile[]): ScenarioFile[] {
  return files
    .filter(({ path }) => path.startsWith(folder))
    .map(({ path, content }) => ({ path: path.slice(folder.length), content }));
}

function within(folder: string, files: readonly ScenarioFile[]): ScenarioFile[] {
  return files.map(({ path, content }) => ({ path: folder + path, content }));
}
