import { Check, Circle, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Question, Section } from '../../course/text.ts';
import { Prose } from '../guide/prose.tsx';

interface SectionViewProps {
  section: Section;
  /** The text of the option that was chosen. */
  answer?: string;
  onAnswer?: (option: Question['options'][0]) => void;
  children?: ReactNode;
}

/** A heading and its text, with its question if it has one. */
export function SectionView({
  section: { heading, body, question },
  answer,
  onAnswer,
  children,
}: SectionViewProps): ReactNode {
  const chosen = question?.options.find(({ text }) => text === answer);
  return (
    <section className="guide-section">
      <h3>{heading}</h3>
      <Prose markdown={body} />
      {question && (
        <>
          <div className="options" role="group" aria-label={`Answers to ${heading}`}>
            {question.options.map((option, index) => {
              const tone = chosen && (option.isRight ? 'ok' : option === chosen ? 'error' : 'passed-over');
              return (
                <button
                  key={index}
                  className={`option ${tone ?? ''}`}
                  aria-pressed={option === chosen}
                  aria-disabled={chosen !== undefined}
                  onClick={() => chosen || onAnswer?.(option)}
                >
                  {tone === 'ok' ? (
                    <Check aria-label="Right:" />
                  ) : tone === 'error' ? (
                    <X aria-label="Wrong:" />
                  ) : (
                    <Circle />
                  )}
                  <Prose isLabel markdown={option.text} />
                </button>
              );
            })}
          </div>
          <div aria-live="polite">
            {chosen && (
              <>
                <p className="answer-mark">{chosen.isRight ? 'Right.' : 'Not quite.'}</p>
                <Prose markdown={question.explanation} />
              </>
            )}
          </div>
        </>
      )}
      {children}
    </section>
  );
}
