// What orders the selected command with a pinned one, or that nothing does.

import { Pin, PinOff } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { chainBetween } from '../../trace/query/chain.ts';
import { commandKey } from '../../trace/query/keys.ts';
import { formatCount } from '../../trace/query/units.ts';
import { NEVER, NONE } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { RuleBadge } from '../guide/rule-badge.tsx';
import { setView } from '../store.ts';
import { usePinned } from '../timeline/selection.ts';
import { CommandLink, SubjectLink, type DetailsProps } from './parts.tsx';

const MOST_HOPS = 30;

export function PinButton({ trace, row }: DetailsProps): ReactNode {
  const isPinned = usePinned(trace) === row;
  return (
    <button
      className="button quiet pin"
      title={isPinned ? undefined : 'Pin this command and select another, to see what orders the two'}
      onClick={() => setView({ pinned: isPinned ? undefined : commandKey(trace, row) })}
    >
      {isPinned ? <PinOff /> : <Pin />} {isPinned ? 'Unpin' : 'Order with…'}
    </button>
  );
}

export function Chain({ trace, row }: DetailsProps): ReactNode {
  const pinned = usePinned(trace);
  const chain = useMemo(
    () => (pinned === NONE || pinned === row ? null : chainBetween(trace, pinned, row)),
    [trace, pinned, row],
  );
  if (pinned === NONE) return null;
  if (pinned === row) return <p className="chain">Now select another command, to see what orders the two.</p>;
  return (
    <section className="chain" aria-label="Order with the pinned command">
      <IconButton label="Unpin" onClick={() => setView({ pinned: undefined })}>
        <PinOff />
      </IconButton>
      {chain ? (
        <>
          <p>
            <strong>Ordered on every driver.</strong> First <CommandLink trace={trace} row={chain.first} />
          </p>
          <ol>
            {chain.hops.slice(0, MOST_HOPS).map(({ to, label, rule, count }, index) => (
              <li key={index}>
                <SubjectLink trace={trace} subject={to} />{' '}
                <span className="muted">
                  {label}
                  {count > 1 && `, ${formatCount(count)} times`}
                </span>{' '}
                <RuleBadge id={rule} />
              </li>
            ))}
            {chain.hops.length > MOST_HOPS && (
              <li>and {formatCount(chain.hops.length - MOST_HOPS)} more steps</li>
            )}
          </ol>
        </>
      ) : (
        <p>
          <strong>Nothing orders</strong> <CommandLink trace={trace} row={pinned} /> and{' '}
          <CommandLink trace={trace} row={row} />. {luckOf(trace, pinned, row)}
        </p>
      )}
    </section>
  );
}

function luckOf({ commands: { started, ended } }: Trace, a: number, b: number): string {
  if (started[a] === NEVER || started[b] === NEVER) return '';
  const overlap = started[a] < ended[b] && started[b] < ended[a];
  return overlap ? 'In this run they overlapped.' : 'That they did not overlap in this run is luck.';
}
