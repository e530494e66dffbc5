// The event graph: what OpenCL promises, whatever this driver did.

import { Maximize, Workflow } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { isRace, type Finding } from '../../trace/finding.ts';
import { eventGraph, type EventGraph, type GraphNode } from '../../trace/query/event-graph.ts';
import type { Trace } from '../../trace/trace.ts';
import { IconButton } from '../controls/icon-button.tsx';
import { useSize } from '../controls/use-size.ts';
import { useStep } from '../playback/playhead.ts';
import { reveal, useStore } from '../store.ts';
import type { Pen } from '../timeline/draw/marks.ts';
import type { Shading } from '../timeline/model/shading.ts';
import { pickSubject, useSelected, useShading } from '../timeline/selection.ts';
import { Shortcuts } from '../timeline/shortcuts.tsx';
import { useScale } from '../timeline/use-canvas.ts';
import { FigureView, measure, type Hotspot } from '../views/figure-view.tsx';
import { ViewTools } from '../views/view-tools.tsx';
import { drawGraph, type NodeState } from './draw-graph.ts';
import { GraphLegend } from './graph-legend.tsx';
import { placeGraph, type PlacedGraph } from './layout.ts';
import { edgeLines, nodeLocation, progressOf } from './wording.ts';

/** A graph is shrunk or enlarged to fit only this far, and then scrolls. */
const FIT = { least: 0.85, most: 1.25 };
/** A larger graph scrolls either way, so it is laid out only downwards. */
const TURNED_UP_TO = 24;
const SCROLL_MARGIN = 48;

export default function GraphView({ trace }: { trace: Trace }): ReactNode {
  const findings = useStore((state) => state.findings);
  const graph = useMemo(() => eventGraph(trace, findings), [trace, findings]);
  const faults = useMemo(() => graph.nodes.map((node) => faultOf(node, findings)), [graph, findings]);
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
      <Drawing trace={trace} graph={graph} faults={faults} />
      <GraphLegend graph={graph} hasFaults={faults.some(Boolean)} />
      <Shortcuts trace={trace} />
    </>
  );
}

/** The kind of an error that the node's commands have. A race is an edge instead. */
function faultOf(node: GraphNode, findings: readonly Finding[]): string | undefined {
  if (node.kind !== 'subjects' || node.table !== 'commands') return undefined;
  const errors = findings.filter((finding) => finding.severity === 'error' && !isRace(finding));
  return errors.find(({ commands }) => node.rows.includes(commands[0]))?.kind;
}

interface DrawingProps {
  trace: Trace;
  graph: EventGraph;
  faults: (string | undefined)[];
}

function Drawing({ trace, graph, faults }: DrawingProps): ReactNode {
  const body = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(body, 'offset');
  // The graph is fitted to its pane, so only a presentation enlarges it.
  const unit = useScale(0);
  const selected = useSelected(trace);
  const shading = useShading(trace, selected);
  const step = useStep(trace);
  const [isFitted, setFitted] = useState(false);

  const layouts = useMemo(
    () =>
      (graph.nodes.length > TURNED_UP_TO ? (['TB'] as const) : (['TB', 'LR'] as const)).map((direction) =>
        placeGraph(trace, graph, direction, measure),
      ),
    [trace, graph],
  );
  const fitOf = (layout: PlacedGraph): number =>
    Math.min(width / layout.width, height / layout.height) / unit - 0.01;
  const placed =
    layouts.findLast((layout) => fitOf(layout) >= Math.max(FIT.least, fitOf(layouts[0]))) ?? layouts[0];
  const scale = unit * Math.max(isFitted ? 0 : FIT.least, Math.min(FIT.most, fitOf(placed)));

  const states = placed.nodes.map(({ node }, index): NodeState => {
    const isSelected =
      node.kind !== 'access' && node.table === selected?.table && node.rows.includes(selected.row);
    return {
      ...progressOf(trace, node, step),
      isSelected,
      hasFault: faults[index] !== undefined,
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
      label: [lines.join(', '), text, shade, faults[index], ...edges].filter(Boolean).join('; '),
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
    const node = body.current!.querySelector<HTMLElement>(
      selected ? '[aria-current=true]' : '.figure button',
    );
    if (!node) return;
    // scrollIntoView would move the page too, on a phone.
    const [inner, outer] = [node, body.current!].map((element) => element.getBoundingClientRect());
    const beyond = (before: number, after: number): number =>
      before < 0 ? before - SCROLL_MARGIN : after > 0 ? after + SCROLL_MARGIN : 0;
    const down = selected ? beyond(inner.top - outer.top, inner.bottom - outer.bottom) : 0;
    body.current!.scrollBy(beyond(inner.left - outer.left, inner.right - outer.right), down);
  }, [selected, placed, scale, width]);

  return (
    <div ref={body} className="view-body graph">
      <ViewTools>
        <IconButton label="Fit the whole graph" aria-pressed={isFitted} onClick={() => setFitted(!isFitted)}>
          <Maximize />
        </IconButton>
      </ViewTools>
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
