// The timeline as text, a page at a time, so that a screen reader meets a real table however long the run.

import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { Subject } from '../../trace/query/keys.ts';
import { subjectLocation, subjectName } from '../../trace/query/names.ts';
import { search, type Matches } from '../../trace/query/search.ts';
import { formatCount } from '../../trace/query/units.ts';
import type { Trace } from '../../trace/trace.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { Segmented } from '../controls/segmented.tsx';
import { SourceLink } from '../controls/source-link.tsx';
import { useStore } from '../store.ts';
import { COLUMNS } from './model/columns.ts';
import type { Shading } from './model/shading.ts';
import { selectSubject } from './selection.ts';

const PAGE = 50;
const TITLES = { commands: 'Commands', calls: 'Host calls' } as const;

interface TableProps {
  trace: Trace;
  matches: Matches | null;
  selected: Subject | null;
  shading: Shading | null;
}

export function Table({ trace, matches, selected, shading }: TableProps): ReactNode {
  const findings = useStore((state) => state.findings);
  const listed = useMemo(() => matches ?? search(trace, ''), [trace, matches]);
  // The page follows the selection until the user turns it.
  const [turned, setTurned] = useState<{
    table: keyof Matches;
    page: number;
    selected: Subject | null;
    listed: Matches;
  }>();
  const isTurned = turned?.selected === selected && turned.listed === listed;
  const followed = selected && selected.table !== 'callbacks' ? selected.table : undefined;
  const table = isTurned ? turned.table : (followed ?? turned?.table ?? 'commands');
  const rows = listed[table];
  const page = isTurned
    ? turned.page
    : Math.floor(Math.max(0, selected && followed ? rows.indexOf(selected.row) : 0) / PAGE);
  const turn = (to: keyof Matches, toPage: number): void =>
    setTurned({ table: to, page: toPage, selected, listed });
  const [first, last] = [page * PAGE, Math.min(rows.length, (page + 1) * PAGE)];
  const columns = COLUMNS[table].filter((column) => column.applies?.({ trace, findings, shading }) ?? true);

  return (
    <>
      <div className="timeline-table" tabIndex={0} role="group" aria-label="Rows">
        <table aria-label={TITLES[table]}>
          <thead>
            <tr>
              <th scope="col">Name</th>
              <th scope="col">Source</th>
              {columns.map(({ title }) => (
                <th key={title} scope="col">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {Array.from(rows.subarray(first, last), (row) => {
              const location = subjectLocation(trace, { table, row });
              return (
                <tr key={row} aria-current={selected?.table === table && selected.row === row}>
                  <th scope="row">
                    <button onClick={() => selectSubject(trace, { table, row })}>
                      {subjectName(trace, { table, row })}
                    </button>
                  </th>
                  <td>{location && <SourceLink location={location} />}</td>
                  {columns.map(({ title, text }) => (
                    <td key={title}>{text({ trace, findings, shading }, row)}</td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <div className="timeline-pager">
        <Segmented label="Rows to list" options={TITLES} value={table} onChange={(to) => turn(to, 0)} />
        <span className="muted" aria-live="polite">
          {rows.length === 0
            ? 'None'
            : `${formatCount(first + 1)} to ${formatCount(last)} of ${formatCount(rows.length)}`}
        </span>
        <IconButton label="Previous page" disabled={page === 0} onClick={() => turn(table, page - 1)}>
          <ChevronLeft />
        </IconButton>
        <IconButton label="Next page" disabled={last === rows.length} onClick={() => turn(table, page + 1)}>
          <ChevronRight />
        </IconButton>
      </div>
    </>
  );
}
