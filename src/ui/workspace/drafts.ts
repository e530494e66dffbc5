// Keeps edits. A draft that storage has not taken yet stays in memory, where it can be listed and opened like any
// other, and the tab does not close on it without asking.

import { create } from 'zustand';
import { messageOf, notify } from '../notices.tsx';
import {
  eraseDraft,
  readDraft,
  storedDrafts,
  writeDraft,
  type Draft,
  type DraftSummary,
} from './draft-storage.ts';

interface SaveState {
  saving: boolean;
  /** Why storage refused the last save. */
  failure: string | null;
  /** The last draft that went on under a new id, because another tab had changed it. */
  forked: { from: string; to: Draft } | null;
}

export const useSaveState = create<SaveState>(() => ({ saving: false, failure: null, forked: null }));

const unsaved = new Map<string, Draft>();

addEventListener('beforeunload', (event) => {
  if (unsaved.size > 0) event.preventDefault();
});

export function newDraftId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join('-');
}

export function saveDraft(draft: Draft): void {
  unsaved.set(draft.id, draft);
  if (!useSaveState.getState().saving) void writeUnsaved();
}

async function writeUnsaved(): Promise<void> {
  useSaveState.setState({ saving: true });
  let failure: string | null = null;
  // A draft that is edited during its write is put back at the end of the map, and so comes round again.
  for (const [id, draft] of unsaved) {
    try {
      const outcome = await writeDraft(draft);
      const latest = unsaved.get(id);
      unsaved.delete(id);
      if (outcome === 'conflict') fork(latest ?? draft);
      else if (latest && latest !== draft) unsaved.set(id, latest);
    } catch (error) {
      failure = messageOf(error) || 'The storage is full.';
    }
  }
  useSaveState.setState({ saving: false, failure });
}

function fork(draft: Draft): void {
  const copy = { ...draft, id: newDraftId(), title: `${draft.title} (copy)` };
  unsaved.set(copy.id, copy);
  useSaveState.setState({ forked: { from: draft.id, to: copy } });
  notify({ tone: 'info', text: `Another tab changed this draft, so this tab goes on in "${copy.title}".` });
}

/** Newest first. Blocked storage lists as empty: the first save reports it. */
export async function listDrafts(): Promise<DraftSummary[]> {
  const stored = await storedDrafts().catch(() => []);
  return [...unsaved.values(), ...stored.filter(({ id }) => !unsaved.has(id))].sort(
    (a, b) => b.editedAt - a.editedAt,
  );
}

export async function loadDraft(id: string): Promise<Draft | undefined> {
  return unsaved.get(id) ?? readDraft(id);
}

export async function deleteDraft(id: string): Promise<void> {
  unsaved.delete(id);
  if (unsaved.size === 0) useSaveState.setState({ failure: null });
  await eraseDraft(id);
}
