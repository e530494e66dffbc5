// The playhead over the timeline's canvas, so that moving it redraws nothing. Dragging along the ruler moves it.

import { useEffect, useEffectEvent, type PointerEvent, type ReactNode } from 'react';
import { setView, useStore } from '../store.ts';
import { RULER_HEIGHT } from '../timeline/model/layout.ts';
import { centreWindow, type Viewport } from '../timeline/model/viewport.ts';
import { pause } from './player.ts';
import { playheadOf, seekTime, usePlayhead } from './playhead.ts';

interface PlayheadLineProps {
  viewport: Viewport;
  /** As in the timeline's Metrics. */
  scale: number;
  gutter: number;
  /** In CSS pixels. */
  height: number;
}

/** A step this near to the right of the pointer is the one meant. */
const REACH = 3;

export function PlayheadLine({ viewport, scale, gutter, height }: PlayheadLineProps): ReactNode {
  const playhead = usePlayhead();
  const isLatest = useStore((state) => state.playhead === null);
  const leftOf = (time: number): number => (viewport.x(time) - gutter) * scale;

  const keepInView = useEffectEvent((time: number) => {
    const position = viewport.axis.position(time);
    const { window } = viewport;
    if (position < window[0] || position > window[1]) setView({ window: centreWindow(window, position) });
  });
  useEffect(
    () =>
      useStore.subscribe((now, before) => {
        const moved = now.playhead !== before.playhead && now.view === before.view && playheadOf(now);
        if (moved) keepInView(moved.time);
      }),
    [],
  );

  const drag = ({ currentTarget, clientX, pointerId }: PointerEvent): void => {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    seekTime(viewport.time(gutter + (clientX - currentTarget.getBoundingClientRect().left) / scale + REACH));
  };

  return (
    <div className="playhead-layer">
      <div style={{ left: gutter * scale, height, ['--ruler' as string]: `${RULER_HEIGHT * scale}px` }}>
        {playhead && (
          <div className={`playhead ${isLatest ? '' : 'veils'}`} style={{ left: leftOf(playhead.time) }} />
        )}
        <div
          className="playhead-ruler"
          title="Drag to move the playhead"
          onPointerDown={(event) => {
            pause();
            event.currentTarget.setPointerCapture(event.pointerId);
            drag(event);
          }}
          onPointerMove={drag}
        />
      </div>
    </div>
  );
}
