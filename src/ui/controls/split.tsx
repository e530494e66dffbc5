// Two panes with a movable line between them. CSS lays them out, so they are right in the first frame.

import { useMemo, useRef, useState, type ReactNode } from 'react';
import { useKeyboardResize, useResizer, type Direction } from 'react-split-pane';
import { withStorage } from '../storage.ts';
import { useSize } from './use-size.ts';

interface SplitProps {
  /** Of the first pane, as is `percent`. */
  name: string;
  percent: number;
  direction: Direction;
  /** In pixels, where the second pane needs more than any pane does. */
  secondNeeds?: number;
  children: [ReactNode, ReactNode];
}

const DIRECTIONS = {
  horizontal: { side: 'width', line: 'vertical', minimum: 'minWidth', least: 160 },
  vertical: { side: 'height', line: 'horizontal', minimum: 'minHeight', least: 72 },
} as const;

export function Split({
  name,
  percent: usual,
  direction,
  secondNeeds,
  children: [first, second],
}: SplitProps): ReactNode {
  // A size is remembered for each content of the panes, which the usual size tells apart.
  const key = `syncpoint-split ${name} ${usual}`;
  const stored = useMemo(() => Number(withStorage((storage) => storage.getItem(key))), [key]);
  const [moved, setMoved] = useState<Record<string, number>>({});
  const percent = moved[key] ?? (stored || usual);

  const { side, line, minimum, least } = DIRECTIONS[direction];
  const box = useRef<HTMLDivElement>(null);
  const length = useSize(box)[side];
  const minSizes = [least, secondNeeds ?? least];
  const percentOf = ([size]: number[]): number => (100 * size) / length;
  const resizing = {
    direction,
    sizes: [percent, 100 - percent].map((share) => (share * length) / 100),
    minSizes,
    maxSizes: [Infinity, Infinity],
    onResize: (sizes: number[]) => setMoved({ ...moved, [key]: percentOf(sizes) }),
    onResizeEnd: (sizes: number[]) =>
      withStorage((storage) => storage.setItem(key, String(percentOf(sizes)))),
  };
  const { handlePointerDown } = useResizer(resizing);
  const { handleKeyDown } = useKeyboardResize({ ...resizing, step: 40, largeStep: 160 });

  return (
    <div ref={box} className={`split ${direction}`}>
      <div className="split-part" style={{ flex: `${percent} 1 0`, [minimum]: minSizes[0] }}>
        {first}
      </div>
      <div
        className="splitter"
        role="separator"
        aria-label={`Resize the ${name}`}
        aria-orientation={line}
        aria-valuenow={Math.round(percent)}
        tabIndex={0}
        onPointerDown={handlePointerDown(0)}
        onKeyDown={handleKeyDown(0)}
      />
      <div className="split-part" style={{ flex: `${100 - percent} 1 0`, [minimum]: minSizes[1] }}>
        {second}
      </div>
    </div>
  );
}
