// Measuring text is the dearest call of a frame, and successive frames ask for much the same.

import type { Font } from './surface.ts';

const MOST_REMEMBERED = 20_000;

const widths = new Map<string, number>();
const ruler = new OffscreenCanvas(1, 1).getContext('2d')!;
let rulerFont: Font | undefined;

/** The page has one family for all drawings, so widths are not kept apart by it. */
export function textWidth(text: string, font: Font, fontFamily: string): number {
  const key = `${font.weight} ${font.size} ${text}`;
  let width = widths.get(key);
  if (width !== undefined) return width;
  if (font !== rulerFont) ruler.font = `${font.weight} ${font.size}px ${fontFamily}`;
  rulerFont = font;
  if (widths.size === MOST_REMEMBERED) widths.clear();
  widths.set(key, (width = ruler.measureText(text).width));
  return width;
}
