// The whole run in a strip, with the stretch on show framed. Pressing on it moves that stretch there.

import { useLayoutEffect, useRef, type PointerEvent, type ReactNode } from 'react';
import type { Trace } from '../../trace/trace.ts';
import { useSize } from '../controls/use-size.ts';
import { setView, useStore } from '../store.ts';
import { drawActivity } from './draw/activity.ts';
import { canvasSurface } from './draw/canvas-surface.ts';
import { axisOf } from './model/axis.ts';
import type { Lanes } from './model/lane.ts';
import { centreWindow, Viewport, WHOLE_RUN } from './model/viewport.ts';
import { usePalette } from './use-canvas.ts';

const MOST_LANES = 12;

export function Minimap({ trace, lanes }: { trace: Trace; lanes: Lanes }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(box);
  const palette = usePalette();
  const { axis, window } = useStore((state) => state.view);

  useLayoutEffect(() => {
    if (size.width === 0) return;
    const pen = { surface: canvasSurface(canvas.current!, size, palette.fontFamily), palette };
    const viewport = new Viewport(axisOf(trace, axis), WHOLE_RUN, 0, size.width);
    const shown = lanes.lanes
      .filter(({ tracks }) => !['level', 'events'].includes(tracks[0].kind))
      .slice(0, MOST_LANES);
    const pitch = (size.height - 2) / shown.length;
    shown.forEach((lane, index) =>
      drawActivity(pen, trace, viewport, lane, { top: 1.5 + index * pitch, height: Math.max(1, pitch - 1) }),
    );
  }, [trace, lanes, axis, size, palette]);

  const moveTo = (event: PointerEvent): void => {
    const { left, width } = box.current!.getBoundingClientRect();
    setView({ window: centreWindow(window, (event.clientX - left) / width) });
  };
  const [from, to] = window;
  return (
    <div
      ref={box}
      className="timeline-overview"
      aria-hidden
      title="The whole run"
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        moveTo(event);
      }}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && moveTo(event)}
    >
      <canvas ref={canvas} />
      {to - from < 1 && <div style={{ left: `${from * 100}%`, width: `${(to - from) * 100}%` }} />}
    </div>
  );
}
