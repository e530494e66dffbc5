// Names each mark that the graph shows, and the rules behind its edges.

import type { ReactNode } from 'react';
import type { EventGraph } from '../../trace/query/event-graph.ts';
import { counted } from '../../trace/query/units.ts';
import { RuleBadge } from '../guide/rule-badge.tsx';
import { badge, type Pen, type Point } from '../timeline/draw/marks.ts';
import { Swatch } from '../timeline/legend.tsx';
import { drawEdge, rounded } from './draw-graph.ts';

interface GraphLegendProps {
  graph: EventGraph;
  hasFaults: boolean;
}

const ACROSS: Point[] = [
  [0, 7],
  [18, 7],
];

const SWATCHES = {
  promise: (pen: Pen) => drawEdge(pen, ACROSS, {}, pen.palette.host),
  race: (pen: Pen) => drawEdge(pen, ACROSS, { race: true }, pen.palette.fault),
  fault: (pen: Pen) => badge(pen, 9, 7, true),
  repeats({ surface, palette }: Pen): void {
    for (const at of [4, 1])
      surface.path(rounded({ x: at, y: at, width: 13, height: 9 }, 2), {
        fill: palette.surface,
        stroke: palette.host,
      });
  },
};

export function GraphLegend({ graph: { nodes, edges, omitted }, hasFaults }: GraphLegendProps): ReactNode {
  const rules = [...new Set(edges.map(({ rule }) => rule).filter(Boolean))];
  return (
    <ul className="legend" aria-label="Legend">
      <li>
        <Swatch draw={SWATCHES.promise} /> before, on every driver
      </li>
      {edges.some(({ race }) => race) && (
        <li>
          <Swatch draw={SWATCHES.race} /> needed, but not promised
        </li>
      )}
      {nodes.some((node) => node.kind !== 'access' && node.rows.length > 1) && (
        <li>
          <Swatch draw={SWATCHES.repeats} /> repeats of one line; an edge joins some of them
        </li>
      )}
      {hasFaults && (
        <li>
          <Swatch draw={SWATCHES.fault} /> error
        </li>
      )}
      {omitted > 0 && <li className="badge note">{counted(omitted, 'later node')} left out</li>}
      <li className="legend-end">
        {rules.map((rule) => (
          <RuleBadge key={rule} id={rule} />
        ))}
      </li>
    </ul>
  );
}
