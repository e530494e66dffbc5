import { Keyboard, Table2 } from 'lucide-react';
import { useDeferredValue, useMemo, useRef, useState, type ReactNode } from 'react';
import { criticalPath } from '../../trace/query/critical-path.ts';
import { search } from '../../trace/query/search.ts';
import type { Trace } from '../../trace/trace.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { deferred } from '../deferred.ts';
import { outcomeOf, useStore } from '../store.ts';
import { ViewTools } from '../views/view-tools.tsx';
import { AxisSwitch, ZoomTools } from './axis-tools.tsx';
import { Legend } from './legend.tsx';
import { Minimap } from './minimap.tsx';
import { axisOf } from './model/axis.ts';
import { buildLanes } from './model/lanes.ts';
import { Plot } from './plot.tsx';
import { SearchBox } from './search-box.tsx';
import { pickSubject, usePinned, useSelected, useShading } from './selection.ts';
import { Shortcuts, showShortcuts } from './shortcuts.tsx';
import './timeline.css';

const useTable = deferred(() => import('./table.tsx'));

export function Timeline({ trace }: { trace: Trace }): ReactNode {
  const axis = axisOf(
    trace,
    useStore(({ view }) => view.axis),
  );
  const findings = useStore((state) => state.findings);
  const outcome = useStore(outcomeOf);
  const showsPath = useStore(({ view }) => view.criticalPath);
  const [query, setQuery] = useState('');
  const [asTable, setAsTable] = useState(false);
  const { Table } = useTable() ?? {};
  const searchInput = useRef<HTMLInputElement>(null);

  const lanes = useMemo(() => buildLanes(trace), [trace]);
  const path = useMemo(() => (showsPath ? criticalPath(trace) : undefined), [trace, showsPath]);
  const selected = useSelected(trace);
  const pinned = usePinned(trace);
  const shading = useShading(trace, selected);
  const searched = useDeferredValue(query.trim());
  const matches = useMemo(() => (searched ? search(trace, searched) : null), [trace, searched]);

  return (
    <>
      <ViewTools>
        <AxisSwitch axisFor={(kind) => axisOf(trace, kind)} />
        <Minimap trace={trace} lanes={lanes} />
        <SearchBox ref={searchInput} trace={trace} query={query} matches={matches} onChange={setQuery} />
        <ZoomTools disabled={asTable}>
          <IconButton label="Show as a table" aria-pressed={asTable} onClick={() => setAsTable(!asTable)}>
            <Table2 />
          </IconButton>
        </ZoomTools>
      </ViewTools>
      {asTable && Table ? (
        <Table trace={trace} matches={matches} selected={selected} shading={shading} />
      ) : (
        <>
          <Plot
            trace={trace}
            lanes={lanes}
            axis={axis}
            findings={findings}
            outcome={outcome}
            selected={selected}
            pinned={pinned}
            shading={shading}
            criticalPath={path}
            onPick={(subject, event) => pickSubject(trace, subject, event)}
          />
          <Legend trace={trace} lanes={lanes} hasCriticalPath={Boolean(path?.length)}>
            <button
              className="keys-button"
              aria-label="Timeline keys"
              title="Keys (?)"
              onClick={showShortcuts}
            >
              <Keyboard />
            </button>
          </Legend>
        </>
      )}
      <Shortcuts trace={trace} focusSearch={() => searchInput.current!.select()} />
    </>
  );
}
