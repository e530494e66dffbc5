// Names each mark that this run shows.

import { memo, useLayoutEffect, useMemo, useRef, type ReactNode } from 'react';
import type { Trace } from '../../trace/trace.ts';
import { useStore } from '../store.ts';
import { canvasSurface } from './draw/canvas-surface.ts';
import { legendEntries, SWATCH, type LegendEntry } from './draw/legend-entries.ts';
import type { Lanes } from './model/lanes.ts';
import { usePalette } from './use-canvas.ts';

export const Legend = memo(function Legend({ trace, lanes }: { trace: Trace; lanes: Lanes }): ReactNode {
  const findings = useStore((state) => state.findings);
  const entries = useMemo(() => legendEntries({ trace, lanes, findings }), [trace, lanes, findings]);
  return (
    <ul className="legend" aria-label="Legend">
      {entries.map((entry) => (
        <li key={entry.name} title={entry.meaning}>
          <Swatch draw={entry.draw} />
          {entry.name}
        </li>
      ))}
    </ul>
  );
});

export function Swatch({ draw }: Pick<LegendEntry, 'draw'>): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const palette = usePalette();
  useLayoutEffect(
    () => draw({ surface: canvasSurface(canvas.current!, SWATCH, palette.fontFamily), palette }),
    [draw, palette],
  );
  return <canvas ref={canvas} style={SWATCH} aria-hidden />;
}
