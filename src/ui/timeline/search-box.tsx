// Enter selects the next match, and Shift+Enter the one before.

import { Search } from 'lucide-react';
import { useState, type ReactNode, type Ref } from 'react';
import type { Matches } from '../../trace/query/search.ts';
import { formatCount } from '../../trace/query/units.ts';
import type { Trace } from '../../trace/trace.ts';
import { selectSubject } from './selection.ts';

interface SearchBoxProps {
  ref: Ref<HTMLInputElement>;
  trace: Trace;
  query: string;
  /** Null while the query is empty. */
  matches: Matches | null;
  onChange: (query: string) => void;
}

export function SearchBox({ ref, trace, query, matches, onChange }: SearchBoxProps): ReactNode {
  const [current, setCurrent] = useState<{ matches: Matches; index: number }>();
  const count = matches ? matches.commands.length + matches.calls.length : 0;
  const shown = current?.matches === matches ? current.index : undefined;

  const step = (by: 1 | -1): void => {
    if (!matches || count === 0) return;
    const index = ((shown ?? (by === 1 ? -1 : 0)) + by + count) % count;
    const { commands, calls } = matches;
    setCurrent({ matches, index });
    selectSubject(
      trace,
      index < commands.length
        ? { table: 'commands', row: commands[index] }
        : { table: 'calls', row: calls[index - commands.length] },
    );
  };

  return (
    <label className="timeline-search">
      <Search />
      <input
        ref={ref}
        aria-label="Search the run"
        placeholder="Search"
        spellCheck={false}
        value={query}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === 'Enter') step(event.shiftKey ? -1 : 1);
          if (event.key === 'Escape') event.currentTarget.blur();
        }}
      />
      <span className="muted" aria-live="polite">
        {matches &&
          (shown === undefined
            ? `${formatCount(count)} found`
            : `${formatCount(shown + 1)} of ${formatCount(count)}`)}
      </span>
    </label>
  );
}
