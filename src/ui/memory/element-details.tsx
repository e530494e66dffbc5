// One element's value on one side, and who wrote it.

import { max } from 'd3-array';
import type { ReactNode } from 'react';
import { sourceOf } from '../../trace/playback/contents.ts';
import { MARKS } from '../../trace/playback/marks.ts';
import type { Format } from '../../trace/playback/memory-log.ts';
import { rankOf } from '../../trace/playback/steps.ts';
import { formatTime } from '../../trace/query/units.ts';
import { NONE } from '../../trace/table.ts';
import { SourceLink } from '../controls/source-link.tsx';
import { CallLink, CommandLink } from '../inspector/parts.tsx';
import { seekTime } from '../playback/playhead.ts';
import type { Recorded } from './recording.ts';
import { MARK_NAMES, marksOn, type Side } from './sides.ts';
import { elementBytes, formatElement } from './values.ts';

interface DetailsProps {
  recorded: Recorded;
  side: Side;
  format: Format;
  /** As in SideView. */
  first: number;
  element: number;
}

export function ElementDetails({ recorded, side, format, first, element }: DetailsProps): ReactNode {
  const marks = side.marks[element];
  if (marks & MARKS.absent) return <span className="muted">It has no such element now.</span>;
  const size = elementBytes(format);
  const piece = max(side.contents.pieces.subarray(element * size, (element + 1) * size))!;
  const names = marksOn(marks).map((mark) => MARK_NAMES[mark]);
  return (
    <>
      <code>
        [{first + element}] = {marks & MARKS.undefined ? '?' : formatElement(side.scalars, element, format)}
      </code>
      {names.length > 0 && `, ${names.join(', ')}`}. <Writer recorded={recorded} piece={piece} />
    </>
  );
}

function Writer({ recorded: { log, trace }, piece }: { recorded: Recorded; piece: number }): ReactNode {
  const write = log.pieces.write[piece];
  const [time, command, group, call] = (['time', 'command', 'group', 'call'] as const).map(
    (column) => log.writes[column][write],
  );
  const isDefined = log.pieces.data[piece] !== NONE;
  const when = (
    <button
      className="subject-link"
      title="Move the playhead there"
      onClick={() => seekTime(time, command === NONE ? undefined : rankOf(trace, 'completed', command))}
    >
      {formatTime(time)}
    </button>
  );
  switch (sourceOf(log, piece)) {
    case 'earlier':
      return <>Written before {when}. This run writes too much to keep it all: go back to see by whom.</>;
    case 'given':
      return (
        <>
          Written by the host, before <CallLink trace={trace} row={call} /> first used the array.
        </>
      );
    case 'host':
      return (
        <>
          Written by the host’s own code, after <CallLink trace={trace} row={call} />.
        </>
      );
    case 'creation':
      return (
        <>
          {isDefined ? 'Set by' : 'Nothing has written it since'} <CallLink trace={trace} row={call} />.
        </>
      );
    case 'transfer':
      return (
        <>
          {isDefined ? 'Written' : 'Left undefined'} by <CommandLink trace={trace} row={command} /> at {when}.
        </>
      );
    case 'kernel': {
      const location = log.locations[log.pieces.location[piece]];
      const parent = trace.commands.parent[command];
      return (
        <>
          Written by {group !== NONE && `work-group ${group} of `}
          <CommandLink trace={trace} row={command} />
          {parent !== NONE && `, a child of work-item ${trace.commands.workItem[command]},`}
          {location && (
            <>
              {' '}
              in <SourceLink location={location} />
            </>
          )}{' '}
          at {when}.
        </>
      );
    }
  }
}
