// The controls of any view that shows the shared window.

import { Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../controls/icon-button.tsx';
import { Segmented } from '../controls/segmented.tsx';
import { useStore } from '../store.ts';
import { showWholeRun, switchAxis, zoomBy } from './actions.ts';
import type { Axis, AxisKind } from './model/axis.ts';

const AXES = { steps: 'Steps', time: 'Time' } as const;

export function AxisSwitch({ axisFor }: { axisFor: (kind: AxisKind) => Axis }): ReactNode {
  const axis = useStore((state) => state.view.axis);
  return (
    <Segmented
      label="Axis"
      options={AXES}
      value={axis}
      onChange={(next) => switchAxis(axisFor(axis), axisFor(next))}
    />
  );
}

export function ZoomTools({ disabled, children }: { disabled?: boolean; children?: ReactNode }): ReactNode {
  const isWhole = useStore(({ view }) => view.window[1] - view.window[0] >= 1);
  return (
    <div className="timeline-tools">
      <IconButton label="Zoom out" disabled={disabled || isWhole} onClick={() => zoomBy(1 / 2)}>
        <ZoomOut />
      </IconButton>
      <IconButton label="Zoom in" disabled={disabled} onClick={() => zoomBy(2)}>
        <ZoomIn />
      </IconButton>
      <IconButton label="Show the whole run" disabled={disabled || isWhole} onClick={showWholeRun}>
        <Maximize />
      </IconButton>
      {children}
    </div>
  );
}
