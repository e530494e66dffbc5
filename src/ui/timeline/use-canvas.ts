// What every canvas of the timeline depends on besides its content: its size, the theme, the fonts and the screen.

import { useLayoutEffect, useState, type RefObject } from 'react';
import { create } from 'zustand';
import { token, useTheme } from '../theme.ts';
import { usePresentation } from '../views/presentation.ts';
import { readPalette, type Palette } from './draw/palette.ts';
import { forgetWidths } from './draw/text-width.ts';
import { scaleOf } from './model/metrics.ts';

export interface Size {
  width: number;
  height: number;
}

/** A new object whenever the same drawing would look different. */
export const usePalette = create<Palette>(() => readPalette(token));

function refresh(): void {
  forgetWidths();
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
document.fonts.addEventListener('loadingdone', refresh);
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

/** The `client` box leaves out the scroll bars. Measured before the first paint, so that the first frame is never empty. */
export function useSize(element: RefObject<HTMLElement | null>, box: 'client' | 'offset' = 'client'): Size {
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measure = (): void => {
      const [width, height] = [element.current![`${box}Width`], element.current![`${box}Height`]];
      setSize((old) => (old.width === width && old.height === height ? old : { width, height }));
    };
    measure();
    const observer = new ResizeObserver(() => element.current && measure());
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, [element, box]);
  return size;
}
