// Hints, one at a time, and then the worked solution.

import { structuredPatch } from 'diff';
import { KeyRound, Lightbulb, Play } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import type { LessonText } from '../../course/text.ts';
import { isBinary, textOf } from '../../scenario/content.ts';
import { modelAnswerOf, plainText } from '../../scenario/lesson.ts';
import type { Lesson, ScenarioFile } from '../../scenario/scenario.ts';
import { goToDraft, goToUnsaved } from '../workspace/navigation.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { keyOf, recordProgress, titleOf, useProgress, type Progress } from './progress.ts';
import { SectionView } from './section.tsx';

/** Past this many changed lines, the solution is better read in the editor. */
const MAX_EDITS = 200;

export function Help({ lesson, text }: { lesson: Lesson; text: LessonText }): ReactNode {
  const key = keyOf(lesson);
  const { hints = 0, sawSolution, isSolved, draftId: attempt } = useProgress(key);
  const isSolution = useWorkspace((workspace) => workspace.isSolution);
  const shown = useRef<HTMLDivElement>(null);
  const hasHint = hints < text.hints.length && !isSolved;
  const open = (change: Progress): void => {
    recordProgress(key, change);
    // The button may go, and the focus must not go with it.
    requestAnimationFrame(() => {
      shown.current?.focus({ preventScroll: true });
      shown.current?.lastElementChild?.scrollIntoView({ block: 'nearest' });
    });
  };
  const runSolution = (): void =>
    goToUnsaved({
      title: `${titleOf(lesson)} (solution)`,
      scenario: { ...modelAnswerOf(lesson), lesson },
      isSolution: true,
    });
  const returnToAttempt = (): void => {
    // An edited solution is a draft, which may have been opened from anywhere.
    if (!useWorkspace.getState().draftId) history.back();
    else if (attempt) goToDraft(attempt);
    else goToUnsaved({ title: titleOf(lesson), scenario: { ...lesson.start, lesson } });
  };
  return (
    <>
      {' '}
      <div ref={shown} className="help" tabIndex={-1} aria-live="polite">
        {text.hints.slice(0, hints).map(({ body }, index) => (
          <SectionView key={index} section={{ heading: `Hint ${index + 1} of ${text.hints.length}`, body }} />
        ))}
        {sawSolution && (
          <SectionView section={{ heading: 'Solution', body: text.solution?.body ?? '' }}>
            {lesson.solution.map((file) => (
              <Changes
                key={file.path}
                before={lesson.start.files.find(({ path }) => path === file.path)}
                after={file}
              />
            ))}
            <button className="button" onClick={isSolution ? returnToAttempt : runSolution}>
              {isSolution ? (
                'Back to my attempt'
              ) : (
                <>
                  <Play /> Run the solution
                </>
              )}
            </button>
          </SectionView>
        )}
      </div>
      {!sawSolution && (
        <p className="guide-actions">
          <button
            className="button"
            onClick={() => open(hasHint ? { hints: hints + 1 } : { sawSolution: true })}
          >
            {hasHint ? <Lightbulb /> : <KeyRound />}
            {hasHint ? `Show ${hints > 0 ? 'another' : 'a'} hint` : 'Show the solution'}
          </button>
        </p>
      )}
    </>
  );
}

function Changes({ before, after }: { before?: ScenarioFile; after: ScenarioFile }): ReactNode {
  if (isBinary(after.content)) return null;
  const [from, to] = [before?.content ?? '', after.content].map(
    (content) => `${plainText(textOf(content))}\n`,
  );
  const patch = structuredPatch('', '', from, to, '', '', { context: 1, maxEditLength: MAX_EDITS });
  return (
    <figure className="changes">
      <figcaption>{after.path}</figcaption>
      {patch?.hunks.map(({ lines, newStart }) => (
        <pre key={newStart}>
          {lines.map((line, index) => {
            const Line = line[0] === '+' ? 'ins' : line[0] === '-' ? 'del' : 'span';
            return <Line key={index}>{`${line[0]} ${line.slice(1)}`}</Line>;
          })}
        </pre>
      ))}
    </figure>
  );
}
