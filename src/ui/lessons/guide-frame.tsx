import { PanelLeftClose, PanelLeftOpen } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from '../controls/icon-button.tsx';

interface GuideFrameProps {
  /** What stands in the bar. */
  bar: ReactNode;
  children: ReactNode;
}

/** A guide's bar and body. It folds to a strip, to give the timeline the room. */
export function GuideFrame({ bar, children }: GuideFrameProps): ReactNode {
  const [isFolded, setFolded] = useState(false);
  const label = isFolded ? 'Show the text' : 'Hide the text';
  return (
    <div className={`pane ${isFolded ? 'folded' : ''}`}>
      <div className="pane-bar guide-bar">
        {!isFolded && bar}
        <IconButton label={label} onClick={() => setFolded(!isFolded)}>
          {isFolded ? <PanelLeftOpen /> : <PanelLeftClose />}
        </IconButton>
      </div>
      <div className="guide-body" hidden={isFolded}>
        {children}
      </div>
    </div>
  );
}
