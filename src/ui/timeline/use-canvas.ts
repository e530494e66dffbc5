// What every canvas of the timeline depends on besides its content: its size, the theme, the fonts and the screen.

import { useLayoutEffect, useState, type RefObject } from 'react';
import { create } from 'zustand';
import { token, useTheme } from '../theme.ts';
import { readPalette, type Palette } from './draw/palette.ts';

export interface Size {
  width: number;
  height: number;
}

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
document.fonts.addEventListener('loadingdone', refresh);
watchResolution();

/** Without its scroll bars. Measured before the first paint, so that the first frame is never empty. */
export function useSize(element: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measure = (): void => {
      const { clientWidth: width, clientHeight: height } = element.current!;
      setSize((old) => (old.width === width && old.height === height ? old : { width, height }));
    };
    measure();
    const observer = new ResizeObserver(() => element.current && measure());
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, [element]);
  return size;
}
