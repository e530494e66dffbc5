import { ArrowRight, CircleCheck, CircleDashed, Gamepad2, LoaderCircle } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import type { CourseLesson } from '../../course/lessons.ts';
import type { Section } from '../../course/text.ts';
import { fixedFiles } from '../../scenario/lesson.ts';
import type { Lesson } from '../../scenario/scenario.ts';
import { SourceLink } from '../controls/source-link.tsx';
import { startDriving, useIsDriving } from '../driver/driving.ts';
import { PlaceLink } from '../guide/place-link.tsx';
import { RuleBadge } from '../guide/rule-badge.tsx';
import { useWorkspace } from '../workspace/workspace.ts';
import { isUntouched } from './attempt.ts';
import { keyOf, recordProgress } from './progress.ts';
import { SectionView } from './section.tsx';
import { useExam } from './use-exam.ts';

export const CHALLENGE_NAMES = { fix: 'Fix it', break: 'Break it', speed: 'Speed it up' };

const LIST = new Intl.ListFormat('en');

interface ChallengeProps {
  lesson: Lesson;
  section?: Section;
  next?: CourseLesson;
}

export function Challenge({ lesson, section, next }: ChallengeProps): ReactNode {
  const { challenge } = lesson.goal;
  const scenario = useWorkspace((workspace) => workspace.scenario);
  const isSolution = useWorkspace((workspace) => workspace.isSolution);
  const isDriving = useIsDriving();
  // The start's own fault is in the verdict already, but only the judge knows the time to beat.
  const isWorthJudging =
    challenge === 'speed' ||
    !isUntouched(scenario) ||
    scenario.settings.driver !== lesson.start.settings.driver;
  // It is asked all the same: it then knows the solution by the time of the first edit.
  const exam = useExam('judge', scenario);
  const { answer, isBusy } = isWorthJudging ? exam : { answer: undefined, isBusy: false };
  const judgement = answer?.kind === 'done' ? answer.value : undefined;
  const passes = judgement?.reason === 'passed';
  useEffect(() => {
    if (passes && !isBusy && !isSolution) recordProgress(keyOf(lesson), { isSolved: true });
  }, [passes, isBusy, isSolution, lesson]);

  const status = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Only where the text scrolls by itself. Moving the whole page would take the editor from under a typing hand.
    const { scrollHeight, clientHeight } = status.current!.closest('article')!;
    if (passes && !isSolution && scrollHeight > clientHeight)
      status.current!.scrollIntoView({ block: 'nearest' });
  }, [passes, isSolution]);

  const heading = `Challenge: ${CHALLENGE_NAMES[challenge].toLowerCase()}`;
  const message = answer?.kind === 'failed' ? answer.message : (judgement?.message ?? termsOf(lesson));
  return (
    <SectionView section={{ body: section?.body ?? '', heading }}>
      {challenge === 'break' && !passes && !isDriving && (
        <button className="button" onClick={() => startDriving()}>
          <Gamepad2 /> Be the driver
        </button>
      )}
      <div
        ref={status}
        className={`judgement ${passes ? 'ok' : ''}`}
        role="status"
        aria-label="Challenge"
        aria-busy={isBusy}
      >
        {isBusy ? <LoaderCircle className="spinning" /> : passes ? <CircleCheck /> : <CircleDashed />}
        <div>
          <p>
            {judgement && (
              <strong>{!passes ? 'Not yet. ' : isSolution ? 'The worked solution. ' : 'Solved. '}</strong>
            )}
            {message} {judgement?.rule && <RuleBadge id={judgement.rule} />}{' '}
            {judgement?.location && <SourceLink location={judgement.location} />}
          </p>
          {passes && next && (
            <PlaceLink className="button primary" place={`lesson=${next.id}`}>
              Next lesson <ArrowRight />
            </PlaceLink>
          )}
        </div>
      </div>
    </SectionView>
  );
}

function termsOf(lesson: Lesson): string {
  if (lesson.goal.challenge === 'break')
    return 'Leave the program as it is. Your schedule is judged when the run ends.';
  const fixed = fixedFiles(lesson).map(({ path }) => path);
  return `Your program is judged as you type.${fixed.length > 0 ? ` Leave ${LIST.format(fixed)} unchanged.` : ''}`;
}
