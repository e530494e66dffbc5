// Keeps the site for offline use, with the service worker that tools/offline.ts builds.
//
// A new release waits until no tab runs the old one, whose lazily loaded parts it would replace.

import { notify } from '../notices.tsx';
import { useRun } from '../run/runner.ts';
import { useSaveState } from '../workspace/drafts.ts';
import { IS_EMBEDDED } from '../workspace/site.ts';

/** After the first run, so that the whole site's download competes with neither the timeline nor the editor. */
const DELAY_MS = 3000;
/** Every open tab and embed shares this lock, which counts them. */
const TAB_LOCK = `syncpoint-tab ${new URL('.', location.href).pathname}`;

export function startOffline(): void {
  if (import.meta.env.DEV || !isSecureContext) return;
  // Where storage is blocked these are refused, and the site works online alone.
  navigator.locks.request(TAB_LOCK, { mode: 'shared' }, () => new Promise(() => {})).catch(() => {});
  if (IS_EMBEDDED) return;
  setTimeout(() => {
    const start = (): void => void register().catch(() => {});
    if (useRun.getState().state !== 'running') return start();
    const stopWaiting = useRun.subscribe(({ state }) => {
      if (state === 'running') return;
      stopWaiting();
      start();
    });
  }, DELAY_MS);
}

async function register(): Promise<void> {
  const { Workbox } = await import('workbox-window');
  const workbox = new Workbox('./service-worker.js');
  const update = async (): Promise<void> => {
    const { held = [] } = await navigator.locks.query();
    const { saving, failure } = useSaveState.getState();
    if (held.filter(({ name }) => name === TAB_LOCK).length > 1)
      return offer('Close your other Syncpoint tabs first.');
    if (saving || failure) return offer('Your edits are not saved yet.');
    workbox.addEventListener('controlling', () => location.reload());
    workbox.messageSkipWaiting();
  };
  const offer = (text: string): void =>
    void notify({ tone: 'info', text, action: { label: 'Update', run: update } });
  workbox.addEventListener('waiting', () =>
    offer('A new release of Syncpoint is ready. Your drafts are kept.'),
  );
  await workbox.register();
}
