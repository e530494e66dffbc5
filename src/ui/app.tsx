import { Link2Off } from 'lucide-react';
import { lazy, Suspense, type ReactNode } from 'react';
import { EXAMPLES } from '../course/examples.ts';
import { PaneBoundary } from './controls/pane-boundary.tsx';
import { Welcome } from './guide/course-button.tsx';
import { Guided } from './guide/guided.tsx';
import { OpenRule } from './guide/rule-badge.tsx';
import { VariantBar } from './guide/variant-bar.tsx';
import { Notices } from './notices.tsx';
import { Panes } from './panes.tsx';
import { useRun } from './run/runner.ts';
import { Toolbar } from './toolbar/toolbar.tsx';
import { ScheduleBanner } from './verdict/schedule-banner.tsx';
import { VerdictBar } from './verdict/verdict-bar.tsx';
import { useSaveState } from './workspace/drafts.ts';
import { DropZone } from './workspace/drop-zone.tsx';
import { goHome, goToExample, useNavigation } from './workspace/navigation.ts';
import { IS_EMBEDDED } from './workspace/site.ts';
import { downloadZip } from './workspace/transfer.ts';
import { useWorkspace } from './workspace/workspace.ts';

const Embed = lazy(() => import('./embed/embed.tsx'));

export function App(): ReactNode {
  const { failure } = useNavigation();
  const isOpen = useWorkspace(({ generation }) => generation > 0);
  if (failure) return <NothingOpened failure={failure} />;
  if (!isOpen) return null;
  if (IS_EMBEDDED) {
    return (
      <Suspense>
        <PaneBoundary name="playground">
          <Embed />
        </PaneBoundary>
        <OpenRule />
        <Notices />
      </Suspense>
    );
  }
  return (
    <div className="app">
      <Toolbar />
      <main>
        <Welcome />
        <Warnings />
        <Guided>
          <VerdictBar />
          <ScheduleBanner />
          <VariantBar />
          <Panes />
        </Guided>
      </main>
      <Notices />
      <OpenRule />
      <DropZone />
    </div>
  );
}

function Warnings(): ReactNode {
  const saveFailure = useSaveState((state) => state.failure);
  const replayDiffers = useRun((status) => status.state === 'finished' && status.replayDiffers);
  return (
    <>
      {saveFailure && (
        <p className="banner" role="alert">
          <span>
            <strong>Your edits are not being saved:</strong> this browser’s storage is blocked or full, so
            they last only while this tab is open. ({saveFailure})
          </span>
          <button className="button" onClick={downloadZip}>
            Export as a zip
          </button>
        </p>
      )}
      {replayDiffers && (
        <p className="banner" role="alert">
          <span>
            <strong>This run differs from the one that was shared.</strong> The files and settings are the
            same, so the link was probably made by another release of Syncpoint.
          </span>
        </p>
      )}
    </>
  );
}

function NothingOpened({ failure }: { failure: string }): ReactNode {
  return (
    <main className="app empty">
      <Link2Off />
      <h1>This could not be opened</h1>
      <p role="alert">{failure}</p>
      <p>
        If someone sent you the link, ask for it again, or for an exported zip. Your drafts are untouched.
      </p>
      <div className="toolbar-group">
        <button className="button primary" onClick={goHome}>
          Go to the playground
        </button>
        <button className="button" onClick={() => goToExample(EXAMPLES[0].id)}>
          Open the first example
        </button>
      </div>
    </main>
  );
}
