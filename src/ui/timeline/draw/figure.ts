// A picture that can be drawn on any surface: the screen, an SVG file or a PNG.

import type { Pen } from './marks.ts';
import type { Font } from './surface.ts';

export interface Figure {
  width: number;
  height: number;
  draw(pen: Pen): void;
}

export type Measure = (text: string, font: Font) => number;

export function stack(figures: Figure[]): Figure {
  const width = Math.max(...figures.map((figure) => figure.width));
  const height = figures.reduce((total, figure) => total + figure.height, 0);
  return {
    width,
    height,
    draw(pen) {
      pen.surface.rect(0, 0, width, height, pen.palette.surface);
      let top = 0;
      for (const figure of figures) {
        pen.surface.move(0, top, () => figure.draw(pen));
        top += figure.height;
      }
    },
  };
}

/** The text, or as much of it as fits. */
export function elide(text: string, room: number, font: Font, measure: Measure): string {
  if (measure(text, font) <= room) return text;
  const letters = [...text].slice(0, 120);
  while (letters.length > 0 && measure(`${letters.join('')}…`, font) > room) letters.pop();
  return `${letters.join('')}…`;
}
