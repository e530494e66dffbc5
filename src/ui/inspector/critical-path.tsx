import { useMemo, type ReactNode } from 'react';
import { criticalPath, sharesOf } from '../../trace/query/critical-path.ts';
import { formatCount } from '../../trace/query/units.ts';
import type { Trace } from '../../trace/trace.ts';
import { setView, useStore } from '../store.ts';
import { CommandLink, Fact } from './parts.tsx';

const SHARES_LISTED = 6;

/** Worked out only on request. */
export function CriticalPath({ trace }: { trace: Trace }): ReactNode {
  const isShown = useStore(({ view }) => view.criticalPath ?? false);
  const shares = useMemo(() => (isShown ? sharesOf(trace, criticalPath(trace)) : []), [trace, isShown]);
  return (
    <Fact name="Critical path">
      <label className="check">
        <input type="checkbox" checked={isShown} onChange={() => setView({ criticalPath: !isShown })} />
        What made the run this long
      </label>
      {isShown && shares.length === 0 && <p className="muted">The run has no end to trace back from.</p>}
      <ol className="critical-path" aria-label="Critical path">
        {shares.slice(0, SHARES_LISTED).map(({ kind, command, count, time }) => (
          <li key={`${kind} ${command}`}>
            <span className="duration">{Math.round((100 * time) / trace.end)}%</span>
            <span>
              {kind === 'host' && 'the host'}
              {kind === 'driver' && 'the driver, between commands'}
              {kind === 'running' && <CommandLink trace={trace} row={command} />}
              {kind === 'running' && count > 1 && ` ×${formatCount(count)}`}
            </span>
          </li>
        ))}
      </ol>
    </Fact>
  );
}
