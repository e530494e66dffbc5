// What the buttons and keys do. Each reads the store as it is when called.

import { least } from 'd3-array';
import { subjectOfKey, type Subject } from '../../trace/query/keys.ts';
import { stretchesOf } from '../../trace/query/life.ts';
import { childrenOf, dependentsOf, lastToComplete, prerequisitesOf } from '../../trace/query/relatives.ts';
import { NONE } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { setView, useStore } from '../store.ts';
import { axisOf, type Axis } from './model/axis.ts';
import { spanOf } from './model/layout.ts';
import { convertWindow, frameWindow, panWindow, WHOLE_RUN, zoomWindow } from './model/viewport.ts';
import { selectSubject } from './selection.ts';

/** The position under the pointer, while that is over a plot. */
let pointed: number | undefined;

export function pointAt(position: number | undefined): void {
  pointed = position;
}

/** About the pointer, or else the middle. */
export function zoomBy(factor: number): void {
  setView({ window: zoomWindow(useStore.getState().view.window, factor, pointed) });
}

export function panBy(widths: number): void {
  setView({ window: panWindow(useStore.getState().view.window, widths) });
}

export function showWholeRun(): void {
  setView({ window: WHOLE_RUN });
}

export function switchAxis(old: Axis, next: Axis): void {
  setView({ axis: next.kind, window: convertWindow(useStore.getState().view.window, old, next) });
}

export function toggleLane(id: string): void {
  const { collapsed } = useStore.getState().view;
  setView({
    collapsed: collapsed.includes(id) ? collapsed.filter((other) => other !== id) : [...collapsed, id],
  });
}

/** With nothing selected, the whole run. */
export function frameSelection(trace: Trace, axis = axisOf(trace, useStore.getState().view.axis)): void {
  const { view } = useStore.getState();
  const subject = selectedIn(trace);
  if (!subject) return showWholeRun();
  setView({ window: frameWindow(axis, view.window, ...spanOf(trace, subject)) });
}

/** The next or previous row of the selection's table. */
export function selectNeighbour(trace: Trace, step: 1 | -1): void {
  const table = trace.commands.length > 0 ? 'commands' : 'calls';
  const from = selectedIn(trace) ?? { table, row: step === 1 ? -1 : trace[table].length };
  const row = from.row + step;
  if (row >= 0 && row < trace[from.table].length) selectSubject(trace, { table: from.table, row });
}

/** The prerequisite that completes last; without any, whatever else last held the selection back. */
export function selectCause(trace: Trace): void {
  const subject = selectedIn(trace);
  if (!subject) return;
  const prerequisites = subject.table === 'commands' ? prerequisitesOf(trace, subject.row) : [];
  const last = lastToComplete(
    trace,
    prerequisites.map(({ command }) => command),
  );
  const waits = stretchesOf(trace, subject).filter(({ state, cause }) => cause && state !== 'ended');
  const cause = last === NONE ? waits.at(-1)?.cause : { table: 'commands' as const, row: last };
  if (cause) selectSubject(trace, cause);
}

/** The first command that the selection let start, or that it made. */
export function selectEffect(trace: Trace): void {
  const subject = selectedIn(trace);
  if (!subject) return;
  const { table, row } = subject;
  const followers =
    table === 'commands'
      ? [...dependentsOf(trace, row).map(({ command }) => command), ...childrenOf(trace, row)]
      : [trace[table].command[row]];
  const first = least(followers, (command) => trace.commands.ready[command] ?? 0) ?? NONE;
  if (first !== NONE) selectSubject(trace, { table: 'commands', row: first });
}

function selectedIn(trace: Trace): Subject | null {
  const { selection } = useStore.getState();
  return selection === null ? null : subjectOfKey(trace, selection);
}
