// Names each mark that this run shows.

import { useLayoutEffect, useMemo, useRef, type ReactNode } from 'react';
import type { Trace } from '../../trace/trace.ts';
import { useStore } from '../store.ts';
import { canvasSurface } from './draw/canvas-surface.ts';
import { legendEntries, SWATCH, type LegendEntry } from './draw/legend-entries.ts';
import type { Lanes } from './model/lane.ts';
import { usePalette } from './use-canvas.ts';

interface LegendProps {
  trace: Trace;
  lanes: Lanes;
  hasCriticalPath: boolean;
  /** Goes at its right end. */
  children: ReactNode;
}

export function Legend({ trace, lanes, hasCriticalPath, children }: LegendProps): ReactNode {
  const findings = useStore((state) => state.findings);
  const entries = useMemo(
    () => legendEntries({ trace, lanes, findings, hasCriticalPath }),
    [trace, lanes, findings, hasCriticalPath],
  );
  return (
    <ul className="legend" aria-label="Legend">
      {entries.map((entry) => (
        <li key={entry.name} title={entry.meaning}>
          <Swatch draw={entry.draw} />
          {entry.name}
        </li>
      ))}
      <li className="legend-end">{children}</li>
    </ul>
  );
}

export function Swatch({ draw }: Pick<LegendEntry, 'draw'>): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const palette = usePalette();
  useLayoutEffect(
    () => draw({ surface: canvasSurface(canvas.current!, SWATCH, palette.fontFamily), palette }),
    [draw, palette],
  );
  return <canvas ref={canvas} style={SWATCH} aria-hidden />;
}
