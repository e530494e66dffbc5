// The store keeps the selection as a key. The timeline and the inspector both need it as a row.

import { useMemo } from 'react';
import { commandOfKey, subjectKey, subjectOfKey, type Subject } from '../../trace/query/keys.ts';
import { subjectLocation } from '../../trace/query/names.ts';
import { NONE } from '../../trace/table.ts';
import type { Trace } from '../../trace/trace.ts';
import { reveal, select, setView, useStore } from '../store.ts';
import { shadingOf, type Shading } from './model/shading.ts';

export function useSelected(trace: Trace): Subject | null {
  const key = useStore((state) => state.selection);
  return useMemo(() => (key === null ? null : subjectOfKey(trace, key)), [trace, key]);
}

export function usePointed(trace: Trace): Subject | null {
  const key = useStore((state) => state.pointed);
  return useMemo(() => (key === null ? null : subjectOfKey(trace, key)), [trace, key]);
}

/** Selects it and shows its source line. */
export function selectSubject(trace: Trace, subject: Subject | null | undefined): void {
  select(subject ? subjectKey(trace, subject) : null);
  const location = subject && subjectLocation(trace, subject);
  if (location) reveal(location);
}

/** As `selectSubject`. With Shift, the command that was selected is pinned first. */
export function pickSubject(
  trace: Trace,
  subject: Subject | null | undefined,
  { shiftKey }: { shiftKey: boolean },
): void {
  const { selection } = useStore.getState();
  if (shiftKey && selection !== null && commandOfKey(trace, selection) !== NONE)
    setView({ pinned: selection });
  selectSubject(trace, subject);
}

/** A command, or NONE. */
export function usePinned(trace: Trace): number {
  const key = useStore(({ view }) => view.pinned);
  return useMemo(() => (key === undefined ? NONE : commandOfKey(trace, key)), [trace, key]);
}

export function useShading(trace: Trace, selected: Subject | null): Shading | null {
  return useMemo(
    () => (selected?.table === 'commands' ? shadingOf(trace, selected.row) : null),
    [trace, selected],
  );
}
