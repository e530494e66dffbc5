// Perfetto's keys.

import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Trace } from '../../trace/trace.ts';
import { Dialog } from '../controls/dialog.tsx';
import { useKeys } from '../controls/use-keys.ts';
import { PLAYBACK_KEYS } from '../playback/player.ts';
import { select, setView, useStore } from '../store.ts';
import { togglePresentation } from '../views/presentation.ts';
import {
  frameSelection,
  panBy,
  selectCause,
  selectEffect,
  selectNeighbour,
  showWholeRun,
  zoomBy,
} from './actions.ts';
import type { Axis } from './model/axis.ts';

interface ShortcutContext {
  trace: Trace;
  /** If it is not the trace's own. */
  axis?: Axis;
  focusSearch?: () => void;
}

const useHelp = create<{ isOpen: boolean }>(() => ({ isOpen: false }));

export function showShortcuts(): void {
  useHelp.setState({ isOpen: true });
}

const ZOOM_STEP = 1.4;
const PAN_STEP = 0.12;

const SHORTCUTS: Record<string, { meaning: string; run: (context: ShortcutContext) => void }> = {
  w: { meaning: 'Zoom in', run: () => zoomBy(ZOOM_STEP) },
  s: { meaning: 'Zoom out', run: () => zoomBy(1 / ZOOM_STEP) },
  a: { meaning: 'Pan left', run: () => panBy(-PAN_STEP) },
  d: { meaning: 'Pan right', run: () => panBy(PAN_STEP) },
  f: { meaning: 'Zoom to the selection', run: ({ trace, axis }) => frameSelection(trace, axis) },
  0: { meaning: 'Show the whole run', run: showWholeRun },
  '[': { meaning: 'Select what it waited for', run: ({ trace }) => selectCause(trace) },
  ']': { meaning: 'Select what waited for it', run: ({ trace }) => selectEffect(trace) },
  ',': { meaning: 'Select the previous one', run: ({ trace }) => selectNeighbour(trace, -1) },
  '.': { meaning: 'Select the next one', run: ({ trace }) => selectNeighbour(trace, 1) },
  c: {
    meaning: 'Show the critical path',
    run: () => setView({ criticalPath: !useStore.getState().view.criticalPath }),
  },
  p: { meaning: 'Presentation mode', run: togglePresentation },
  escape: { meaning: 'Select nothing', run: () => select(null) },
  '/': { meaning: 'Search', run: ({ focusSearch }) => focusSearch?.() },
  '?': { meaning: 'Show these keys', run: showShortcuts },
};

/** Each view holds one. */
export function Shortcuts(context: ShortcutContext): ReactNode {
  useKeys(SHORTCUTS, ({ run }) => run(context));
  return useHelp().isOpen && <ShortcutsDialog onClose={() => useHelp.setState({ isOpen: false })} />;
}

function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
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
