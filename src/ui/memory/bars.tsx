// What stands in the bars over and under a block: its format, remarks on it, and its pages.

import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { SCALAR_BYTES, type Format, type Scalar } from '../../trace/playback/memory-log.ts';
import { counted, formatBytes, formatCount } from '../../trace/query/units.ts';
import { IconButton } from '../controls/icon-button.tsx';
import type { Recorded } from './recording.ts';

const LANES = [1, 2, 3, 4, 8, 16];

export function FormatFields({
  format,
  onChange,
}: {
  format: Format;
  onChange(format: Format): void;
}): ReactNode {
  return (
    <div className="memory-format">
      <select
        aria-label="Type"
        title="Type"
        value={format.scalar}
        onChange={({ target }) => onChange({ ...format, scalar: target.value as Scalar })}
      >
        {Object.keys(SCALAR_BYTES).map((scalar) => (
          <option key={scalar}>{scalar}</option>
        ))}
      </select>
      <select
        aria-label="Values in an element"
        title="Values in an element"
        value={format.lanes}
        onChange={({ target }) => onChange({ ...format, lanes: Number(target.value), channels: undefined })}
      >
        {LANES.map((lanes) => (
          <option key={lanes} value={lanes}>
            × {lanes}
          </option>
        ))}
      </select>
      <label>
        <span className="muted">Width</span>
        <input
          inputMode="numeric"
          placeholder="auto"
          value={format.width ?? ''}
          onChange={({ target: { value } }) => {
            if (/^\d{0,4}$/.test(value))
              onChange({ ...format, width: Number(value) || undefined, height: undefined });
          }}
        />
      </label>
    </div>
  );
}

export function Remarks({
  recorded: { log, trace, time },
  block,
  count,
}: {
  recorded: Recorded;
  block: number;
  count: number;
}): ReactNode {
  const refusals = useMemo(() => {
    const { refused, ended } = trace.commands;
    const parents = [...refused.keys()].filter((row) => refused[row] > 0);
    return {
      count: parents.reduce((sum, row) => sum + refused[row], 0),
      known: parents.reduce((last, row) => Math.max(last, ended[row]), 0),
    };
  }, [trace]);
  return (
    <p>
      {counted(count, 'element')}, {formatBytes(log.blocks[block].size)}.
      {refusals.count > 0 && refusals.known <= time && (
        <strong> {counted(refusals.count, 'device enqueue was', 'device enqueues were')} refused.</strong>
      )}
      {log.hostUnwatched <= time &&
        ' The host’s own writes show only once a command uses them: its arrays are too large to follow.'}
      {log.omitsBlocks && ' The run has more objects than are listed.'}
    </p>
  );
}

export function Pager({
  first,
  size,
  count,
  onMove,
}: {
  first: number;
  size: number;
  count: number;
  onMove(element: number): void;
}): ReactNode {
  if (count <= size) return null;
  return (
    <span className="memory-pager">
      {formatCount(first)} to {formatCount(Math.min(count, first + size) - 1)}
      <IconButton label="Earlier elements" onClick={() => onMove(first - size)}>
        <ChevronLeft />
      </IconButton>
      <IconButton label="Later elements" onClick={() => onMove(first + size)}>
        <ChevronRight />
      </IconButton>
    </span>
  );
}
