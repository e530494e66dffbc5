// A figure of the kernel view. The playhead lies over it, so that a step redraws nothing else.

import { useMemo, type ReactNode } from 'react';
import { usePlayhead } from '../playback/playhead.ts';
import { drawPlayhead } from '../timeline/draw/guides.ts';
import type { Pen } from '../timeline/draw/marks.ts';
import { FigureView } from '../views/figure-view.tsx';
import { RULER, type Drawing } from './rows.ts';

export function KernelFigure({ viewport, ...view }: Drawing & { title: string; scale: number }): ReactNode {
  const now = usePlayhead()?.time;
  const { height } = view.figure;
  const overlay = useMemo(
    () => viewport && ((pen: Pen): void => drawPlayhead(pen, viewport, [RULER, height], now)),
    [viewport, height, now],
  );
  return <FigureView {...view} overlay={overlay} />;
}
