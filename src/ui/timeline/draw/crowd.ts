import { LEAST_ROOM } from './labels.ts';
import { solid, type Bar } from './marks.ts';
import { FONTS } from './palette.ts';
import type { Frame } from './scene.ts';

export const LEAST_LABELLED_HEIGHT = 13;

/** Slices too narrow to tell apart, as one bar that says what it stands for. */
export function drawCrowd(frame: Frame, bar: Bar, colour: string, caption: string): void {
  solid(frame, bar, colour, 0.6);
  if (bar.x1 - bar.x0 < 2 * LEAST_ROOM || bar.height < LEAST_LABELLED_HEIGHT) return;
  frame.labels.add({
    texts: [caption],
    font: FONTS.small,
    spots: [{ ...bar, align: 'middle', colour: frame.palette.text }],
  });
}
