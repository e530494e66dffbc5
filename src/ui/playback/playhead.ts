// The store keeps the playhead as a key, or null for the end. Views need it as a step.

import { useMemo } from 'react';
import { rankOf, stepAtEnd, stepsOf, type Step } from '../../trace/playback/steps.ts';
import { NONE } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { useStore, type ViewState } from '../store.ts';

export interface Playhead extends Step {
  index: number;
}

let latest: { trace: Trace; playhead: Playhead } | undefined;

/** While the user plays the driver, the store's trace stops at their next decision. */
function undecidedFrom({ trace, result }: ViewState): number | undefined {
  return trace && result?.drive?.decision?.trace === trace ? trace.end : undefined;
}

/** The furthest step that the playhead can go to. */
export function lastIndex(state: ViewState): number {
  const [trace, time] = [state.trace!, undecidedFrom(state)];
  const steps = stepsOf(trace);
  return time === undefined ? steps.length - 1 : steps.indexAt(time, rankOf(trace, 'exit', NONE));
}

/** Null at the end of the run, where the steps need not even be listed. The same step is the same object. */
export function playheadOf(state: ViewState): Playhead | null {
  const { trace, playhead: key } = state;
  const isDeciding = undecidedFrom(state) !== undefined;
  if (!trace || (key === null && !isDeciding)) return null;
  const steps = stepsOf(trace);
  const named = key === null ? NONE : steps.indexOfKey(key);
  if (named === NONE && !isDeciding) return null;
  const last = lastIndex(state);
  const index = Math.min(named === NONE ? Infinity : named, last);
  if (latest?.trace !== trace || latest.playhead.index !== index) {
    // A work-group goes on writing after its own step, and a decision must see all that it wrote.
    const { time, rank } = index === last ? stepAtEnd(trace) : steps.at(index);
    latest = { trace, playhead: { ...steps.at(index), time, rank, index } };
  }
  return latest.playhead;
}

export function usePlayhead(): Playhead | null {
  return useStore(playheadOf);
}

/** For a view that shows the end like any other step. */
export function useStep(trace: Trace): Step {
  const end = useMemo(() => stepAtEnd(trace), [trace]);
  return usePlayhead() ?? end;
}

export function seek(index: number): void {
  const state = useStore.getState();
  const playhead = index >= lastIndex(state) ? null : stepsOf(state.trace!).keyAt(Math.max(0, index));
  useStore.setState({ playhead });
}

/** To the last step that has happened by then. */
export function seekTime(time: number, rank?: number): void {
  seek(stepsOf(useStore.getState().trace!).indexAt(time, rank));
}

export function stepBy(count: number): void {
  const state = useStore.getState();
  seek((playheadOf(state)?.index ?? lastIndex(state)) + count);
}
