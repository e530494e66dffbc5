// What every canvas of the timeline depends on besides its content and size: the theme and the screen.

import { create } from 'zustand';
import { token, useTheme } from '../theme.ts';
import { usePresentation } from '../views/presentation.ts';
import { readPalette, type Palette } from './draw/palette.ts';
import { scaleOf } from './model/metrics.ts';

/** A new object whenever the same drawing would look different. */
export const usePalette = create<Palette>(() => readPalette(token));

function refresh(): void {
  usePalette.setState(readPalette(token), true);
}

function watchResolution(): void {
  const onChange = (): void => {
    refresh();
    watchResolution();
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', onChange, { once: true });
}

useTheme.subscribe(refresh);

watchResolution();

/** Makes the smallest label 15 px high. */
const PRESENTED_SCALE = 1.375;

/** CSS pixels to one unit of a drawing that fills a pane. */
export function useScale(paneWidth: number): number {
  return scaleOf(
    paneWidth,
    usePresentation(({ isOn }) => (isOn ? PRESENTED_SCALE : 1)),
  );
}
