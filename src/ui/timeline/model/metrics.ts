// How a pane's width is shared between the lanes' titles and the plot.

export interface Metrics {
  /** CSS pixels to one unit of the drawing. A wide pane is drawn larger, for the back of the hall. */
  scale: number;
  /** The rest are in units of the drawing. */
  width: number;
  gutter: number;
  plotLeft: number;
  plotWidth: number;
}

const NATURAL_WIDTH = 880;
const MOST_SCALE = 1.5;
const NARROW = 520;
/** Room for the marks at the run's first and last moments. */
const INSET = 10;

export function scaleOf(paneWidth: number, least = 1): number {
  return Math.max(least, Math.min(MOST_SCALE, Math.floor((paneWidth / NATURAL_WIDTH) * 8) / 8));
}

export function metricsOf(paneWidth: number, scale = scaleOf(paneWidth)): Metrics {
  const width = paneWidth / scale;
  const gutter = width < NARROW ? 88 : 124;
  return {
    scale,
    width,
    gutter,
    plotLeft: gutter + INSET,
    plotWidth: Math.max(1, width - gutter - 2 * INSET),
  };
}
