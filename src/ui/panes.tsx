import { useEffect, useMemo, useRef, type ReactNode } from 'react';
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels';
import { PaneBoundary } from './controls/pane-boundary.tsx';
import { useMedia } from './controls/use-media.ts';
import { useIsDriving } from './driver/driving.ts';
import { EditorPane } from './editor/editor-pane.tsx';
import { FindingsList } from './findings/findings-list.tsx';
import { Inspector } from './inspector/inspector.tsx';
import { OutputPane } from './output/output-pane.tsx';
import { PanelSwitch, PlaybackPanel, useOpenPanel } from './playback/panels.tsx';
import { Transport } from './playback/transport.tsx';
import { NoTimeline } from './run/no-timeline.tsx';
import { withStorage } from './storage.ts';
import { useStore } from './store.ts';
import { usePresentation } from './views/presentation.ts';
import { Views } from './views/views.tsx';
import { IS_EMBEDDED } from './workspace/site.ts';

export function Panes(): ReactNode {
  const isNarrow = useMedia('(max-width: 820px)');
  const panel = useOpenPanel();
  const driver = useIsDriving() && <PlaybackPanel name="driver" />;
  const wantsHeight = useStore(({ view }) => view.tab !== undefined);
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
    <Split name="code" orientation="horizontal" size="42%">
      <Split name="editor" orientation="vertical" size="80%">
        <EditorPane />
        <OutputPane />
      </Split>
      <Split
        name="timeline"
        orientation="vertical"
        size={panel || driver ? '56%' : wantsHeight ? '77%' : '68%'}
      >
        <TimelinePane />
        {panel && !driver ? (
          <PlaybackPanel name={panel} />
        ) : (
          <Split name="findings" orientation="horizontal" size={panel ? '44%' : driver ? '56%' : '50%'}>
            {driver || <FindingsList />}
            {panel ? <PlaybackPanel name={panel} /> : <InspectorPane />}
          </Split>
        )}
      </Split>
    </Split>
  );
}

interface SplitProps {
  /** Of the first pane, as is `size`. */
  name: string;
  size: string;
  orientation: 'horizontal' | 'vertical';
  children: [ReactNode, ReactNode];
}

function Split({ name, size: usual, orientation, children: [first, second] }: SplitProps): ReactNode {
  // A size is remembered for each content of the panes, which the usual size tells apart.
  const key = `syncpoint-split ${name} ${usual}`;
  const size = useMemo(
    () => `${Number(withStorage((storage) => storage.getItem(key))) || parseFloat(usual)}%`,
    [key, usual],
  );
  const minSize = orientation === 'horizontal' ? 160 : 72;
  const panel = usePanelRef();
  const applied = useRef(size);
  // What the panes hold has changed, and asks for another share.
  useEffect(() => {
    if (applied.current !== size) panel.current?.resize((applied.current = size));
  }, [size, panel]);
  return (
    <Group
      className="split"
      orientation={orientation}
      onLayoutChanged={(layout, { isUserInteraction }) => {
        if (isUserInteraction) withStorage((storage) => storage.setItem(key, String(layout[`${name}-pane`])));
      }}
    >
      <Panel id={`${name}-pane`} panelRef={panel} defaultSize={size} minSize={minSize}>
        {first}
      </Panel>
      <Separator className="splitter" aria-label={`Resize the ${name}`} />
      <Panel minSize={minSize}>{second}</Panel>
    </Group>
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
