/** The address of the whole page, for links. */
export const SITE = location.origin + location.pathname;

/** `?embed` shows a compact view, which keeps nothing. */
export const IS_EMBEDDED = new URLSearchParams(location.search).has('embed');
