import { Check, GraduationCap, LoaderCircle, X } from 'lucide-react';
import { useDeferredValue, useMemo, useState, type ReactNode } from 'react';
import { proofreadLesson } from '../../course/proofread.ts';
import { outlineOf } from '../../course/text.ts';
import { parseGoal } from '../../scenario/goal.ts';
import type { Goal, Lesson, Scenario } from '../../scenario/scenario.ts';
import { parseJson, SETTINGS_FILE } from '../../scenario/settings.ts';
import { counted } from '../../trace/query/units.ts';
import { Segmented } from '../controls/segmented.tsx';
import { Prose } from '../guide/prose.tsx';
import { messageOf } from '../notices.tsx';
import { useWorkspace } from '../workspace/workspace.ts';
import { GuideFrame } from './guide-frame.tsx';
import { SectionView } from './section.tsx';
import { useExam } from './use-exam.ts';
import { editLesson, switchProgram, tryAsStudent } from './writing.ts';

const PARTS = { text: 'Text', goal: 'Goal' };
const PROGRAMS = { start: 'Start', solution: 'Solution' };

const GOAL_HELP = `
| Field | Meaning |
|---|---|
| \`challenge\` | \`fix\`, \`speed\` or \`break\` |
| \`inputs\` | Other \`args\`, \`stdin\` or a \`swap\` in a fixed file, to try an answer on |
| \`ratio\` | The most time allowed, as a multiple of the solution's |
| \`editable\` | Files that an answer may change; by default those that the solution does |
| \`uses\`, \`avoids\` | Calls that an answer must make, or must not |
| \`heeds\` | Rules whose notes fail an answer |
| \`schedule\` | For \`break\`: play the driver on the start, then take your schedule |
| \`flaw\`, \`rules\` | Why the start fails, and the rules that it shows |

The driver, device and arguments are those that you choose for the start.`;

export default function Writer(): ReactNode {
  const scenario = useWorkspace((workspace) => workspace.scenario);
  const [part, setPart] = useState<keyof typeof PARTS>('text');
  const { lesson } = scenario;
  if (!lesson?.writing) return null;
  const bar = (
    <>
      <Segmented label="Part of the lesson" options={PARTS} value={part} onChange={setPart} />
      <span className="spacer" />
      <span className="muted">Code:</span>
      <Segmented
        label="Program in the editor"
        options={PROGRAMS}
        value={lesson.writing}
        onChange={switchProgram}
      />
    </>
  );
  return (
    <GuideFrame bar={bar}>
      <textarea
        hidden={part !== 'text'}
        aria-label="Lesson text, in Markdown"
        value={lesson.text}
        onChange={({ target }) => editLesson({ text: target.value })}
      />
      <GoalField hidden={part !== 'goal'} goal={lesson.goal} schedule={scenario.settings.schedule} />
      <Review scenario={scenario} lesson={lesson} />
      <article
        className="guide-text"
        aria-label={part === 'text' ? 'Preview' : 'Fields of the goal'}
        tabIndex={0}
      >
        {part === 'text' ? <Preview markdown={lesson.text} /> : <Prose markdown={GOAL_HELP} />}
      </article>
    </GuideFrame>
  );
}

function Preview({ markdown }: { markdown: string }): ReactNode {
  const deferred = useDeferredValue(markdown);
  const { title, introduction, sections } = useMemo(() => outlineOf(deferred), [deferred]);
  return (
    <>
      <h2>{title || 'Untitled lesson'}</h2>
      <Prose markdown={introduction} />
      {sections.map((section, index) => (
        <SectionView
          key={index}
          section={section}
          answer={section.question?.options.find(({ isRight }) => isRight)?.text}
        />
      ))}
    </>
  );
}

function GoalField({
  goal,
  schedule,
  hidden,
}: {
  goal: Goal;
  schedule: Goal['schedule'];
  hidden: boolean;
}): ReactNode {
  const [json, setJson] = useState(() => JSON.stringify(goal, null, 2));
  const [problem, setProblem] = useState<string>();
  const write = (text: string): void => {
    setJson(text);
    try {
      editLesson({ goal: parseGoal(parseJson(text, 'The goal'), SETTINGS_FILE) });
      setProblem(undefined);
    } catch (error) {
      setProblem(messageOf(error));
    }
  };
  return (
    <>
      <textarea
        hidden={hidden}
        aria-label="Goal, in JSON"
        aria-invalid={problem !== undefined}
        spellCheck={false}
        value={json}
        onChange={({ target }) => write(target.value)}
      />
      {problem && (
        <p className="writer-problem" role="alert">
          <strong>The goal is not saved.</strong> {problem}
        </p>
      )}
      {goal.challenge === 'break' && !hidden && (
        <p className="writer-bar">
          <button
            className="button"
            disabled={!schedule}
            onClick={() => write(JSON.stringify({ ...goal, schedule }, null, 2))}
          >
            Take the schedule on show
          </button>
        </p>
      )}
    </>
  );
}

function Review({ scenario, lesson }: { scenario: Scenario; lesson: Lesson }): ReactNode {
  const { answer, isBusy } = useExam('review', scenario);
  const reviewed = answer?.kind === 'done' ? answer.value : undefined;
  const slips = useMemo(() => proofreadLesson(lesson, reviewed?.programs ?? []), [lesson, reviewed]);
  const checks = [
    ...(answer?.kind === 'failed' ? [answer.message] : []).map((message) => ({ holds: false, message })),
    ...slips.map((message) => ({ holds: false, message })),
    ...(reviewed?.checks ?? []),
  ];
  const problems = checks.filter(({ holds }) => !holds);
  const listOf = (listed: typeof checks): ReactNode => (
    <ul className="checks">
      {listed.map(({ holds, message }, index) => (
        <li key={index} className={holds ? 'ok' : 'error'}>
          {holds ? <Check /> : <X />} {message}
        </li>
      ))}
    </ul>
  );
  return (
    <div className="review" role="status" aria-label="Checks" aria-busy={isBusy}>
      <div className="writer-bar">
        <details>
          <summary>
            {!answer
              ? 'Checking the lesson'
              : problems.length > 0
                ? counted(problems.length, 'problem')
                : 'The lesson works'}{' '}
            {isBusy && <LoaderCircle className="spinning" />}
          </summary>
          {listOf(checks.filter(({ holds }) => holds))}
        </details>
        <button className="button" onClick={tryAsStudent}>
          <GraduationCap /> Try it
        </button>
      </div>
      {problems.length > 0 && listOf(problems)}
    </div>
  );
}
