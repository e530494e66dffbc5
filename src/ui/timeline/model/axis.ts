// The timeline has three spaces. A *time* is simulated nanoseconds. A *position* is a fraction of the whole run's
// width, and an axis maps times to positions. An *x* is a pixel, and a viewport maps positions to those.

import { bisectCenter, bisectRight, ticks } from 'd3-array';
import { onceFor } from '../../../trace/once-for.ts';
import { formatTime } from '../../../trace/query/units.ts';
import { NEVER } from '../../../trace/table.ts';
import type { Trace } from '../../../trace/trace.ts';
import { spaceSteps } from './steps.ts';

export type AxisKind = 'time' | 'steps';

export interface Tick {
  time: number;
  label: string;
}

/** The share of the width that stands for "never", in a run where something never happens. */
const TAIL = { least: 0.2, most: 0.5 };
/** In the pixels that steps ask for. What they leave of it goes to the tail. */
const NOMINAL_WIDTH = 500;

/** Linear between knots: two for simulated time, one for each moment of the run for steps. */
export class Axis {
  /** The position of the end of the trace. Only NEVER lies beyond it. */
  readonly end: number;
  private readonly times: Float64Array;
  private readonly positions: Float64Array;

  constructor(
    traces: Trace[],
    readonly kind: AxisKind,
  ) {
    const last = Math.max(...traces.map(({ end }) => end), 1);
    const { times, offsets } =
      kind === 'steps'
        ? spaceSteps(traces, last)
        : { times: Float64Array.of(0, last), offsets: Float64Array.of(0, 1) };
    const unfinished = traces.some(
      ({ commands, calls }) => commands.completed.includes(NEVER) || calls.end.includes(NEVER),
    );
    const asked = kind === 'steps' ? offsets[offsets.length - 1] / NOMINAL_WIDTH : 1;
    this.end = unfinished ? Math.max(1 - TAIL.most, Math.min(1 - TAIL.least, asked)) : 1;
    this.times = times;
    this.positions = offsets.map((offset) => (offset / offsets[offsets.length - 1]) * this.end);
  }

  position(time: number): number {
    return time === NEVER ? 1 : interpolate(this.times, this.positions, time);
  }

  /** The tail has no times of its own: all of it is the end of the trace. */
  time(position: number): number {
    return interpolate(this.positions, this.times, position);
  }

  ticks(from: number, to: number, count: number): Tick[] {
    const last = Math.min(to, this.end);
    const wanted = (count * (last - from)) / (to - from);
    if (last <= from) return [];
    const times =
      this.kind === 'time'
        ? ticks(this.time(from), this.time(last), wanted).filter(Number.isInteger)
        : [
            ...new Set(
              ticks(from, last, wanted).map((position) => this.momentNear(position, (to - from) / count / 3)),
            ),
          ];
    return times.map((time, index) => {
      const gap = Math.min(time - (times[index - 1] ?? -NEVER), (times[index + 1] ?? NEVER) - time);
      return { time, label: formatTime(time, gap) };
    });
  }

  private momentNear(position: number, reach: number): number {
    const knot = bisectCenter(this.positions, position);
    return Math.abs(this.positions[knot] - position) <= reach
      ? this.times[knot]
      : Math.round(this.time(position));
  }
}

function interpolate(domain: Float64Array, range: Float64Array, value: number): number {
  const next = bisectRight(domain, value);
  if (next === 0) return range[0];
  if (next === domain.length) return range[next - 1];
  const share = (value - domain[next - 1]) / (domain[next] - domain[next - 1]);
  return range[next - 1] + share * (range[next] - range[next - 1]);
}

const axesOf = onceFor(() => onceFor((): Partial<Record<AxisKind, Axis>> => ({})));

/** With `other`, one axis for both runs: a time has the same position in each. */
export function axisOf(trace: Trace, kind: AxisKind, other = trace): Axis {
  return (axesOf(trace)(other)[kind] ??= new Axis([...new Set([trace, other])], kind));
}
