import { startTransition, useEffect, useMemo, useState, type ReactNode } from 'react';
import { summarize, type Summary } from '../../trace/query/summary.ts';
import { counted, formatCount, formatTime } from '../../trace/query/units.ts';
import { NEVER } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { useRun } from '../run/runner.ts';
import { CriticalPath } from './critical-path.tsx';
import { CallLink, CommandLink, Fact, Some } from './parts.tsx';

export function RunSummary({ trace: latest }: { trace: Trace }): ReactNode {
  // The timeline's first frame does not wait for these sums, and a long run is not slowed by them.
  const isUnderWay = useRun(({ state }) => state === 'running');
  const [trace, setTrace] = useState<Trace>();
  useEffect(() => {
    if (isUnderWay) return undefined;
    const frame = requestAnimationFrame(() => startTransition(() => setTrace(latest)));
    return () => cancelAnimationFrame(frame);
  }, [latest, isUnderWay]);
  const summary = useMemo(() => trace && summarize(trace), [trace]);
  if (!trace || !summary) return null;
  const { hostCommands, children, refused, unfinished, peakPending, longestWaits } = summary;
  const shares = [
    { name: 'Host blocked', time: summary.blocked, style: 'blocked' },
    { name: 'Kernels', time: summary.computing, style: 'kernel' },
    { name: 'Transfers', time: summary.copying, style: 'transfer' },
  ];
  return (
    <>
      <p>
        {counted(hostCommands, 'command')} in {formatTime(trace.end)} of simulated time.{' '}
        <span className="muted">
          {hostCommands > 0 ? 'Select one to see why it waited.' : 'Enqueue one to see it here.'}
        </span>
      </p>
      <dl className="facts">
        <Fact name="Unfinished">
          {unfinished.length > 0 && (
            <Some items={unfinished}>{(row) => <CommandLink trace={trace} row={row} />}</Some>
          )}
        </Fact>
        <Fact name="Pending">{peakPending > 1 && `up to ${formatCount(peakPending)} at once`}</Fact>
        <Fact name="Children">
          {children + refused > 0 && `${formatCount(children)} accepted, ${formatCount(refused)} refused`}
        </Fact>
        {shares.map(({ name, time, style }) => (
          <Fact key={name} name={name}>
            {hostCommands > 0 && (
              <span className="share">
                <span className="share-track">
                  <span className={style} style={{ width: `${(100 * time) / Math.max(1, trace.end)}%` }} />
                </span>
                {formatTime(time)}
              </span>
            )}
          </Fact>
        ))}
        <Fact name="Overlap">{summary.computing > 0 && summary.copying > 0 && describeOverlap(summary)}</Fact>
        {hostCommands > 0 && <CriticalPath trace={trace} />}
        <Fact name={longestWaits.length > 1 ? 'Longest waits' : 'Wait'}>
          {longestWaits.length > 0 &&
            longestWaits.map((row) => (
              <p key={row}>
                <CallLink trace={trace} row={row} />{' '}
                <span className="muted">
                  {trace.calls.end[row] === NEVER
                    ? 'to the end'
                    : formatTime(trace.calls.end[row] - trace.calls.blocked[row])}
                </span>
              </p>
            ))}
        </Fact>
      </dl>
    </>
  );
}

function describeOverlap({ overlapping, copying }: Summary): string {
  if (overlapping === 0) return 'no copy ran beside a kernel';
  return `kernels hide ${Math.round((100 * overlapping) / copying)}% of the copying`;
}
