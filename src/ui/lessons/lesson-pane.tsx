import { ChevronLeft, ChevronRight, Ellipsis, FileCode, PencilLine, RotateCcw } from 'lucide-react';
import { useEffect, useMemo, type ReactNode } from 'react';
import { COURSE } from '../../course/lessons.ts';
import { lessonTextOf, type Section } from '../../course/text.ts';
import type { Lesson } from '../../scenario/scenario.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { Menu, MenuItem } from '../controls/menu.tsx';
import { PlaceLink } from '../guide/place-link.tsx';
import { Prose } from '../guide/prose.tsx';
import { goToUnsaved } from '../workspace/navigation.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { Challenge } from './challenge.tsx';
import { GuideFrame } from './guide-frame.tsx';
import { Help } from './help.tsx';
import { keyOf, recordProgress, titleOf, useProgress } from './progress.ts';
import { SectionView } from './section.tsx';
import { startWriting } from './writing.ts';

export default function LessonPane(): ReactNode {
  const lesson = useWorkspace(({ scenario }) => scenario.lesson);
  return lesson && <LessonView lesson={lesson} />;
}

function LessonView({ lesson }: { lesson: Lesson }): ReactNode {
  const progressKey = keyOf(lesson);
  const text = useMemo(() => lessonTextOf(lesson.text), [lesson]);
  const { answers = {}, isSolved } = useProgress(progressKey);
  const isHeld = useWorkspace((workspace) => workspace.isHeld);
  const attempt = useWorkspace(({ draftId, isSolution }) => (isSolution ? undefined : draftId));
  const { prediction } = text;
  useEffect(() => {
    if (isHeld && !prediction?.question) useWorkspace.setState({ isHeld: false });
  }, [isHeld, prediction]);
  useEffect(() => {
    if (attempt) recordProgress(progressKey, { draftId: attempt });
  }, [attempt, progressKey]);

  const index = COURSE.findIndex((each) => keyOf(each.lesson) === progressKey);
  const [previous, next] = index < 0 ? [] : [COURSE[index - 1], COURSE[index + 1]];
  const asked = (section: Section, key?: number): ReactNode => (
    <SectionView
      key={key}
      section={section}
      answer={answers[section.heading]}
      onAnswer={(option) => {
        recordProgress(progressKey, {
          answers: { ...answers, [section.heading]: option.text },
          isPredicted: true,
        });
        useWorkspace.setState({ isHeld: false });
      }}
    />
  );
  const bar = (
    <>
      <span className="guide-name">
        {index < 0 ? 'Lesson' : `Lesson ${COURSE[index].number} of ${COURSE.length}`}
      </span>
      {isSolved && <span className="badge ok">solved</span>}
      <span className="spacer" />
      {previous && (
        <PlaceLink
          className="icon-button"
          place={`lesson=${previous.id}`}
          aria-label="Previous lesson"
          title={titleOf(previous.lesson)}
        >
          <ChevronLeft />
        </PlaceLink>
      )}
      {next && (
        <PlaceLink
          className="icon-button"
          place={`lesson=${next.id}`}
          aria-label="Following lesson"
          title={titleOf(next.lesson)}
        >
          <ChevronRight />
        </PlaceLink>
      )}
      <LessonMenu lesson={lesson} />
    </>
  );
  return (
    <GuideFrame bar={bar}>
      <article className="guide-text">
        <h2>{text.title}</h2>
        <Prose markdown={text.introduction} />
        {prediction && asked(prediction)}
        {!isHeld && (
          <>
            {text.notes.map(asked)}
            <Challenge lesson={lesson} section={text.challenge} next={next} />
            <Help lesson={lesson} text={text} />
          </>
        )}
      </article>
    </GuideFrame>
  );
}

function LessonMenu({ lesson }: { lesson: Lesson }): ReactNode {
  const title = titleOf(lesson);
  const startOver = (): void => {
    recordProgress(keyOf(lesson), {
      answers: {},
      isPredicted: false,
      hints: 0,
      sawSolution: false,
      draftId: undefined,
    });
    goToUnsaved({ title, scenario: { ...lesson.start, lesson } });
  };
  return (
    <Menu
      align="end"
      trigger={
        <IconButton label="Lesson actions" title="Start over, edit a copy">
          <Ellipsis />
        </IconButton>
      }
    >
      <MenuItem
        icon={<RotateCcw />}
        label="Start over"
        detail="Your attempt stays among your drafts."
        onSelect={startOver}
      />
      <MenuItem
        icon={<PencilLine />}
        label="Edit a copy of this lesson"
        onSelect={() => startWriting(lesson)}
      />
      <MenuItem
        icon={<FileCode />}
        label="Open the program alone"
        detail="To share it without its hints and solution."
        onSelect={() => goToUnsaved({ title, scenario: lesson.start })}
      />
    </Menu>
  );
}
