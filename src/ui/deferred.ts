// Holds back the downloads that the first timeline does not need, until it is drawn or the user does something.

import { create } from 'zustand';
import { notify } from './notices.tsx';
import { useRun } from './run/runner.ts';

/** Enough for the timeline's first frame. */
const DRAWING_MS = 50;
/** How long a first run that is under way may keep the rest waiting. */
const PATIENCE_MS = 1500;

const NOT_LOADED = 'A part of the page could not be loaded. Check the connection, and reload the page.';

/** Whether they may start. */
export const useDeferredLoads = create<boolean>(() => false);

const released = new Promise((resolve) => useDeferredLoads.subscribe(resolve));

export function startDeferred(): void {
  // Whoever asked for the part shows this error, whose own words name only a hashed file.
  addEventListener('vite:preloadError', ({ payload }) => (payload.message = NOT_LOADED));
  const release = (): void => useDeferredLoads.setState(true);
  const stopWatching = useRun.subscribe((status) => {
    if (status.state !== 'running') setTimeout(release, DRAWING_MS);
    // Before any progress, the engine itself is still on its way.
    else if (status.hasProgress) setTimeout(release, PATIENCE_MS);
  });
  void released.then(stopWatching);
  for (const type of ['pointerdown', 'keydown', 'wheel', 'focusin', 'dragenter'])
    addEventListener(type, release, { capture: true, once: true, passive: true });
}

/**
 * Gives a hook for a module, which is undefined until that has arrived. Unlike `lazy`, this fetches it ahead of its
 * first use, and a component that waits for it is not held back by Suspense's delay.
 */
export function deferred<Module>(load: () => Promise<Module>): () => Module | undefined {
  const useModule = create<{ module?: Module }>(() => ({}));
  released.then(load).then((module) => useModule.setState({ module }), reportMissing);
  return () => useModule().module;
}

function reportMissing(): void {
  notify({
    tone: 'error',
    text: `${NOT_LOADED} Your drafts are kept.`,
    action: { label: 'Reload', run: () => location.reload() },
  });
}
