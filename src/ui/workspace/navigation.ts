// Decides what is open from the address and its history entry, so that Back, Forward and reload all work.
//
//   #v1.…                  a link
//   #example=ID/VARIANT    an example
//   #study=ID              an example, with its investigation
//   #lesson=ID             a lesson of the course, or the latest attempt at it
//   no fragment            the entry's draft, else the newest draft, else the first example

import { create } from 'zustand';
import { EXAMPLES, loadExample, startOfStudy } from '../../course/examples.ts';
import { decodeLink, DEFAULT_VIEW, type Link } from '../../scenario/link.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { setCourse } from '../lessons/progress.ts';
import { messageOf } from '../notices.tsx';
import { reveal, useStore } from '../store.ts';
import { listDrafts, loadDraft } from './drafts.ts';
import { IS_EMBEDDED } from './site.ts';
import { keepAsDraft, open, useWorkspace, type Opened, type PlaceState } from './workspace.ts';

type Arrival = Opened & Pick<Link, 'selection' | 'playhead' | 'panel' | 'view'> & { isStudied?: boolean };

/** Why the address opened nothing. */
export const useNavigation = create<{ failure: string | null }>(() => ({ failure: null }));

const HOME = location.pathname + location.search;
let latestVisit = 0;

export function startNavigation(): void {
  addEventListener('popstate', () => void visit());
  void visit();
}

function go(fragment: string, state: PlaceState | null): void {
  history.pushState(state, '', HOME + fragment);
  void visit();
}

export function goHome(): void {
  go('', null);
}

export function goToExample(address: string): void {
  go(`#example=${address}`, null);
}

export function goToStudy(id: string): void {
  go(`#study=${id}`, null);
}

export function goToDraft(draftId: string): void {
  go('', { draftId });
}

export function goToUnsaved(unsaved: Opened): void {
  go('', { unsaved });
}

/** For what has no address to come back to, such as a dropped folder. */
export function openAsDraft(title: string, scenario: Scenario): void {
  latestVisit++;
  history.pushState(null, '', HOME);
  arrive({ title, scenario });
  keepAsDraft();
}

async function visit(): Promise<void> {
  const number = ++latestVisit;
  const state: PlaceState = history.state ?? {};
  try {
    const arrival = await find(location.hash.slice(1), state);
    if (number !== latestVisit) return;
    const { settings } = state;
    if (arrival.draftId) history.replaceState({ draftId: arrival.draftId } satisfies PlaceState, '');
    arrive(
      settings ? { ...arrival, scenario: { ...arrival.scenario, settings }, digest: undefined } : arrival,
    );
  } catch (error) {
    if (number === latestVisit) useNavigation.setState({ failure: messageOf(error) });
  }
}

async function find(fragment: string, state: PlaceState): Promise<Arrival> {
  if (fragment.startsWith('example=')) return exampleAt(fragment.slice('example='.length));
  if (fragment.startsWith('study='))
    return { ...(await exampleAt(await startOfStudy(fragment.slice('study='.length)))), isStudied: true };
  if (fragment.startsWith('lesson=')) {
    const { lessonAt } = await import('../lessons/find-lesson.ts');
    return lessonAt(fragment.slice('lesson='.length), !state.settings && !IS_EMBEDDED);
  }
  if (state.unsaved) return state.unsaved;
  if (fragment) {
    const link = await decodeLink(fragment);
    return { ...link, title: link.title ?? 'Shared program' };
  }
  const draftId = state.draftId ?? (state.settings ? undefined : (await listDrafts()).at(0)?.id);
  if (!draftId) return exampleAt(EXAMPLES[0].id);
  const draft = await loadDraft(draftId);
  if (!draft)
    throw new Error('This draft is no longer in this browser. It may have been deleted in another tab.');
  // A draft must open even if its example has gone or cannot be fetched.
  const origin = draft.example ? await exampleAt(draft.example).catch(() => undefined) : undefined;
  const { title, scenario, isSolution } = draft;
  return { title, scenario, isSolution, draftId, example: origin?.example };
}

async function exampleAt(address: string): Promise<Opened> {
  const [id, variant] = address.split('/');
  const example = await loadExample(id, variant);
  return { title: example.title, scenario: example.scenario, example };
}

function arrive({ selection, playhead, panel, view, isStudied, ...opened }: Arrival): void {
  const { example, draftId } = opened;
  // Between two variants the old timeline stays until the new one is there, so that the difference shows.
  const isVariant = example !== undefined && example.id === useWorkspace.getState().example?.id;
  const { trace, view: before } = useStore.getState();
  const usual = { ...DEFAULT_VIEW, axis: example?.variant.axis ?? DEFAULT_VIEW.axis };
  useStore.setState({
    ...useStore.getInitialState(),
    trace: isVariant ? trace : null,
    selection: selection ?? null,
    playhead: playhead ?? null,
    panel: panel ?? (isVariant ? useStore.getState().panel : null),
    view: view ?? (isVariant ? { ...before, window: usual.window } : usual),
  });
  open(opened);
  // After the variant, by which the study finds its step.
  if (isStudied) setCourse({ studying: example!.id });
  useNavigation.setState({ failure: null });
  if (example?.changed[0] && !draftId) reveal(example.changed[0]);
}
