import { withChanges, type Repair } from '../../engine/client.ts';
import { notify } from '../notices.tsx';
import { reveal } from '../store.ts';
import { unscheduled } from '../verdict/replay.ts';
import { useSearch } from '../verdict/search.ts';
import { editScenario, useWorkspace } from '../workspace/workspace.ts';

/** Any edit drops the search and its advice, so a repair that is still on offer was checked on this very text. */
export function applyRepair(repair: Repair): void {
  if (!Object.values(useSearch.getState().advice?.repairs ?? {}).includes(repair)) {
    notify({
      tone: 'info',
      text: 'The program has changed since that fix was checked, so it was not applied.',
    });
    return;
  }
  // The editor can undo the change only if it holds the file beforehand.
  reveal(repair.location);
  const before = useWorkspace.getState().scenario;
  const files = withChanges(before.files, repair.changes);
  // A schedule names lines, and the fix moves them.
  editScenario({ files, settings: unscheduled() });
  reveal(repair.location, { focus: true });

  const withdraw = notify({
    tone: 'info',
    text: `Applied: ${repair.title}.`,
    action: { label: 'Undo', run: () => editScenario(before) },
  });
  // After any other edit, this Undo would take that away too.
  const stopWatching = useWorkspace.subscribe(({ scenario }) => {
    if (scenario.files === files) return;
    stopWatching();
    withdraw();
  });
}
