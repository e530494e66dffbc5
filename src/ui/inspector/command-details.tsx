import type { ReactNode } from 'react';
import { finalState } from '../../trace/query/describe.ts';
import { copiedEarly } from '../../trace/query/life.ts';
import { kindOf, queueName, stringAt } from '../../trace/query/names.ts';
import { PROMISES } from '../../trace/query/promises.ts';
import {
  childrenOf,
  dependentsOf,
  lastToComplete,
  prerequisitesOf,
  type Dependency,
} from '../../trace/query/relatives.ts';
import { formatCount, formatTime } from '../../trace/query/units.ts';
import { NEVER, NONE } from '../../trace/table.ts';
import { ENQUEUE_FLAGS, FLUSH_CAUSES, type Trace } from '../../trace/trace.ts';
import { setView, useStore } from '../store.ts';
import { Chain } from './chain.tsx';
import { Ordering } from './ordering.tsx';
import { CallLink, CommandLink, Fact, Life, Some, type DetailsProps } from './parts.tsx';

export function CommandDetails({ trace, row }: DetailsProps): ReactNode {
  const { commands } = trace;
  const findings = useStore((state) => state.findings).filter((finding) => finding.commands.includes(row));
  const [queue, parent, call] = [commands.queue[row], commands.parent[row], commands.call[row]];
  const isOnHostQueue = queue !== NONE && parent === NONE;
  const state = finalState(trace, row);
  const children = childrenOf(trace, row);
  return (
    <>
      <Chain trace={trace} row={row} />
      <p className="inspector-lead">
        <span>
          {kindOf(trace, row).replace('-', ' ')}
          {queue !== NONE && ` on '${queueName(trace, queue)}'`}
          {commands.detail[row] !== NONE && (
            <span className="muted">, {stringAt(trace, commands.detail[row])}</span>
          )}
        </span>
        {state !== 'complete' && <span className="badge error">{state}</span>}
        {findings.map((finding, index) => (
          <button
            key={index}
            className={`badge ${finding.severity}`}
            title={finding.message}
            onClick={() => useStore.setState({ selectedFinding: finding })}
          >
            {finding.kind}
          </button>
        ))}
      </p>
      <Life trace={trace} subject={{ table: 'commands', row }} />
      <dl className="facts">
        <Ordering trace={trace} row={row} />
        <Fact name="Waits for">{queue !== NONE && dependencyLinks(trace, prerequisitesOf(trace, row))}</Fact>
        <Fact name="Awaited by">{dependencyLinks(trace, dependentsOf(trace, row))}</Fact>
        <Fact name="Flush">{isOnHostQueue && <Flush trace={trace} row={row} />}</Fact>
        <Fact name="Copied">
          {copiedEarly(trace, row) && `at ${formatTime(commands.copied[row], 1)}, before it ran`}
        </Fact>
        <Fact name="Parent">
          {parent !== NONE && (
            <>
              <CommandLink trace={trace} row={parent} />, work-item {formatCount(commands.workItem[row])}
              {kindOf(trace, row) === 'kernel' && `, ${ENQUEUE_FLAGS[commands.enqueueFlag[row]]}`}
            </>
          )}
        </Fact>
        <Fact name="Children">
          {children.length > 0 && (
            <Some items={children}>{(child) => <CommandLink trace={trace} row={child} />}</Some>
          )}
        </Fact>
        <Fact name="Last child">
          {children.length > 1 && <CommandLink trace={trace} row={lastToComplete(trace, children)} />}
        </Fact>
        <Fact name="Refused">
          {commands.refused[row] > 0 &&
            `${formatCount(commands.refused[row])} of its ${formatCount(commands.refused[row] + children.length)} enqueues`}
        </Fact>
        <Fact name="Inside">
          {kindOf(trace, row) === 'kernel' && commands.started[row] !== NEVER && (
            <button className="subject-link" onClick={() => setView({ tab: 'kernel' })}>
              work-groups, barriers and children
            </button>
          )}
        </Fact>
        <Fact name="Made by">
          {call !== NONE && parent === NONE && <CallLink trace={trace} row={call} />}
        </Fact>
        <Fact name="Event">{stringAt(trace, commands.name[row])}</Fact>
        <Fact name="Simulated">
          {formatTime(commands.queued[row], 1)}
          {commands.completed[row] === NEVER ? ' onwards' : ` to ${formatTime(commands.completed[row], 1)}`}
        </Fact>
      </dl>
    </>
  );
}

function dependencyLinks(trace: Trace, dependencies: Dependency[]): ReactNode {
  if (dependencies.length === 0) return <span className="muted">no command</span>;
  return (
    <Some items={dependencies}>
      {({ command, kind }) => (
        <>
          <CommandLink trace={trace} row={command} /> <span className="muted">({PROMISES[kind].label})</span>
        </>
      )}
    </Some>
  );
}

/** What happened and what was promised, which differ on a driver that submits early, or that breaks FLUSH-2. */
function Flush({ trace, row }: DetailsProps): ReactNode {
  const [flush, promised] = [trace.commands.flush[row], trace.commands.promised[row]];
  const cause = FLUSH_CAUSES[trace.flushes.cause[flush]];
  const call = flush === NONE || cause === 'driver' ? NONE : trace.flushes.call[flush];
  return (
    <>
      {flush === NONE && 'none'}
      {cause === 'driver' && 'the driver’s own'}
      {call !== NONE && (
        <>
          {cause === 'implicit' && 'implicit, in '}
          <CallLink trace={trace} row={call} />
        </>
      )}
      {promised === NONE && '; no call promises one'}
      {promised !== NONE && promised !== call && (
        <>
          ; promised by <CallLink trace={trace} row={promised} />
        </>
      )}
    </>
  );
}
