// The tabs over a run. Every view but the timeline is loaded when it is first opened.

import { Code, Presentation } from 'lucide-react';
import { lazy, Suspense, useState, type ComponentType, type ReactNode } from 'react';
import type { Trace } from '../../trace/trace.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { PaneBoundary } from '../controls/pane-boundary.tsx';
import { setView, useStore } from '../store.ts';
import { Timeline } from '../timeline/timeline.tsx';
import { ExportMenu } from './export-menu.tsx';
import { togglePresentation, usePresentation } from './presentation.ts';
import { ToolSlot } from './view-tools.tsx';
import './views.css';

const TABS: { id?: string; label: string; title: string; View: ComponentType<{ trace: Trace }> }[] = [
  { label: 'Timeline', title: 'What this driver did, and when', View: Timeline },
  {
    id: 'graph',
    label: 'Graph',
    title: 'What OpenCL promises on every driver',
    View: lazy(() => import('../graph/graph-view.tsx')),
  },
  {
    id: 'kernel',
    label: 'Kernel',
    title: 'Inside a launch: work-groups, barriers and children',
    View: lazy(() => import('../kernel/kernel-view.tsx')),
  },
  {
    id: 'compare',
    label: 'Compare',
    title: 'This run beside another driver, schedule or version',
    View: lazy(() => import('../compare/compare-view.tsx')),
  },
];

export function Views(): ReactNode {
  const trace = useStore((state) => state.trace);
  const open = useStore(({ view }) => TABS.find(({ id }) => id === view.tab) ?? TABS[0]);
  const { isOn, showsCode } = usePresentation();
  const [slot, setSlot] = useState<HTMLElement | null>(null);
  return (
    <section className="pane views" aria-label={open.label}>
      <div className="pane-bar">
        <nav className="view-tabs" aria-label="Views">
          {TABS.map((tab) => (
            <button
              key={tab.label}
              aria-current={tab === open}
              title={tab.title}
              onClick={() => setView({ tab: tab.id })}
            >
              {tab.label}
            </button>
          ))}
        </nav>
        <div ref={setSlot} className="view-tools" />
        <div className="view-actions">
          {isOn ? (
            <IconButton
              label="Show the code"
              aria-pressed={showsCode}
              onClick={() => usePresentation.setState({ showsCode: !showsCode })}
            >
              <Code />
            </IconButton>
          ) : (
            <ExportMenu />
          )}
          <IconButton label="Presentation mode" aria-pressed={isOn} data-present onClick={togglePresentation}>
            <Presentation />
          </IconButton>
        </div>
      </div>
      <ToolSlot value={slot}>
        <PaneBoundary key={open.label} name={`${open.label.toLowerCase()} view`}>
          <Suspense>{trace && <open.View trace={trace} />}</Suspense>
        </PaneBoundary>
      </ToolSlot>
    </section>
  );
}
