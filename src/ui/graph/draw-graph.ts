import { curveBasis, line } from 'd3-shape';
import { kindOf } from '../../trace/query/names.ts';
import type { Trace } from '../../trace/trace.ts';
import { badge, type Pen, type Point } from '../timeline/draw/marks.ts';
import { FONTS, KIND_COLOURS } from '../timeline/draw/palette.ts';
import type { Box, Font } from '../timeline/draw/surface.ts';
import { LINE_HEIGHT, PADDING, type PlacedEdge, type PlacedGraph, type PlacedNode } from './layout.ts';
import type { Progress } from './wording.ts';

export interface NodeState extends Progress {
  isSelected: boolean;
  hasFault: boolean;
  /** How it stands to the selection. */
  shade: string | undefined;
}

const LABEL_GAP = 5;
const curve = line().curve(curveBasis).digits(1);

export function drawGraph(pen: Pen, trace: Trace, { nodes, edges }: PlacedGraph, states: NodeState[]): void {
  const isOwn = ({ edge }: PlacedEdge): boolean => states[edge.from].isSelected || states[edge.to].isSelected;
  const colourOf = (placed: PlacedEdge): string =>
    placed.edge.race ? pen.palette.fault : isOwn(placed) ? pen.palette.accent : pen.palette.host;
  for (const placed of edges) drawEdge(pen, placed.points, placed.edge, colourOf(placed));
  for (const placed of edges) drawEdgeLabel(pen, placed);
  nodes.forEach((node, index) => drawNode(pen, trace, node, states[index]));
}

export function drawEdge(
  { surface }: Pen,
  points: Point[],
  { race, partial }: { race?: unknown; partial?: boolean },
  colour: string,
): void {
  const dash = race ? [6, 4] : partial ? [2, 3] : undefined;
  surface.path(curve(points)!, { stroke: colour, thickness: race ? 2.25 : 1.5, dash });
  // A missing edge has no head: the run could go either way.
  if (race) return;
  const [[x0, y0], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - y0, x - x0);
  const barb = (turn: number): string =>
    `${x - 8 * Math.cos(angle + turn)} ${y - 8 * Math.sin(angle + turn)}`;
  surface.path(`M${x} ${y}L${barb(0.45)}L${barb(-0.45)}Z`, { fill: colour });
}

function drawEdgeLabel({ surface, palette }: Pen, { edge, label, lines }: PlacedEdge): void {
  const fonts = [edge.race ? FONTS.title : FONTS.label, FONTS.small];
  const inks = edge.race ? [palette.error, palette.error] : [palette.text, palette.muted];
  const widths = lines.map((text, index) => surface.measure(text, fonts[index]));
  const isStacked = label.height > LINE_HEIGHT;
  const left = label.x + (label.width - widths[0] - LABEL_GAP - widths[1]) / 2;
  surface.rect(label.x, label.y, label.width, label.height, palette.surface);
  lines.forEach((text, index) => {
    const x = isStacked
      ? label.x + (label.width - widths[index]) / 2
      : left + index * (widths[0] + LABEL_GAP);
    surface.text(text, x, label.y + (isStacked ? index + 0.5 : 0.5) * LINE_HEIGHT, fonts[index], inks[index]);
  });
}

function drawNode(pen: Pen, trace: Trace, placed: PlacedNode, state: NodeState): void {
  const { surface, palette } = pen;
  const { node, lines, x, y, width, height } = placed;
  const isCommand = node.kind !== 'access' && node.table === 'commands';
  const kindColour = isCommand ? palette[KIND_COLOURS[kindOf(trace, node.rows[0])]] : palette.host;
  const colour = placed.races ? palette.fault : kindColour;
  const radius = isCommand ? 4 : 16;
  const border = { stroke: colour, thickness: 1.5, dash: state.hasBegun ? undefined : [3, 3] };
  if (node.kind !== 'access' && node.rows.length > 1)
    surface.path(rounded({ ...placed, x: x + 4, y: y + 4 }, radius), { ...border, fill: palette.surface });
  surface.path(rounded(placed, radius), { fill: palette.surface });
  if (state.hasBegun) surface.path(rounded(placed, radius), { fill: colour, opacity: 0.12 });
  surface.path(rounded(placed, radius), state.isSelected ? { stroke: palette.text, thickness: 3 } : border);
  lines.forEach((text, index) => {
    const font: Font = index === 0 ? FONTS.title : FONTS.small;
    const ink =
      index === 0 && state.hasBegun
        ? palette.text
        : index > 1 && placed.races
          ? palette.error
          : palette.muted;
    const left = x + (width - surface.measure(text, font)) / 2;
    surface.text(text, left, y + PADDING.y + (index + 0.5) * LINE_HEIGHT, font, ink);
  });
  if (state.hasFault) badge(pen, x + width - 1, y + 1, true);
  if (state.shade) {
    const isUnordered = state.shade === 'unordered';
    drawTag(pen, state.shade, () => x - 4, y - 1, isUnordered ? palette.note : palette.muted);
  }
  if (state.text) drawTag(pen, state.text, (tag) => x + width + 4 - tag, y + height + 2, palette.text);
}

function drawTag(
  { surface, palette }: Pen,
  text: string,
  leftOf: (width: number) => number,
  y: number,
  fill: string,
): void {
  const width = surface.measure(text, FONTS.small) + 10;
  surface.path(rounded({ x: leftOf(width), y: y - 7, width, height: 14 }, 7), { fill });
  surface.text(text, leftOf(width) + 5, y - 0.5, FONTS.small, palette.surface);
}

export function rounded({ x, y, width, height }: Box, radius: number): string {
  const corner = (dx: number, dy: number): string =>
    `a${radius} ${radius} 0 0 1 ${dx * radius} ${dy * radius}`;
  const [across, down] = [width - 2 * radius, height - 2 * radius];
  return `M${x + radius} ${y}h${across}${corner(1, 1)}v${down}${corner(-1, 1)}h${-across}${corner(-1, -1)}v${-down}${corner(1, -1)}Z`;
}
