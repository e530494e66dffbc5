// The scenario that is open, and the edits to it. What was opened is never changed: the first edit starts a new draft.

import { create } from 'zustand';
import type { Example } from '../../course/examples.ts';
import { mainCandidates } from '../../scenario/host-files.ts';
import type { Scenario, ScenarioFile, Settings } from '../../scenario/scenario.ts';
import { awaitsPrediction } from '../lessons/attempt.ts';
import { useStore } from '../store.ts';
import { newDraftId, saveDraft, useSaveState } from './drafts.ts';
import { IS_EMBEDDED } from './site.ts';

export interface Opened {
  title: string;
  scenario: Scenario;
  draftId?: string;
  example?: Example;
  /** From a link: the result that its sender saw, for as long as nothing is changed. */
  digest?: string;
  /** The worked solution of its lesson, which earns no progress. */
  isSolution?: boolean;
}

export interface Workspace extends Opened {
  /** Counts what has been opened. Editor models and the last good timeline belong to one generation. */
  generation: number;
  /** The scenario before any change, to compare with. */
  opened: Scenario;
  /** Null while the example's notes are on show. */
  activePath: string | null;
  /** Its lesson asks for a prediction, and nothing runs until there is one. */
  isHeld: boolean;
}

/** What a history entry holds beside its address, so that each tab reloads into its own work. */
export interface PlaceState {
  draftId?: string;
  settings?: Settings;
  /** What has neither an address nor, until it is edited, a draft. */
  unsaved?: Opened;
}

/** The page shows no pane before something is opened. */
export const useWorkspace = create<Workspace>(() => ({ generation: 0 }) as Workspace);

export function open(opened: Opened): void {
  const { files, settings, lesson } = opened.scenario;
  const toChange = lesson?.solution.length === 1 ? lesson.solution[0].path : undefined;
  const first = [
    opened.example?.changed[0]?.file,
    toChange,
    settings.main,
    ...mainCandidates(files),
    files[0].path,
  ];
  const activePath = first.find((path) => files.some((file) => file.path === path))!;
  const isHeld = !IS_EMBEDDED && awaitsPrediction(opened.scenario);
  useWorkspace.setState(
    ({ generation }) => ({
      ...opened,
      generation: generation + 1,
      opened: opened.scenario,
      activePath,
      isHeld,
    }),
    true,
  );
}

export function showFile(activePath: string | null): void {
  useWorkspace.setState({ activePath });
}

function exampleAddress({ id, variant }: Example): string {
  return `${id}/${variant.id}`;
}

function rememberDraft(draftId: string): void {
  history.replaceState({ draftId } satisfies PlaceState, '', location.pathname + location.search);
}

export function keepAsDraft(): void {
  if (IS_EMBEDDED) return;
  const { title, scenario, example, draftId, isSolution } = useWorkspace.getState();
  const id = draftId ?? newDraftId();
  if (!draftId) {
    useWorkspace.setState({ draftId: id });
    rememberDraft(id);
  }
  saveDraft({
    id,
    title,
    scenario,
    isSolution,
    example: example && exampleAddress(example),
    editedAt: Date.now(),
  });
}

function change(scenario: Partial<Scenario>): void {
  useWorkspace.setState((workspace) => ({
    scenario: { ...workspace.scenario, ...scenario },
    digest: undefined,
  }));
}

export function editScenario(scenario: Partial<Scenario>): void {
  change(scenario);
  keepAsDraft();
}

/** Trying another driver, device or seed survives a reload, but is not worth a draft of its own. */
export function chooseSettings(chosen: Partial<Settings>): void {
  const { scenario, draftId } = useWorkspace.getState();
  // A schedule overrides the driver's choices, so it would hide the new one.
  const settings = { ...scenario.settings, schedule: undefined, ...chosen };
  change({ settings });
  if (draftId) keepAsDraft();
  else history.replaceState({ ...history.state, settings } satisfies PlaceState, '');
}

export function setTitle(title: string): void {
  useWorkspace.setState({ title });
  keepAsDraft();
}

const current = (): Scenario => useWorkspace.getState().scenario;

export function writeFile(path: string, content: string): void {
  editScenario({ files: current().files.map((file) => (file.path === path ? { path, content } : file)) });
}

export function addFiles(added: readonly ScenarioFile[]): void {
  editScenario({ files: [...current().files, ...added] });
  showFile(added[0].path);
}

export function renameFile(from: string, to: string): void {
  const { files, settings } = current();
  editScenario({
    files: files.map((file) => (file.path === from ? { ...file, path: to } : file)),
    settings: settings.main === from ? { ...settings, main: to } : settings,
  });
  showFile(to);
}

export function deleteFile(path: string): void {
  const { files, settings } = current();
  const rest = files.filter((file) => file.path !== path);
  editScenario({
    files: rest,
    settings: settings.main === path ? { ...settings, main: undefined } : settings,
  });
  showFile(rest[0].path);
}

useSaveState.subscribe(({ forked }, before) => {
  if (!forked || forked === before.forked || forked.from !== useWorkspace.getState().draftId) return;
  useWorkspace.setState({ draftId: forked.to.id, title: forked.to.title });
  rememberDraft(forked.to.id);
});

useStore.subscribe(({ revealed }, before) => {
  if (!revealed || revealed === before.revealed) return;
  if (current().files.some(({ path }) => path === revealed.location.file)) showFile(revealed.location.file);
});
