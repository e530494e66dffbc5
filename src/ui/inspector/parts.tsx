// What the inspector's pages are made of.

import { Fragment, useState, type ReactNode } from 'react';
import type { Subject } from '../../trace/query/keys.ts';
import { stretchesOf, type Reason } from '../../trace/query/life.ts';
import { subjectLocation, subjectName } from '../../trace/query/names.ts';
import { formatCount, formatTime } from '../../trace/query/units.ts';
import { NEVER } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { RuleBadge } from '../guide/rule-badge.tsx';
import { hoverLine, outcomeOf, useStore } from '../store.ts';
import { selectSubject } from '../timeline/selection.ts';

export interface DetailsProps {
  trace: Trace;
  row: number;
}

const LINKS_AT_FIRST = 4;
const LINKS_MORE = 40;

/** Selects its subject. The line tells apart the many that share a name. */
export function SubjectLink({ trace, subject }: { trace: Trace; subject: Subject }): ReactNode {
  const location = subjectLocation(trace, subject);
  return (
    <button
      className="subject-link"
      onClick={() => {
        hoverLine(null);
        selectSubject(trace, subject);
      }}
      onPointerEnter={() => hoverLine(location ?? null)}
      onPointerLeave={() => hoverLine(null)}
    >
      {subjectName(trace, subject)}
      {location && <small> line {location.line}</small>}
    </button>
  );
}

export function CommandLink({ trace, row }: DetailsProps): ReactNode {
  return <SubjectLink trace={trace} subject={{ table: 'commands', row }} />;
}

export function CallLink({ trace, row }: DetailsProps): ReactNode {
  return <SubjectLink trace={trace} subject={{ table: 'calls', row }} />;
}

/** The first few of what may be a million. */
export function Some<Item>({
  items,
  children,
}: {
  items: ArrayLike<Item>;
  children: (item: Item) => ReactNode;
}): ReactNode {
  const [limit, setLimit] = useState(LINKS_AT_FIRST);
  const count = Math.min(limit, items.length);
  return (
    <>
      {Array.from({ length: count }, (_, index) => (
        <Fragment key={index}>
          {index > 0 && ', '}
          {children(items[index])}
        </Fragment>
      ))}
      {count < items.length && (
        <>
          {' and '}
          <button className="subject-link" onClick={() => setLimit(limit + LINKS_MORE)}>
            {formatCount(items.length - count)} more
          </button>
        </>
      )}
    </>
  );
}

/** One row of a `<dl className="facts">`; nothing if it has no content. */
export function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

export function Why({ trace, reason: { text, cause, rule } }: { trace: Trace; reason: Reason }): ReactNode {
  return (
    <>
      {text} {cause && <SubjectLink trace={trace} subject={cause} />} {rule && <RuleBadge id={rule} />}
    </>
  );
}

export function Life({ trace, subject }: { trace: Trace; subject: Subject }): ReactNode {
  const outcome = useStore(outcomeOf);
  const isOver = outcome === 'hung' || outcome === 'exited';
  const stretches = stretchesOf(trace, subject);
  if (stretches.length === 0) return null;
  return (
    <ol className="life" aria-label="Life">
      {stretches.map(({ state, start, end, ...reason }) => (
        <li key={state}>
          <span className={`state ${state}`}>{state}</span>
          <span className={end === NEVER ? 'duration endless' : 'duration'}>
            {end === NEVER ? (isOver ? 'forever' : 'so far') : formatTime(end - start)}
          </span>
          <span>
            <Why trace={trace} reason={reason} />
          </span>
        </li>
      ))}
    </ol>
  );
}
