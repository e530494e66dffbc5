/** A ref for the current item of a row that scrolls sideways. The row must be positioned. */
export function scrollIntoStrip(item: HTMLElement | null): void {
  const strip = item?.parentElement;
  if (!item || !strip) return;
  // Not scrollIntoView, which on a phone would also scroll the page.
  const least = item.offsetLeft + item.offsetWidth - strip.clientWidth;
  strip.scrollLeft = Math.min(item.offsetLeft, Math.max(least, strip.scrollLeft));
}
