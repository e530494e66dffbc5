import { memo, type ReactNode } from 'react';
import { toggleLane } from './actions.ts';
import type { Layout } from './model/layout.ts';

interface LaneTitlesProps {
  layout: Layout;
  gutter: number;
  scale: number;
}

/** Clear buttons over the titles on the canvas. */
export const LaneTitles = memo(function LaneTitles({ layout, gutter, scale }: LaneTitlesProps): ReactNode {
  return layout.lanes.map(({ lane, top, height, collapsed }) => (
    <button
      key={lane.id}
      className="lane-title"
      style={{ top: top * scale, width: gutter * scale, height: height * scale }}
      aria-label={`${lane.title} lane`}
      aria-expanded={!collapsed}
      title={[lane.title, lane.subtitle].filter(Boolean).join(': ')}
      onClick={() => toggleLane(lane.id)}
    />
  ));
});
