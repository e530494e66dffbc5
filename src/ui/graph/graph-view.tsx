// The event graph: what OpenCL promises, whatever this driver did.

import { Workflow } from 'lucide-react';
import { useEffect, useMemo, useRef, type ReactNode } from 'react';
import { eventGraph, type EventGraph, type GraphNode } from '../../trace/query/event-graph.ts';
import { counted } from '../../trace/query/units.ts';
import type { Trace } from '../../trace/trace.ts';
import { RuleBadge } from '../guide/rule-badge.tsx';
import { useStep } from '../playback/playhead.ts';
import { reveal, useStore } from '../store.ts';
import type { Pen } from '../timeline/draw/marks.ts';
import { Swatch } from '../timeline/legend.tsx';
import type { Shading } from '../timeline/model/shading.ts';
import { pickSubject, useSelected, useShading } from '../timeline/selection.ts';
import { Shortcuts } from '../timeline/shortcuts.tsx';
import { usePalette, useScale, useSize } from '../timeline/use-canvas.ts';
import { FigureView, measure, type Hotspot } from '../views/figure-view.tsx';
import { drawEdge, drawGraph, rounded, type NodeState } from './draw-graph.ts';
import { MOST_EDGES, placeGraph, type PlacedGraph } from './layout.ts';
import { edgeLines, nodeLocation, progressOf } from './wording.ts';

/** A graph is shrunk or enlarged to fit only this far, and then scrolls. */
const FIT = { least: 0.85, most: 1.25 };
/** A larger graph scrolls either way, so it is laid out only downwards. */
const TURNED_UP_TO = 24;

export default function GraphView({ trace }: { trace: Trace }): ReactNode {
  const findings = useStore((state) => state.findings);
  const graph = useMemo(() => eventGraph(trace, findings), [trace, findings]);
  if (graph.nodes.length === 0) {
    return (
      <div className="empty">
        <Workflow />
        <h2>No commands yet</h2>
        <p>The graph shows what OpenCL promises about the order of commands.</p>
      </div>
    );
  }
  return (
    <>
      <Drawing trace={trace} graph={graph} />
      <Key graph={graph} />
      <Shortcuts trace={trace} />
    </>
  );
}

function Drawing({ trace, graph }: { trace: Trace; graph: EventGraph }): ReactNode {
  const body = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(body, 'offset');
  const unit = useScale(0);
  const palette = usePalette();
  const selected = useSelected(trace);
  const shading = useShading(trace, selected);
  const step = useStep(trace);

  const layouts = useMemo(
    () =>
      (graph.nodes.length > TURNED_UP_TO ? (['TB'] as const) : (['TB', 'LR'] as const)).map((direction) =>
        placeGraph(trace, graph, direction, measure),
      ),
    // oxlint-disable-next-line react/exhaustive-deps -- A new palette may bring the font that the text is measured in.
    [trace, graph, palette],
  );
  const fitOf = (layout: PlacedGraph): number =>
    Math.min(width / layout.width, height / layout.height) / unit - 0.01;
  const placed =
    layouts.findLast((layout) => fitOf(layout) >= Math.max(FIT.least, fitOf(layouts[0]))) ?? layouts[0];
  const scale = unit * Math.max(FIT.least, Math.min(FIT.most, fitOf(placed)));

  const states = placed.nodes.map(({ node }): NodeState => {
    const isSelected =
      node.kind !== 'access' && node.table === selected?.table && node.rows.includes(selected.row);
    return {
      ...progressOf(trace, node, step),
      isSelected,
      shade: isSelected ? undefined : shadeOf(node, shading),
    };
  });
  const hotspots = placed.nodes.map(({ node, lines, ...box }, index): Hotspot => {
    const { isSelected, shade, text } = states[index];
    const location = nodeLocation(trace, node);
    const edges = graph.edges
      .filter(({ from, to }) => to === index && from !== index)
      .map(
        (edge) =>
          `${edge.race ? 'unordered with' : 'after'} ${placed.nodes[edge.from].lines[0]}: ${edgeLines(edge).join(', ')}`,
      );
    return {
      ...box,
      label: [lines.join(', '), text, shade, ...edges].filter(Boolean).join('; '),
      location,
      isCurrent: isSelected,
      choose(event) {
        if (node.kind !== 'access') pickSubject(trace, { table: node.table, row: node.rows[0] }, event);
        else if (location) reveal(location);
      },
    };
  });
  const figure = {
    width: placed.width,
    height: placed.height,
    draw: (pen: Pen) => drawGraph(pen, trace, placed, states),
  };

  useEffect(() => {
    const scroller = body.current!;
    const { x = placed.nodes[0].x, y = 0 } =
      placed.nodes.find(
        ({ node }) =>
          node.kind !== 'access' && node.table === selected?.table && node.rows.includes(selected.row),
      ) ?? {};
    const [left, top] = [x * scale - scroller.scrollLeft, y * scale - scroller.scrollTop];
    if (left < 0 || left > width - 100) scroller.scrollLeft += left - width / 3;
    if (selected && (top < 0 || top > height - 40)) scroller.scrollTop += top - height / 2;
  }, [selected, placed, scale, width, height]);

  return (
    <div ref={body} className="view-body graph">
      {width > 0 && (
        <FigureView
          title="What OpenCL promises on every driver"
          figure={figure}
          scale={scale}
          hotspots={hotspots}
        />
      )}
    </div>
  );
}

function shadeOf(node: GraphNode, shading: Shading | null): string | undefined {
  if (!shading || node.kind !== 'subjects' || node.table === 'callbacks') return undefined;
  const { table, rows } = node;
  const shade = shading(rows[0], table);
  return rows.every((row) => shading(row, table) === shade) ? shade : 'mixed';
}

const SWATCHES = {
  promise: (pen: Pen) =>
    drawEdge(
      pen,
      [
        [0, 7],
        [18, 7],
      ],
      {},
      pen.palette.host,
    ),
  race: (pen: Pen) =>
    drawEdge(
      pen,
      [
        [0, 7],
        [18, 7],
      ],
      { race: true },
      pen.palette.fault,
    ),
  repeats({ surface, palette }: Pen): void {
    for (const at of [4, 1])
      surface.path(rounded({ x: at, y: at, width: 13, height: 9 }, 2), {
        fill: palette.surface,
        stroke: palette.host,
      });
  },
};

function Key({ graph: { nodes, edges, omitted } }: { graph: EventGraph }): ReactNode {
  const rules = [...new Set(edges.map(({ rule }) => rule).filter(Boolean))];
  const undrawn = edges.filter(({ from, to }) => from !== to).length - MOST_EDGES;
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
      {omitted > 0 && <li className="badge note">{counted(omitted, 'later node')} left out</li>}
      {undrawn > 0 && <li className="badge note">{counted(undrawn, 'edge')} left out</li>}
      <li className="legend-end">
        {rules.map((rule) => (
          <RuleBadge key={rule} id={rule} />
        ))}
      </li>
    </ul>
  );
}
