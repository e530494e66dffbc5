// What each queue holds at the playhead, and the status that each event would report.

import { ListOrdered } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { holdOn, queuesAt, stateAt, type CommandState } from '../../trace/playback/now.ts';
import type { Step } from '../../trace/playback/steps.ts';
import { finalState } from '../../trace/query/describe.ts';
import { queueName } from '../../trace/query/names.ts';
import { formatCount } from '../../trace/query/units.ts';
import { NONE } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { CommandLink, Why } from '../inspector/parts.tsx';
import { useStore } from '../store.ts';
import { PanelBar } from './panel-bar.tsx';
import { useStep } from './playhead.ts';

const SHOWN = { pending: 12, complete: 3 };
/** STATE-2. */
const STATUSES: Record<CommandState, string> = {
  queued: 'CL_QUEUED',
  submitted: 'CL_SUBMITTED',
  ready: 'CL_SUBMITTED',
  running: 'CL_RUNNING',
  ended: 'CL_RUNNING',
  complete: 'CL_COMPLETE',
};

export default function QueuesPane(): ReactNode {
  const trace = useStore((state) => state.trace);
  return (
    <section className="pane" aria-label="Queues">
      <PanelBar title="Queues" />
      {trace && <Queues trace={trace} />}
    </section>
  );
}

function Queues({ trace }: { trace: Trace }): ReactNode {
  const step = useStep(trace);
  const queues = useMemo(() => queuesAt(trace, step), [trace, step]);
  if (queues.length === 0) {
    return (
      <div className="empty">
        <ListOrdered />
        <h2>No queues</h2>
        <p>The program has made none by this step.</p>
      </div>
    );
  }
  return (
    <div className="queues" role="group" aria-label="Commands by queue" tabIndex={0}>
      {queues.map(({ queue, pending, complete }) => (
        <div key={queue} role="group" aria-label={queue === NONE ? 'User events' : queueName(trace, queue)}>
          <h3>
            {queue === NONE ? 'User events' : queueName(trace, queue)}{' '}
            <span className="muted">
              {queue !== NONE && `${describeQueue(trace, queue)} · `}
              {formatCount(pending.length)} pending, {formatCount(complete.length)} complete
            </span>
          </h3>
          <ol>
            {[...complete.slice(-SHOWN.complete), ...pending.slice(0, SHOWN.pending)].map((row) => (
              <Entry key={row} trace={trace} step={step} row={row} />
            ))}
          </ol>
          {pending.length > SHOWN.pending && (
            <p className="muted">and {formatCount(pending.length - SHOWN.pending)} more</p>
          )}
        </div>
      ))}
    </div>
  );
}

function describeQueue({ queues }: Trace, queue: number): string {
  const { capacityBytes, outOfOrder } = queues[queue];
  return capacityBytes !== undefined ? 'on the device' : outOfOrder ? 'out of order' : 'in order';
}

function Entry({ trace, step, row }: { trace: Trace; step: Step; row: number }): ReactNode {
  const state = stateAt(trace, step, row)!;
  const hasFailed = state === 'complete' && trace.commands.status[row] < 0;
  const hold = state === 'complete' ? undefined : holdOn(trace, step, row);
  return (
    <li>
      <span className={`state ${state}`}>{state}</span>
      <CommandLink trace={trace} row={row} />
      <code>{hasFailed ? finalState(trace, row) : STATUSES[state]}</code>
      {hold && (
        <small>
          <Why trace={trace} reason={hold} />
        </small>
      )}
    </li>
  );
}
