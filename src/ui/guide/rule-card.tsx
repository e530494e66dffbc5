import type { ReactNode } from 'react';
import { COURSE } from '../../course/lessons.ts';
import { RULES, type Rule } from '../../course/rules.ts';
import { Dialog } from '../controls/dialog.tsx';
import { titleOf } from '../lessons/progress.ts';
import { PlaceLink } from './place-link.tsx';
import { Prose } from './prose.tsx';

const KINDS: Record<Rule['kind'], { meaning: string; source: string }> = {
  guarantee: { meaning: 'A guarantee: a driver that breaks it is at fault.', source: 'In the specification' },
  duty: { meaning: 'A duty of the program.', source: 'In the specification' },
  'no-promise': { meaning: 'Often assumed, but not promised.', source: 'In the specification' },
  open: { meaning: 'Left open: a conforming driver may choose.', source: 'Bounded by' },
  ambiguity: { meaning: 'The specification is unclear here.', source: 'The reading that Syncpoint takes' },
};

export default function RuleCard({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const rule = RULES.get(id);
  const lessons = COURSE.filter(({ lesson }) => lesson.goal.rules?.includes(id));
  return (
    <Dialog
      title={id}
      description={rule ? KINDS[rule.kind].meaning : 'There is no such rule.'}
      onClose={onClose}
    >
      {rule && (
        <div className="rule-card">
          <Prose markdown={rule.text} />
          {rule.text.includes('→') && (
            <p className="muted">A → B means that B starts after A, and sees its writes.</p>
          )}
          <h3>{KINDS[rule.kind].source}</h3>
          <Prose markdown={rule.source.replace(/\bC: /g, 'OpenCL C: ')} />
          {lessons.length > 0 && <h3>Shown in</h3>}
          {lessons.map(({ id, number, lesson }) => (
            <p key={id}>
              <PlaceLink place={`lesson=${id}`} onGo={onClose}>
                Lesson {number}: {titleOf(lesson)}
              </PlaceLink>
            </p>
          ))}
        </div>
      )}
    </Dialog>
  );
}
