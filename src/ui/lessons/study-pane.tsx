import { ArrowLeft, ArrowRight, X } from 'lucide-react';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import type { Example } from '../../course/examples.ts';
import { outlineOf, type Section } from '../../course/text.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { Prose } from '../guide/prose.tsx';
import { goToExample } from '../workspace/navigation.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { GuideFrame } from './guide-frame.tsx';
import { recordProgress, setCourse, useProgress } from './progress.ts';
import { SectionView } from './section.tsx';

export default function StudyPane(): ReactNode {
  const example = useWorkspace((workspace) => workspace.example);
  return example?.study && <Study example={example} markdown={example.study} />;
}

const variantOf = ({ target }: Section): string | undefined => target?.match(/^variant:(.*)/)?.[1];

function Study({ example, markdown }: { example: Example; markdown: string }): ReactNode {
  const { title, introduction, sections } = useMemo(() => outlineOf(markdown), [markdown]);
  const { answers = {}, isSolved } = useProgress(example.title);
  const [step, setStep] = useState(() =>
    Math.max(
      0,
      sections.findIndex((each) => variantOf(each) === example.variant.id),
    ),
  );
  const article = useRef<HTMLElement>(null);
  const section = sections[step];
  const isLast = step === sections.length - 1;
  const go = (to: number): void => {
    setStep(to);
    const variant = variantOf(sections[to]);
    if (variant) goToExample(`${example.id}/${variant}`);
    article.current!.focus();
    article.current!.scrollTop = 0;
  };
  const bar = (
    <>
      <span className="guide-name">
        Case study, step {step + 1} of {sections.length}
      </span>
      {isSolved && <span className="badge ok">closed</span>}
      <span className="spacer" />
      <IconButton label="Leave the case study" onClick={() => setCourse({ studying: undefined })}>
        <X />
      </IconButton>
    </>
  );
  return (
    <GuideFrame bar={bar}>
      <article ref={article} className="guide-text" tabIndex={-1}>
        <h2>{title}</h2>
        {step === 0 && <Prose markdown={introduction} />}
        <SectionView
          key={step}
          section={section}
          answer={answers[section.heading]}
          onAnswer={({ text }) =>
            recordProgress(example.title, {
              answers: { ...answers, [section.heading]: text },
              isSolved: isSolved || isLast,
            })
          }
        />
        <p className="guide-actions">
          {step > 0 && (
            <button className="button" onClick={() => go(step - 1)}>
              <ArrowLeft /> Back
            </button>
          )}
          {!isLast && (
            <button className="button primary" onClick={() => go(step + 1)}>
              Next step <ArrowRight />
            </button>
          )}
        </p>
      </article>
    </GuideFrame>
  );
}
