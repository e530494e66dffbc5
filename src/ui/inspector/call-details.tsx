import type { ReactNode } from 'react';
import { callResult, describeTiming } from '../../trace/query/describe.ts';
import { rowsHolding, rowsWhere } from '../../trace/query/rows.ts';
import { formatCount, formatTime } from '../../trace/query/units.ts';
import { NEVER, NONE } from '../../trace/table.ts';
import { CallLink, CommandLink, Fact, Life, Some, SubjectLink, type DetailsProps } from './parts.tsx';

export function CallDetails({ trace, row }: DetailsProps): ReactNode {
  const { calls, commands, flushes, waits } = trace;
  const subject = { table: 'calls', row } as const;
  const ownFlushes = new Set(rowsHolding(flushes.call, row));
  const submitted = rowsWhere(ownFlushes.size > 0 ? commands.length : 0, (command) =>
    ownFlushes.has(commands.flush[command]),
  );
  const covered = rowsHolding(waits.call, row).filter((wait) => !waits.polled[wait]);
  const failed = calls.status[row] < 0 || calls.end[row] === NEVER;
  return (
    <>
      <p className="inspector-lead">
        <span>call, {describeTiming(trace, subject)}</span>
        {calls.end[row] !== NEVER && (
          <span className={failed ? 'badge error' : 'badge'}>{callResult(trace, row)}</span>
        )}
      </p>
      <Life trace={trace} subject={subject} />
      <dl className="facts">
        <Fact name="Command">
          {calls.command[row] !== NONE && <CommandLink trace={trace} row={calls.command[row]} />}
        </Fact>
        <Fact name="Submitted">
          {submitted.length > 0 ? (
            <Some items={submitted}>{(command) => <CommandLink trace={trace} row={command} />}</Some>
          ) : (
            ownFlushes.size > 0 && <span className="muted">nothing: no command was waiting for a flush</span>
          )}
        </Fact>
        <Fact name="Must await">
          {covered.length > 0 && (
            <Some items={covered}>{(wait) => <CommandLink trace={trace} row={waits.command[wait]} />}</Some>
          )}
        </Fact>
        <Fact name="Repeated">{calls.repeats[row] > 1 && `${formatCount(calls.repeats[row])} times`}</Fact>
        <Fact name="Inside">
          {calls.callback[row] !== NONE && (
            <SubjectLink trace={trace} subject={{ table: 'callbacks', row: calls.callback[row] }} />
          )}
        </Fact>
        <Fact name="Began at">{formatTime(calls.start[row], 1)}</Fact>
      </dl>
    </>
  );
}

const EVENT_STATUSES = ['CL_COMPLETE', 'CL_RUNNING', 'CL_SUBMITTED'];

export function CallbackDetails({ trace, row }: DetailsProps): ReactNode {
  const { command, status, call, start } = trace.callbacks;
  const calls = rowsHolding(trace.calls.callback, row);
  return (
    <>
      <p className="inspector-lead">Callback, {describeTiming(trace, { table: 'callbacks', row })}</p>
      <dl className="facts">
        <Fact name="Event of">
          {command[row] !== NONE && <CommandLink trace={trace} row={command[row]} />}
        </Fact>
        <Fact name="Status">
          {command[row] !== NONE && (EVENT_STATUSES[status[row]] ?? `error ${status[row]}`)}
        </Fact>
        <Fact name="Registered">{call[row] !== NONE && <CallLink trace={trace} row={call[row]} />}</Fact>
        <Fact name="Calls">
          {calls.length > 0 && <Some items={calls}>{(made) => <CallLink trace={trace} row={made} />}</Some>}
        </Fact>
        <Fact name="Began at">{formatTime(start[row], 1)}</Fact>
      </dl>
    </>
  );
}
