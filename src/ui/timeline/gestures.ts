// Wheel, drag and pinch, through d3-zoom. The store's window is the truth, and d3's transform follows it.

import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from 'd3-zoom';
import { setView, useStore } from '../store.ts';
import { panBy } from './actions.ts';
import { fitWindow, MAX_ZOOM, type Window } from './model/viewport.ts';

const CLICK_DISTANCE = 4;

/** The run spans `width` CSS pixels of `area`, starting `inset` from its left edge. Returns the way to stop. */
export function followGestures(
  area: HTMLDivElement,
  scroller: HTMLElement,
  inset: number,
  width: number,
): () => void {
  const target = select(area);
  const extent: [[number, number], [number, number]] = [
    [inset, 0],
    [inset + width, 0],
  ];
  let known: Window | undefined;
  let lastY: number | undefined;

  const behaviour = zoom<HTMLDivElement, unknown>()
    .extent(extent)
    .translateExtent(extent)
    .scaleExtent([1, MAX_ZOOM])
    .clickDistance(CLICK_DISTANCE)
    .filter((event: Event) => {
      if (event instanceof WheelEvent) return !isSideways(event);
      if (event instanceof MouseEvent) return event.button === 0 && event.type !== 'dblclick';
      // Until the user has zoomed in, one finger scrolls the page.
      return (event as TouchEvent).touches.length > 1 || zoomTransform(area).k > 1;
    })
    .on('start', ({ sourceEvent }: D3ZoomEvent<HTMLDivElement, unknown>) => (lastY = dragY(sourceEvent)))
    .on('zoom', ({ transform, sourceEvent }: D3ZoomEvent<HTMLDivElement, unknown>) => {
      if (!sourceEvent) return;
      const y = dragY(sourceEvent);
      if (y !== undefined && lastY !== undefined) scroller.scrollTop += lastY - y;
      lastY = y;
      const from = (transform.invertX(inset) - inset) / width;
      setView({ window: (known = fitWindow(from, from + 1 / transform.k)) });
    });

  const follow = (): void => {
    const { window } = useStore.getState().view;
    if (window === known) return;
    known = window;
    const scale = 1 / (window[1] - window[0]);
    // Set in place: `behaviour.transform` would end a gesture that is under way.
    target.property(
      '__zoom',
      zoomIdentity.translate(inset - (inset + window[0] * width) * scale, 0).scale(scale),
    );
  };
  const onWheel = (event: WheelEvent): void => {
    if (!isSideways(event)) return;
    event.preventDefault();
    panBy((event.deltaX || event.deltaY) / width);
  };

  target.call(behaviour).on('wheel.pan', onWheel, { passive: false });
  follow();
  const unsubscribe = useStore.subscribe(follow);
  return () => {
    unsubscribe();
    target.on('.zoom', null).on('.pan', null);
  };
}

function isSideways({ shiftKey, deltaX, deltaY }: WheelEvent): boolean {
  return shiftKey || Math.abs(deltaX) > Math.abs(deltaY);
}

/** Undefined for a wheel or a pinch, which must not scroll the lanes. */
function dragY(event: Event | null): number | undefined {
  if (!event || event instanceof WheelEvent) return undefined;
  if (event instanceof MouseEvent) return event.clientY;
  const { touches } = event as TouchEvent;
  return touches.length === 1 ? touches[0].clientY : undefined;
}
