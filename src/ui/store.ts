// What every view shares: the run on show, one selection and one window on it.

import { create } from 'zustand';
import { DEFAULT_VIEW, type View } from '../scenario/link.ts';
import type { Finding } from '../trace/finding.ts';
import type { Location } from '../trace/location.ts';
import type { Outcome, OutputChunk, RunResult } from '../trace/result.ts';
import type { Trace } from '../trace/trace.ts';

export type { View };

export interface ViewState {
  /** The latest run that came to an end, even a failed build. */
  result: RunResult | null;
  /** What the timeline draws: the trace of `result`, a long run's progress, or the last good trace. */
  trace: Trace | null;
  /** What the latest run has printed, finished or not. */
  output: readonly OutputChunk[];
  /** The findings whose `commands` are rows of `trace`. */
  findings: readonly Finding[];
  /** `trace` belongs to an earlier text, because the present one does not build, or crashes before its first command. */
  stale: boolean;
  /** A key from trace/query. It outlives an edit, so it may name nothing in `trace`. */
  selection: string | null;
  /** A key from trace/playback, or null for the end of the run. Read it with `usePlayhead`. */
  playhead: string | null;
  /** What is open under the timeline, in place of the findings and the inspector: `queues`, `memory` or `memory KEY`. */
  panel: string | null;
  /** One of `findings`, while its commands are picked out. */
  selectedFinding: Finding | null;
  view: View;
  /** The source line of what the pointer is over, which the editor tints. */
  hoveredLine: Location | null;
  /** A key from trace/query: what a lesson's text points at, which the timeline draws as if hovered. */
  pointed: string | null;
  /** The last request to show a line. Each is a new object, so asking twice scrolls twice. */
  revealed: { location: Location; focus: boolean } | null;
}

export const useStore = create<ViewState>(() => ({
  result: null,
  trace: null,
  output: [],
  findings: [],
  stale: false,
  selection: null,
  playhead: null,
  panel: null,
  selectedFinding: null,
  view: DEFAULT_VIEW,
  hoveredLine: null,
  pointed: null,
  revealed: null,
}));

/** Undefined while the run is under way, or waits for the user's next move. */
export function outcomeOf({ result }: ViewState): Outcome | undefined {
  return result?.drive?.decision ? undefined : result?.outcome;
}

export function select(selection: string | null): void {
  useStore.setState({ selection, selectedFinding: null });
}

export function setView(change: Partial<View>): void {
  useStore.setState(({ view }) => ({ view: { ...view, ...change } }));
}

export function hoverLine(hoveredLine: Location | null): void {
  useStore.setState({ hoveredLine });
}

/** Opens the file and marks the line. Keyboard focus stays where it is unless asked for. */
export function reveal(location: Location, { focus = false } = {}): void {
  useStore.setState({ revealed: { location, focus } });
}
