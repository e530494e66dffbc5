// Perfetto's keys.

import type { ReactNode } from 'react';
import type { Trace } from '../../trace/trace.ts';
import { Dialog } from '../controls/dialog.tsx';
import { useKeys } from '../controls/use-keys.ts';
import { PLAYBACK_KEYS } from '../playback/player.ts';
import { select } from '../store.ts';
import {
  frameSelection,
  panBy,
  selectCause,
  selectEffect,
  selectNeighbour,
  showWholeRun,
  zoomBy,
} from './actions.ts';

export interface ShortcutContext {
  trace: Trace;
  /** The position under the pointer, while that is over the plot. */
  pivot: number | undefined;
  showHelp: () => void;
  focusSearch: () => void;
}

const ZOOM_STEP = 1.4;
const PAN_STEP = 0.12;

const SHORTCUTS: Record<string, { meaning: string; run: (context: ShortcutContext) => void }> = {
  w: { meaning: 'Zoom in', run: ({ pivot }) => zoomBy(ZOOM_STEP, pivot) },
  s: { meaning: 'Zoom out', run: ({ pivot }) => zoomBy(1 / ZOOM_STEP, pivot) },
  a: { meaning: 'Pan left', run: () => panBy(-PAN_STEP) },
  d: { meaning: 'Pan right', run: () => panBy(PAN_STEP) },
  f: { meaning: 'Zoom to the selection', run: ({ trace }) => frameSelection(trace) },
  0: { meaning: 'Show the whole run', run: showWholeRun },
  '[': { meaning: 'Select what it waited for', run: ({ trace }) => selectCause(trace) },
  ']': { meaning: 'Select what waited for it', run: ({ trace }) => selectEffect(trace) },
  ',': { meaning: 'Select the previous one', run: ({ trace }) => selectNeighbour(trace, -1) },
  '.': { meaning: 'Select the next one', run: ({ trace }) => selectNeighbour(trace, 1) },
  escape: { meaning: 'Select nothing', run: () => select(null) },
  '/': { meaning: 'Search', run: ({ focusSearch }) => focusSearch() },
  '?': { meaning: 'Show these keys', run: ({ showHelp }) => showHelp() },
};

export function useShortcuts(context: () => ShortcutContext): void {
  useKeys(SHORTCUTS, ({ run }) => run(context()));
}

export function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog
      title="Timeline keys"
      description="Scroll or pinch to zoom, and drag to pan. The keys work anywhere outside the editor."
      onClose={onClose}
    >
      <dl className="shortcuts">
        {Object.entries({ ...SHORTCUTS, ...PLAYBACK_KEYS }).map(([key, { meaning }]) => (
          <div key={key}>
            <dt>
              <kbd>{key === 'escape' ? 'Esc' : key.toUpperCase()}</kbd>
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
