import { useEffect, useMemo, type ReactNode } from 'react';
import { resolveAnchor, type Anchor, type ViewName } from '../../course/anchors.ts';
import { subjectKey } from '../../trace/query/keys.ts';
import { reveal, select, setView, useStore } from '../store.ts';
import { useWorkspace } from '../workspace/workspace.ts';

function pointAway(): void {
  useStore.setState({ pointed: null, hoveredLine: null });
}

/** Words that point at the timeline and the code. They are plain text while what they name is not there. */
export function Term({
  anchor: { kind, name, nth },
  children,
}: {
  anchor: Anchor;
  children: ReactNode;
}): ReactNode {
  const files = useWorkspace(({ scenario }) => scenario.files);
  const trace = useStore((state) => state.trace);
  const found = useMemo(
    () => resolveAnchor({ kind, name, nth }, files, trace),
    [kind, name, nth, files, trace],
  );
  useEffect(() => pointAway, []);
  if (!found) return children;

  const { subject, location } = found;
  const key = (): string | null => (subject ? subjectKey(trace!, subject) : null);
  const point = (): void => useStore.setState({ pointed: key(), hoveredLine: location ?? null });
  const show = (): void => {
    if (subject) select(key());
    if (location) reveal(location);
    // Where the panes are stacked, what was pointed at is further down the page.
    document
      .querySelector(subject ? '.timeline-pane' : '[aria-label=Editor]')
      ?.scrollIntoView({ block: 'nearest' });
  };
  return (
    <Words title={subject ? 'Show in the timeline' : 'Show in the code'} point={point} show={show}>
      {children}
    </Words>
  );
}

/** Words that open a view of the run. */
export function ViewTerm({ name, children }: { name: ViewName; children: ReactNode }): ReactNode {
  const show = (): void => {
    if (name === 'memory' || name === 'queues') useStore.setState({ panel: name });
    else setView({ tab: name === 'timeline' ? undefined : name });
  };
  return (
    <Words title={`Open the ${name} view`} show={show}>
      {children}
    </Words>
  );
}

interface WordsProps {
  title: string;
  point?: () => void;
  show: () => void;
  children: ReactNode;
}

/** Not a <button>, which cannot break across lines. */
function Words({ title, point, show, children }: WordsProps): ReactNode {
  return (
    <span
      role="button"
      tabIndex={0}
      className="term"
      title={title}
      onPointerEnter={point}
      onPointerLeave={pointAway}
      onFocus={point}
      onBlur={pointAway}
      onClick={show}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        show();
      }}
    >
      {children}
    </span>
  );
}
