import { Moon, Play, SlidersHorizontal, Square, Sun } from 'lucide-react';
import { lazy, useState, type ReactNode } from 'react';
import { IconButton } from '../controls/icon-button.tsx';
import { OnDemand } from '../controls/on-demand.tsx';
import { CourseButton } from '../guide/course-button.tsx';
import { run, stop, useRun } from '../run/runner.ts';
import { setTheme, useTheme } from '../theme.ts';
import { useSaveState } from '../workspace/drafts.ts';
import { useWorkspace } from '../workspace/workspace.ts';
import { ExamplesMenu } from './examples-menu.tsx';
import { FileMenu } from './file-menu.tsx';
import { DeviceMenu, DriverMenu, SeedField } from './platform-controls.tsx';
import { ShareButton } from './share-button.tsx';

const ProgramDialog = lazy(() => import('./program-dialog.tsx'));

export function Toolbar(): ReactNode {
  const [editingProgram, setEditingProgram] = useState(false);
  const close = (): void => setEditingProgram(false);
  return (
    <header className="toolbar">
      <div className="toolbar-group">
        <h1 className="brand">
          <img src="./icon.svg" alt="" /> <span>Syncpoint</span>
        </h1>
        <CourseButton />
        <ExamplesMenu />
        <FileMenu />
      </div>
      <Title />
      <div className="toolbar-group platform">
        <DriverMenu />
        <DeviceMenu />
        <SeedField />
        <IconButton
          label="Program settings"
          title="Program settings: arguments, input, macros"
          onClick={() => setEditingProgram(true)}
        >
          <SlidersHorizontal />
        </IconButton>
        <ThemeButton />
        <RunButton />
      </div>
      <ShareButton />
      {editingProgram && (
        <OnDemand name="settings" onClose={close}>
          <ProgramDialog onClose={close} />
        </OnDemand>
      )}
    </header>
  );
}

function Title(): ReactNode {
  const title = useWorkspace((workspace) => workspace.title);
  const isDraft = useWorkspace((workspace) => workspace.draftId !== undefined);
  const saving = useSaveState((state) => state.saving);
  const failed = useSaveState((state) => state.failure !== null);
  return (
    <p className="toolbar-title">
      <title>{`${title} · Syncpoint`}</title>
      <span title={title}>{title}</span>
      {isDraft && (
        <span
          className={`badge ${failed ? 'error' : ''}`}
          aria-busy={saving}
          title="Drafts are kept in this browser"
        >
          {failed ? 'not saved' : 'draft'}
        </span>
      )}
    </p>
  );
}

function RunButton(): ReactNode {
  const isLong = useRun((status) => status.state === 'running' && status.isLong);
  const isHeld = useWorkspace((workspace) => workspace.isHeld);
  return (
    <button
      disabled={isHeld}
      className="button run"
      title={isLong ? undefined : 'Run again (Ctrl+Enter)'}
      onClick={isLong ? stop : run}
    >
      {isLong ? <Square /> : <Play />} {isLong ? 'Stop' : 'Run'}
    </button>
  );
}

function ThemeButton(): ReactNode {
  const other = useTheme(({ theme }) => (theme === 'dark' ? 'light' : 'dark'));
  const label = `Use the ${other} theme`;
  return (
    <IconButton label={label} onClick={() => setTheme(other)}>
      {other === 'dark' ? <Moon /> : <Sun />}
    </IconButton>
  );
}
