import type { ReactNode } from 'react';
import type { Location } from '../../trace/location.ts';
import { hoverLine, reveal } from '../store.ts';

/** `file:line`, which shows that line in the editor. */
export function SourceLink({ location }: { location: Location }): ReactNode {
  return (
    <button
      type="button"
      className="source-link"
      onClick={(event) => {
        event.stopPropagation();
        hoverLine(null);
        reveal(location, { focus: true });
      }}
      onPointerEnter={() => hoverLine(location)}
      onPointerLeave={() => hoverLine(null)}
    >
      {location.file}:{location.line}
    </button>
  );
}
