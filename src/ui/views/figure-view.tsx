// A figure on the page: its SVG, with a clear button over each part that can be chosen.

import { memo, useLayoutEffect, useRef, type ReactNode } from 'react';
import type { Location } from '../../trace/location.ts';
import { hoverLine } from '../store.ts';
import type { Figure, Measure } from '../timeline/draw/figure.ts';
import type { Box } from '../timeline/draw/surface.ts';
import { svgSurface } from '../timeline/draw/svg-surface.ts';
import { textWidth } from '../timeline/draw/text-width.ts';
import { usePalette } from '../timeline/use-canvas.ts';
import { useExportable } from './exportable.ts';

export interface Hotspot extends Box {
  /** All that the part shows, in words. */
  label: string;
  location?: Location;
  isCurrent?: boolean;
  /** Another control does the same, so it needs no tab stop. */
  isShortcut?: boolean;
  choose(event: { shiftKey: boolean }): void;
}

interface FigureViewProps {
  title: string;
  figure: Figure;
  /** Drawn over the figure, and anew without it. */
  overlay?: Figure['draw'];
  scale: number;
  hotspots: Hotspot[];
}

export const measure: Measure = (text, font) => textWidth(text, font, usePalette.getState().fontFamily);

export function FigureView({ title, figure, overlay, scale, hotspots }: FigureViewProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const { width, height, draw } = figure;
  useExportable(box, () => ({
    title,
    figure: {
      ...figure,
      draw(pen) {
        draw(pen);
        overlay?.(pen);
      },
    },
  }));
  return (
    <div
      ref={box}
      className="figure"
      role="group"
      aria-label={title}
      style={{ width: width * scale, height: height * scale }}
    >
      <Layer {...figure} />
      {overlay && <Layer {...figure} draw={overlay} />}
      <Hotspots hotspots={hotspots} scale={scale} />
    </div>
  );
}

function Layer({ width, height, draw }: Figure): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  const palette = usePalette();
  useLayoutEffect(() => {
    const { svg, surface } = svgSurface({ width, height }, palette.fontFamily);
    draw({ surface, palette });
    holder.current!.replaceChildren(svg);
  }, [width, height, draw, palette]);
  return <div ref={holder} className="figure-layer" aria-hidden />;
}

const Hotspots = memo(function Hotspots({
  hotspots,
  scale,
}: Pick<FigureViewProps, 'hotspots' | 'scale'>): ReactNode {
  return hotspots.map(({ x, y, width, height, label, location, isCurrent, isShortcut, choose }, index) => (
    <button
      key={index}
      style={{ left: x * scale, top: y * scale, width: width * scale, height: height * scale }}
      aria-label={label}
      aria-current={isCurrent}
      tabIndex={isShortcut ? -1 : undefined}
      onClick={choose}
      onPointerEnter={() => hoverLine(location ?? null)}
      onPointerLeave={() => hoverLine(null)}
    />
  ));
});
