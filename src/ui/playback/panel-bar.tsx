import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../controls/icon-button.tsx';
import { useStore } from '../store.ts';

interface PanelBarProps {
  title: string;
  children?: ReactNode;
  onClose?: () => void;
}

const closePanel = (): void => useStore.setState({ panel: null });

export function PanelBar({ title, children, onClose = closePanel }: PanelBarProps): ReactNode {
  const close = (): void => {
    onClose();
    document.querySelector<HTMLElement>(`.panel-switch [data-panel='${title}']`)?.focus();
  };
  return (
    <div className="pane-bar panel-bar">
      <div>
        <h2>{title}</h2>
        {children}
      </div>
      <IconButton label={`Close ${title}`} title="Close" onClick={close}>
        <X />
      </IconButton>
    </div>
  );
}
