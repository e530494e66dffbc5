import { Keyboard, Maximize, Table2, ZoomIn, ZoomOut } from 'lucide-react';
import { useDeferredValue, useMemo, useRef, useState, type ComponentProps, type ReactNode } from 'react';
import { search } from '../../trace/query/search.ts';
import type { Trace } from '../../trace/trace.ts';
import { useStore } from '../store.ts';
import { showWholeRun, switchAxis, zoomBy } from './actions.ts';
import { Legend } from './legend.tsx';
import { Minimap } from './minimap.tsx';
import { buildLanes } from './model/lanes.ts';
import { shadingOf } from './model/shading.ts';
import { Plot } from './plot.tsx';
import { SearchBox } from './search-box.tsx';
import { Segmented } from './segmented.tsx';
import { useSelected } from './selection.ts';
import { ShortcutsDialog, useShortcuts } from './shortcuts.tsx';
import { Table } from './table.tsx';
import './timeline.css';

const AXES = { steps: 'Steps', time: 'Time' } as const;

export function Timeline(): ReactNode {
  const trace = useStore((state) => state.trace);
  return trace && <TimelineOf trace={trace} />;
}

function TimelineOf({ trace }: { trace: Trace }): ReactNode {
  const axis = useStore((state) => state.view.axis);
  const isWhole = useStore(({ view }) => view.window[1] - view.window[0] >= 1);
  const [query, setQuery] = useState('');
  const [asTable, setAsTable] = useState(false);
  const [showsHelp, setShowsHelp] = useState(false);
  const searchInput = useRef<HTMLInputElement>(null);
  const pivot = useRef<number>(undefined);

  const lanes = useMemo(() => buildLanes(trace), [trace]);
  const selected = useSelected(trace);
  const shading = useMemo(
    () => (selected?.table === 'commands' ? shadingOf(trace, selected.row) : null),
    [trace, selected],
  );
  const searched = useDeferredValue(query.trim());
  const matches = useMemo(() => (searched ? search(trace, searched) : null), [trace, searched]);

  useShortcuts(() => ({
    trace,
    pivot: pivot.current,
    showHelp: () => setShowsHelp(true),
    focusSearch: () => searchInput.current!.select(),
  }));

  return (
    <section className="pane timeline" aria-label="Timeline">
      <div className="pane-bar">
        <h2>Timeline</h2>
        <Segmented label="Axis" options={AXES} value={axis} onChange={(next) => switchAxis(trace, next)} />
        <Minimap trace={trace} lanes={lanes} />
        <SearchBox ref={searchInput} trace={trace} query={query} matches={matches} onChange={setQuery} />
        <div className="timeline-tools">
          <Tool label="Zoom out" disabled={asTable || isWhole} onClick={() => zoomBy(1 / 2)}>
            <ZoomOut />
          </Tool>
          <Tool label="Zoom in" disabled={asTable} onClick={() => zoomBy(2)}>
            <ZoomIn />
          </Tool>
          <Tool label="Show the whole run" disabled={asTable || isWhole} onClick={showWholeRun}>
            <Maximize />
          </Tool>
          <Tool label="Show as a table" aria-pressed={asTable} onClick={() => setAsTable(!asTable)}>
            <Table2 />
          </Tool>
          <Tool label="Timeline keys" onClick={() => setShowsHelp(true)}>
            <Keyboard />
          </Tool>
        </div>
      </div>
      {asTable ? (
        <Table trace={trace} matches={matches} selected={selected} shading={shading} />
      ) : (
        <>
          <Plot
            trace={trace}
            lanes={lanes}
            selected={selected}
            shading={shading}
            onPoint={(position) => (pivot.current = position)}
          />
          <Legend trace={trace} lanes={lanes} />
        </>
      )}
      {showsHelp && <ShortcutsDialog onClose={() => setShowsHelp(false)} />}
    </section>
  );
}

function Tool({ label, ...button }: { label: string } & ComponentProps<'button'>): ReactNode {
  return <button className="icon-button" aria-label={label} title={label} {...button} />;
}
