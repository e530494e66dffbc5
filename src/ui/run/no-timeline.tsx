import { CircleDashed, Files, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { mainCandidates } from '../../scenario/host-files.ts';
import { chooseSettings, useWorkspace } from '../workspace/workspace.ts';
import { useRun } from './runner.ts';

/** Stands where the timeline will be, and says what it waits for. */
export function NoTimeline(): ReactNode {
  const status = useRun();
  const { files, settings } = useWorkspace((workspace) => workspace.scenario);
  const mains = mainCandidates(files);
  if (mains.length > 1 && !settings.main) {
    return (
      <div className="empty">
        <Files />
        <h2>Which program should run?</h2>
        <p>You can change this later, under Program settings.</p>
        <div className="main-choices">
          {mains.map((main) => (
            <button key={main} className="button" onClick={() => chooseSettings({ main })}>
              {main}
            </button>
          ))}
        </div>
      </div>
    );
  }
  if (status.state === 'running') {
    return (
      <div className="empty">
        <LoaderCircle className="spinning" />
        <h2>{status.activity}</h2>
        <p>{status.detail}</p>
      </div>
    );
  }
  return (
    <div className="empty">
      <CircleDashed />
      <h2>No timeline yet</h2>
      <p>It appears as soon as the program builds and makes its first OpenCL call.</p>
    </div>
  );
}
