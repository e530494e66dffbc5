// Decides from their offsets that no work-item touches a byte that another one writes.

import { TERM } from '../compiler/patterns.ts';
import { extreme, type Sweep } from './boxes.ts';

/** False may also mean that it is too hard to tell. */
export function keepApart(sweeps: readonly (Sweep & { writes: boolean })[]): boolean {
  const spans = sweeps
    .map((sweep) => ({ sweep, start: extreme(sweep.offset, sweep, -1) }))
    .sort((a, b) => a.start - b.start);
  for (let first = 0, next = 0; first < spans.length; first = next) {
    for (let end = spans[first].start + 1; next < spans.length && spans[next].start < end; next++) {
      const { sweep } = spans[next];
      end = Math.max(end, extreme(sweep.offset, sweep, 1) + sweep.size);
    }
    const overlapping = spans.slice(first, next).map(({ sweep }) => sweep);
    if (overlapping.some(({ writes }) => writes) && !tellsItems(overlapping)) return false;
  }
  return true;
}

/** Whether a byte's offset tells the work-item, as a number tells its digits. */
function tellsItems(sweeps: Sweep[]): boolean {
  const digits: { stride: number; steps: number; isId: boolean }[] = [];
  const [{ offset: factors }] = sweeps;
  for (let i = TERM.groupId; i < TERM.counter; i++) {
    const steps = spread(sweeps.flatMap(({ low, high }) => [low[i], high[i]]));
    if (sweeps.some(({ offset }) => offset[i] !== factors[i])) return false;
    if (steps) digits.push({ stride: Math.abs(factors[i]), steps, isId: true });
  }
  // Loops that take the same stride count as one digit.
  const strides = new Set(sweeps.flatMap(({ offset }) => offset.slice(TERM.counter)).filter(Boolean));
  for (const stride of strides) {
    const ends = sweeps.flatMap((sweep) => {
      const rounds = sweep.offset.map((factor, i) => Number(i >= TERM.counter && factor === stride));
      return [extreme(rounds, sweep, -1), extreme(rounds, sweep, 1)];
    });
    if (spread(ends)) digits.push({ stride: Math.abs(stride), steps: spread(ends), isId: false });
  }
  let size = spread(sweeps.flatMap(({ offset: [start], size }) => [start, start + size]));
  let holdsId = false;
  for (const { stride, steps, isId } of digits.sort((a, b) => a.stride - b.stride)) {
    holdsId ||= isId;
    // Below every id, rounds may overlap: they are one work-item's.
    if (holdsId && stride < size) return false;
    size += stride * steps;
  }
  return true;
}

const spread = (values: number[]): number =>
  values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
