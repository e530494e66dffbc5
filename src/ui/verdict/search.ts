// Searches the open program's other schedules in the background, once its own run is on screen.
//
// The verdict is about the program, so it outlives a change of driver, seed or schedule. Any other change drops it.

import { create } from 'zustand';
import type { Advice, Verification } from '../../engine/client.ts';
import { DEFAULT_SETTINGS, isSameProgram, type Scenario } from '../../scenario/scenario.ts';
import { engine, useRun } from '../run/runner.ts';
import { useStore } from '../store.ts';
import { useWorkspace } from '../workspace/workspace.ts';

export interface SearchState {
  /** What is searched. Absent until the program as it stands has run. */
  scenario?: Scenario;
  schedules: number;
  verification?: Verification;
  /** Follows the verification. */
  advice?: Advice;
  failure?: string;
}

/** Lets the timeline be drawn first, and a typing hand go on without starting a search for each key. */
const DELAY_MS = 120;

export const useSearch = create<SearchState>(() => ({ schedules: 0 }));

const checker = engine.createChecker();
let timer: ReturnType<typeof setTimeout> | undefined;

export function startSearching(): void {
  useWorkspace.subscribe(({ scenario }) => {
    const searched = useSearch.getState().scenario;
    if (searched && !isSameProgram(searched, scenario)) drop();
  });
  useRun.subscribe(({ state }) => {
    const { scenario, failure } = useSearch.getState();
    // Running again is the way to retry.
    if (state === 'running' && failure) drop();
    const outcome = useStore.getState().result?.outcome;
    if (state !== 'finished' || scenario || outcome === 'build-failed' || outcome === 'over-limit') return;
    const { files, settings } = useWorkspace.getState().scenario;
    const { driver, seed } = DEFAULT_SETTINGS;
    const program = { files, settings: { ...settings, driver, seed, schedule: undefined } };
    useSearch.setState({ scenario: program });
    timer = setTimeout(() => void search(program), DELAY_MS);
  });
}

function drop(): void {
  clearTimeout(timer);
  checker.drop();
  useSearch.setState({ schedules: 0 }, true);
}

async function search(scenario: Scenario): Promise<void> {
  const end = await checker.check(scenario, {
    onProgress: (schedules) => useSearch.setState({ schedules }),
    onAdvice: (advice) => useSearch.setState({ advice }),
  });
  if (end.kind === 'finished') useSearch.setState({ verification: end.verification });
  if (end.kind === 'failed') useSearch.setState({ failure: end.message });
}
