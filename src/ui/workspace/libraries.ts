// Adds a library to the open scenario once a script imports it, so that it can be read, and a link keeps its version.

import { missingLibraries } from '../../scenario/libraries.ts';
import { keepAsDraft, useWorkspace } from './workspace.ts';

export function startAddingLibraries(): void {
  useWorkspace.subscribe(async ({ scenario }, before) => {
    if (scenario.files === before.scenario?.files) return;
    // If one cannot be fetched, the run says so.
    const added = await missingLibraries(scenario.files).catch(() => []);
    const now = useWorkspace.getState();
    if (added.length === 0 || now.scenario.files !== scenario.files) return;
    useWorkspace.setState({ scenario: { ...now.scenario, files: [...scenario.files, ...added] } });
    if (now.draftId) keepAsDraft();
  });
}
