// A figure on the page: its SVG, with a clear button over each part that can be chosen.

import { useLayoutEffect, useRef, type ReactNode } from 'react';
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
  scale: number;
  hotspots: Hotspot[];
}

export const measure: Measure = (text, font) => textWidth(text, font, usePalette.getState().fontFamily);

export function FigureView({ title, figure, scale, hotspots }: FigureViewProps): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  const palette = usePalette();
  useLayoutEffect(() => {
    const { svg, surface } = svgSurface(figure, palette.fontFamily);
    figure.draw({ surface, palette });
    holder.current!.replaceChildren(svg);
  }, [figure, palette]);
  useExportable(holder, () => ({ title, figure }));

  return (
    <div
      className="figure"
      role="group"
      aria-label={title}
      style={{ width: figure.width * scale, height: figure.height * scale }}
    >
      <div ref={holder} aria-hidden />
      {hotspots.map(({ x, y, width, height, label, location, isCurrent, isShortcut, choose }, index) => (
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
      ))}
    </div>
  );
}
