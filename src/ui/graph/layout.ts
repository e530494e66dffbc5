// Sizes the nodes and labels by their text, and has dagre place them.

import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from '@dagrejs/dagre';
import type { EventGraph, GraphEdge, GraphNode } from '../../trace/query/event-graph.ts';
import type { Trace } from '../../trace/trace.ts';
import { elide, type Measure } from '../timeline/draw/figure.ts';
import type { Point } from '../timeline/draw/marks.ts';
import { FONTS } from '../timeline/draw/palette.ts';
import type { Box } from '../timeline/draw/surface.ts';
import { edgeLines, loopLine, nodePlace, nodeTitle } from './wording.ts';

export interface PlacedNode extends Box {
  node: GraphNode;
  lines: string[];
  /** Its repeats race with each other. */
  races: boolean;
}

export interface PlacedEdge {
  edge: GraphEdge;
  points: Point[];
  lines: string[];
  label: Box;
}

export interface PlacedGraph {
  width: number;
  height: number;
  nodes: PlacedNode[];
  edges: PlacedEdge[];
}

export const LINE_HEIGHT = 14;
export const PADDING = { x: 11, y: 7 };
const WIDEST_TEXT = 230;
const NARROWEST_NODE = 104;

export function placeGraph(
  trace: Trace,
  { nodes, edges }: EventGraph,
  direction: 'TB' | 'LR',
  measure: Measure,
): PlacedGraph {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ rankdir: direction, ranksep: 28, nodesep: 22, edgesep: 14, marginx: 14, marginy: 16 });
  const sized = (texts: string[]): { lines: string[]; width: number; height: number } => {
    const fontOf = (index: number): (typeof FONTS)[keyof typeof FONTS] =>
      index === 0 ? FONTS.title : FONTS.small;
    const lines = texts.map((text, index) => elide(text, WIDEST_TEXT, fontOf(index), measure));
    const width = Math.max(...lines.map((line, index) => measure(line, fontOf(index))));
    return { lines, width, height: lines.length * LINE_HEIGHT };
  };

  const boxes = nodes.map((node, index) => {
    const loops = edges.filter(({ from, to }) => from === index && to === index);
    const { lines, width, height } = sized([
      nodeTitle(trace, node),
      nodePlace(trace, node),
      ...loops.map(loopLine),
    ]);
    const size = { width: Math.max(NARROWEST_NODE, width + 2 * PADDING.x), height: height + 2 * PADDING.y };
    graph.setNode(String(index), size);
    return { node, lines, races: loops.some(({ race }) => race) };
  });
  const links = edges
    .filter(({ from, to }) => from !== to)
    .map((edge, index) => {
      const { lines, width, height } = sized(edgeLines(edge));
      // A label is long across the edges, so that the ranks stay close.
      const oneLine = { width: measure(lines.join('  '), FONTS.title), height: LINE_HEIGHT };
      const name = { v: String(edge.from), w: String(edge.to), name: String(index) };
      graph.setEdge(name, {
        ...(direction === 'TB' ? oneLine : { width: width + 4, height }),
        labelpos: 'c',
      });
      return { edge, lines, name };
    });
  layout(graph);

  const boxOf = ({ x = 0, y = 0, width = 0, height = 0 }: Partial<Box>): Box => ({
    x: x - width / 2,
    y: y - height / 2,
    width,
    height,
  });
  return {
    width: graph.graph().width!,
    height: graph.graph().height!,
    nodes: boxes.map((box, index) => ({ ...box, ...boxOf(graph.node(String(index))) })),
    edges: links.map(({ name, ...link }) => {
      const placed = graph.edge(name);
      return { ...link, label: boxOf(placed), points: placed.points!.map(({ x, y }): Point => [x, y]) };
    }),
  };
}
