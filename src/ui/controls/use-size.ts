import { useLayoutEffect, useState, type RefObject } from 'react';

export interface Size {
  width: number;
  height: number;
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
