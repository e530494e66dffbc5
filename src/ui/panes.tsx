import type { ReactNode } from 'react';
import { PaneBoundary } from './controls/pane-boundary.tsx';
import { Split } from './controls/split.tsx';
import { useMedia } from './controls/use-media.ts';
import { useIsDriving } from './driver/driving.ts';
import { EditorPane } from './editor/editor-pane.tsx';
import { FindingsList } from './findings/findings-list.tsx';
import { Inspector } from './inspector/inspector.tsx';
import { OutputPane } from './output/output-pane.tsx';
import { PanelSwitch, PlaybackPanel, useOpenPanel } from './playback/panels.tsx';
import { Transport } from './playback/transport.tsx';
import { NoTimeline } from './run/no-timeline.tsx';
import { useStore } from './store.ts';
import { usePresentation } from './views/presentation.ts';
import { Views } from './views/views.tsx';
import { IS_EMBEDDED } from './workspace/site.ts';

/** For the two panes that stand side by side under the timeline. */
const LEAST_RUN_WIDTH = 324;

export function Panes(): ReactNode {
  const isNarrow = useMedia('(max-width: 820px)');
  const panel = useOpenPanel();
  const driver = useIsDriving() && <PlaybackPanel name="driver" />;
  const viewPercent = useStore(({ view }) => (view.tab === 'compare' ? 86 : view.tab ? 77 : 68));
  const presentation = usePresentation();
  const hasSelection = useStore(({ selection }) => presentation.isOn && selection !== null);
  if (presentation.isOn && !isNarrow) {
    return (
      <div className="presented-panes">
        {presentation.showsCode && <EditorPane />}
        <TimelinePane />
        {driver || (panel ? <PlaybackPanel name={panel} /> : hasSelection && <InspectorPane />)}
      </div>
    );
  }
  if (isNarrow) {
    return (
      <div className="stacked-panes">
        <TimelinePane />
        {driver}
        {panel && <PlaybackPanel name={panel} />}
        <InspectorPane />
        <FindingsList />
        <OutputPane />
        <EditorPane />
      </div>
    );
  }
  return (
    <Split name="code" direction="horizontal" percent={42} secondNeeds={LEAST_RUN_WIDTH}>
      <Split name="editor" direction="vertical" percent={80}>
        <EditorPane />
        <OutputPane />
      </Split>
      <Split name="timeline" direction="vertical" percent={panel || driver ? 56 : viewPercent}>
        <TimelinePane />
        {panel && !driver ? (
          <PlaybackPanel name={panel} />
        ) : (
          <Split name="findings" direction="horizontal" percent={panel ? 44 : driver ? 56 : 50}>
            {driver || <FindingsList />}
            {panel ? <PlaybackPanel name={panel} /> : <InspectorPane />}
          </Split>
        )}
      </Split>
    </Split>
  );
}

export function TimelinePane(): ReactNode {
  const hasTrace = useStore((state) => state.trace !== null);
  const stale = useStore((state) => state.stale);
  return (
    <div className="pane timeline-pane">
      {hasTrace ? (
        <div className={`pane ${stale ? 'stale' : ''}`}>
          <PaneBoundary name="timeline">
            <Views />
            <Transport>{!IS_EMBEDDED && <PanelSwitch />}</Transport>
          </PaneBoundary>
        </div>
      ) : (
        <NoTimeline />
      )}
      {hasTrace && stale && <p className="stale-label">From an earlier version of the program</p>}
    </div>
  );
}

function InspectorPane(): ReactNode {
  const hasTrace = useStore((state) => state.trace !== null);
  const stale = useStore((state) => state.stale);
  return (
    <div className={`pane inspector-pane ${stale ? 'stale' : ''}`}>
      {hasTrace ? (
        <PaneBoundary name="inspector">
          <Inspector />
        </PaneBoundary>
      ) : (
        <div className="pane-bar">
          <h2>This run</h2>
        </div>
      )}
    </div>
  );
}
