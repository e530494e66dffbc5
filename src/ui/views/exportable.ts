// Each picture on show offers itself for export, so that an export is whatever the open view holds.

import { useEffect, type RefObject } from 'react';
import type { Figure } from '../timeline/draw/figure.ts';
import type { LegendEntry } from '../timeline/draw/legend-entries.ts';

export interface Offer {
  title?: string;
  figure: Figure;
  legend?: LegendEntry[];
}

const offers = new Map<Element, () => Offer>();

export function useExportable(element: RefObject<Element | null>, offer: () => Offer): void {
  useEffect(() => {
    const key = element.current!;
    offers.set(key, offer);
    return () => void offers.delete(key);
  });
}

/** From the top of the page down. */
export function currentOffers(): Offer[] {
  return [...offers]
    .sort(([a], [b]) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1))
    .map(([, offer]) => offer());
}
