import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { subjectLocation, subjectName } from '../../trace/query/names.ts';
import type { Trace } from '../../trace/trace.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { SourceLink } from '../controls/source-link.tsx';
import { deferred } from '../deferred.ts';
import { select, useStore } from '../store.ts';
import { useSelected } from '../timeline/selection.ts';
import { RunSummary } from './run-summary.tsx';
import './inspector.css';

const useDetails = deferred(() => import('./subject-details.tsx'));

export function Inspector(): ReactNode {
  const trace = useStore((state) => state.trace);
  return trace && <InspectorOf trace={trace} />;
}

function InspectorOf({ trace }: { trace: Trace }): ReactNode {
  const selected = useSelected(trace);
  const { PinButton, SubjectDetails } = useDetails() ?? {};
  const location = selected && subjectLocation(trace, selected);
  return (
    <section className="pane inspector" aria-label="Inspector">
      <div className="pane-bar">
        <h2 aria-live="polite">{selected ? subjectName(trace, selected) : 'This run'}</h2>
        {location && <SourceLink location={location} />}
        {selected?.table === 'commands' && PinButton && <PinButton trace={trace} row={selected.row} />}
        {selected && (
          <IconButton label="Select nothing" onClick={() => select(null)}>
            <X />
          </IconButton>
        )}
      </div>
      <div
        key={`${selected?.table} ${selected?.row}`}
        className="inspector-body"
        role="group"
        aria-label="Details"
        tabIndex={0}
      >
        {selected ? (
          SubjectDetails && <SubjectDetails trace={trace} {...selected} />
        ) : (
          <RunSummary trace={trace} />
        )}
      </div>
    </section>
  );
}
