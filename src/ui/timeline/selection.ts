// The store keeps the selection as a key. The timeline and the inspector both need it as a row.

import { useMemo } from 'react';
import { subjectKey, subjectOfKey, type Subject } from '../../trace/query/keys.ts';
import { subjectLocation } from '../../trace/query/names.ts';
import type { Trace } from '../../trace/trace.ts';
import { reveal, select, useStore } from '../store.ts';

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
