import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { subjectLocation, subjectName } from '../../trace/query/names.ts';
import type { Trace } from '../../trace/trace.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { SourceLink } from '../controls/source-link.tsx';
import { select, useStore } from '../store.ts';
import { useSelected } from '../timeline/selection.ts';
import { CallbackDetails, CallDetails } from './call-details.tsx';
import { PinButton } from './chain.tsx';
import { CommandDetails } from './command-details.tsx';
import { RunSummary } from './run-summary.tsx';
import './inspector.css';

export function Inspector(): ReactNode {
  const trace = useStore((state) => state.trace);
  return trace && <InspectorOf trace={trace} />;
}

function InspectorOf({ trace }: { trace: Trace }): ReactNode {
  const selected = useSelected(trace);
  const location = selected && subjectLocation(trace, selected);
  return (
    <section className="pane inspector" aria-label="Inspector">
      <div className="pane-bar">
        <h2 aria-live="polite">{selected ? subjectName(trace, selected) : 'This run'}</h2>
        {location && <SourceLink location={location} />}
        {selected?.table === 'commands' && <PinButton trace={trace} row={selected.row} />}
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
        {!selected && <RunSummary trace={trace} />}
        {selected?.table === 'commands' && <CommandDetails trace={trace} row={selected.row} />}
        {selected?.table === 'calls' && <CallDetails trace={trace} row={selected.row} />}
        {selected?.table === 'callbacks' && <CallbackDetails trace={trace} row={selected.row} />}
      </div>
    </section>
  );
}
