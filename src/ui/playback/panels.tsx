// The views that follow the playhead under the timeline. Each is loaded when it is first opened.

import { Gamepad2, ListOrdered, MemoryStick } from 'lucide-react';
import { lazy, Suspense, type ReactNode } from 'react';
import { PaneBoundary } from '../controls/pane-boundary.tsx';
import { startDriving, stopDriving, useIsDriving } from '../driver/driving.ts';
import { useStore } from '../store.ts';
import { PanelBar } from './panel-bar.tsx';

const PANELS = {
  queues: { title: 'Queues', Icon: ListOrdered, Pane: lazy(() => import('./queues-pane.tsx')) },
  memory: { title: 'Memory', Icon: MemoryStick, Pane: lazy(() => import('../memory/memory-pane.tsx')) },
  driver: { title: 'Be the driver', Icon: Gamepad2, Pane: lazy(() => import('../driver/driver-pane.tsx')) },
};
type PanelName = keyof typeof PANELS;
const FOLLOWERS = ['queues', 'memory'] as const;

/** The driver's panel is open for as long as the schedule has moves, beside either of these. */
export function useOpenPanel(): (typeof FOLLOWERS)[number] | undefined {
  return useStore(({ panel }) => FOLLOWERS.find((name) => panel?.split(' ')[0] === name));
}

export function PlaybackPanel({ name }: { name: PanelName }): ReactNode {
  const { title, Pane } = PANELS[name];
  const loading = (
    <div className="pane">
      <PanelBar title={title} />
    </div>
  );
  return (
    <PaneBoundary key={name} name={`${name} panel`}>
      <Suspense fallback={loading}>
        <Pane />
      </Suspense>
    </PaneBoundary>
  );
}

export function PanelSwitch(): ReactNode {
  const open = useOpenPanel();
  const isDriving = useIsDriving();
  const button = (name: PanelName, isOn: boolean, toggle: () => void): ReactNode => {
    const { title, Icon } = PANELS[name];
    return (
      <button key={name} className="button quiet" data-panel={title} aria-pressed={isOn} onClick={toggle}>
        <Icon /> {title}
      </button>
    );
  };
  return (
    <div className="panel-switch">
      {FOLLOWERS.map((name) =>
        button(name, name === open, () => useStore.setState({ panel: name === open ? null : name })),
      )}
      {button('driver', isDriving, isDriving ? stopDriving : startDriving)}
    </div>
  );
}
