import { NEVER } from '../../../trace/table.ts';
import type { Axis } from './axis.ts';

/** The positions at the left and right edges of the plot. */
export type Window = [from: number, to: number];

export const WHOLE_RUN: Window = [0, 1];
export const MAX_ZOOM = 1e9;
/** Shapes are cut this far outside the plot: a canvas draws badly at the coordinates of a deep zoom. */
const OVERSCAN = 40;

export class Viewport {
  readonly right: number;
  /** The time at each whole x, from `left - OVERSCAN`. Crowded tracks are reduced by it without asking the axis. */
  readonly columnTimes: Float64Array;
  readonly firstColumn: number;

  constructor(
    readonly axis: Axis,
    readonly window: Window,
    readonly left: number,
    readonly width: number,
  ) {
    this.right = left + width;
    this.firstColumn = Math.floor(left) - OVERSCAN;
    this.columnTimes = new Float64Array(Math.ceil(width) + 2 * OVERSCAN).map((_, column) => {
      const position = this.position(this.firstColumn + column);
      // Before the run nothing has begun, and in the tail only what never ends is left.
      return position < 0 ? -1 : position > axis.end ? Number.MAX_VALUE : axis.time(position);
    });
    if (this.window[1] >= 1) this.columnTimes.fill(NEVER, Math.ceil(this.right) - this.firstColumn + 1);
  }

  x(time: number): number {
    const [from, to] = this.window;
    const x = this.left + ((this.axis.position(time) - from) / (to - from)) * this.width;
    return Math.max(this.left - OVERSCAN, Math.min(this.right + OVERSCAN, x));
  }

  position(x: number): number {
    const [from, to] = this.window;
    return from + ((x - this.left) / this.width) * (to - from);
  }

  time(x: number): number {
    return this.axis.time(this.position(x));
  }
}

/** Any two numbers, even a damaged link's, as a window within the run. */
export function fitWindow(from: number, to: number): Window {
  const span = Math.max(1 / MAX_ZOOM, Math.min(1, to - from));
  const start = Math.max(0, Math.min(1 - span, from));
  return [start, Math.min(1, start + span)];
}

export function zoomWindow([from, to]: Window, factor: number, pivot = (from + to) / 2): Window {
  const scale = Math.min(factor, (to - from) * MAX_ZOOM);
  return fitWindow(pivot - (pivot - from) / scale, pivot + (to - pivot) / scale);
}

export function panWindow([from, to]: Window, widths: number): Window {
  return fitWindow(from + (to - from) * widths, to + (to - from) * widths);
}

export function centreWindow([from, to]: Window, centre: number): Window {
  return fitWindow(centre - (to - from) / 2, centre + (to - from) / 2);
}

/** Shows a span of time with a margin on each side. An instant is shown without zooming. */
export function frameWindow(axis: Axis, current: Window, start: number, end: number): Window {
  const [from, to] = [axis.position(start), axis.position(end)];
  return from === to ? centreWindow(current, from) : fitWindow(from - (to - from) / 4, to + (to - from) / 4);
}

/** The same span of time on another axis. */
export function convertWindow([from, to]: Window, old: Axis, next: Axis): Window {
  const convert = (position: number): number =>
    position >= old.end ? position : next.position(old.time(position));
  return fitWindow(convert(from), convert(to));
}
