// Where the open scenario stands to its lesson.

import type { Goal, Scenario, ScenarioFile } from '../../scenario/scenario.ts';
import { keyOf, progressOf } from './progress.ts';

/** Whether the student has yet to change a file or play the driver. */
export function isUntouched({ files, settings, lesson }: Scenario): boolean {
  const contents = new Map(files.map(({ path, content }) => [path, content]));
  const isAsGiven = ({ path, content }: ScenarioFile): boolean =>
    typeof content !== 'string' || contents.get(path) === content;
  return !settings.schedule && lesson!.start.files.every(isAsGiven);
}

/** An attempt that someone has worked on opens with its run: it may be sent to a teacher. */
export function awaitsPrediction(scenario: Scenario): boolean {
  const { lesson } = scenario;
  if (!lesson || lesson.writing || progressOf(keyOf(lesson)).isPredicted) return false;
  return /^## +predict/im.test(lesson.text) && isUntouched(scenario);
}

/** The kind of challenge that the student has yet to solve. The page does not offer to solve it for them. */
export function openChallenge({ lesson }: Scenario): Goal['challenge'] | undefined {
  if (!lesson || lesson.writing) return undefined;
  const { isSolved, sawSolution } = progressOf(keyOf(lesson));
  return isSolved || sawSolution ? undefined : lesson.goal.challenge;
}
