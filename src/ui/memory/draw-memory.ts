// Elements as coloured cells. Each mark is a pattern laid over them, so none depends on colour.

import { interpolateViridis } from 'd3-scale-chromatic';
import { MARKS, tally } from '../../trace/playback/marks.ts';
import { SCALAR_BYTES, type Format } from '../../trace/playback/memory-log.ts';
import type { Palette } from '../timeline/draw/palette.ts';
import type { Grid } from './grid.ts';
import { SHOWN_MARKS, type ShownMark, type Side } from './sides.ts';

export type ValueRange = [least: number, most: number];

export interface Drawing {
  side: Side;
  grid: Grid;
  format: Format;
  asPicture: boolean;
  range: ValueRange;
  /** CSS pixels to a cell. */
  cell: number;
  palette: Palette;
}

const TILE = 8;
const NOTHING = MARKS.absent | MARKS.undefined;
/** So few marked cells could go unseen where cells are small, so each is ringed. */
const RINGED = 32;
const RING = 9;
const OPAQUE = 0xff00_0000;

export const HEAT_COLOURS = Array.from({ length: 256 }, (_, level) => interpolateViridis(level / 255));
const HEAT = Uint32Array.from(HEAT_COLOURS, (hex) => {
  const rgb = parseInt(hex.slice(1), 16);
  return pixel(rgb >> 16, (rgb >> 8) & 255, rgb & 255);
});

/** Each line has a pale edge, so that it shows on any cell. */
const PATTERNS: Record<ShownMark, { path: string; colour: keyof Palette; width: number }> = {
  stale: { path: 'M-2 2L2-2M0 8L8 0M6 10L10 6', colour: 'fault', width: 1.75 },
  undefined: { path: 'M2.5 2.5l3 3m0-3l-3 3', colour: 'muted', width: 1 },
  racing: { path: 'M-4 5.5L0 2.5L4 5.5L8 2.5L12 5.5', colour: 'text', width: 0.75 },
  unwritten: { path: 'M4 4h.01', colour: 'text', width: 1.5 },
};

function pixel(red: number, green: number, blue: number): number {
  return OPAQUE | (blue << 16) | (green << 8) | red;
}

/** Of the defined, finite values on all sides, so that equal values look the same. */
export function rangeOf(sides: readonly Side[], lanes: number): ValueRange {
  let [least, most] = [Infinity, -Infinity];
  for (const { scalars, marks } of sides) {
    for (let element = 0; element < marks.length; element++) {
      if (marks[element] & NOTHING) continue;
      for (let at = element * lanes, end = at + lanes; at < end; at++) {
        const value = Number(scalars[at]);
        if (value < least && value > -Infinity) least = value;
        if (value > most && value < Infinity) most = value;
      }
    }
  }
  return least > most ? [0, 0] : [least, most];
}

export function patternOf(
  context: CanvasRenderingContext2D,
  mark: ShownMark,
  palette: Palette,
): CanvasPattern {
  const size = Math.round(TILE * devicePixelRatio);
  const tile = new OffscreenCanvas(size, size).getContext('2d')!;
  const { path, colour, width } = PATTERNS[mark];
  tile.scale(size / TILE, size / TILE);
  tile.lineCap = 'round';
  for (const [style, lineWidth] of [
    [palette.surface, width + 1.25],
    [palette[colour], width],
  ] as const) {
    Object.assign(tile, { strokeStyle: style, lineWidth });
    tile.stroke(new Path2D(path));
  }
  return context.createPattern(tile.canvas, 'repeat')!;
}

export function drawMemory(canvas: HTMLCanvasElement, drawing: Drawing): void {
  const { side, grid, cell, palette } = drawing;
  const scale = cell * devicePixelRatio;
  const width = (canvas.width = Math.ceil(grid.columns * scale));
  const height = (canvas.height = Math.ceil(grid.rows * scale));
  const context = canvas.getContext('2d')!;
  const image = new ImageData(grid.columns, grid.rows);
  const pixels = new Uint32Array(image.data.buffer);
  const cells = new OffscreenCanvas(grid.columns, grid.rows).getContext('2d', { willReadFrequently: true })!;
  const paint = (
    target: CanvasDrawImage & CanvasImageSmoothing,
    colourOf: (element: number) => number,
  ): void => {
    for (let first = 0; first < grid.count; first += grid.width) {
      const shift = grid.cellOf(first) - first;
      for (let element = first, end = Math.min(first + grid.width, grid.count); element < end; element++)
        pixels[element + shift] = colourOf(element);
    }
    cells.putImageData(image, 0, 0);
    target.imageSmoothingEnabled = scale < 1;
    target.drawImage(cells.canvas, 0, 0, width, height);
  };

  const colourOf = drawing.asPicture ? pictureColours(drawing) : heatColours(drawing);
  paint(context, (element) => (side.marks[element] & NOTHING ? 0 : colourOf(element)));
  for (const mark of SHOWN_MARKS.toReversed()) {
    const { count } = tally(side.marks, mark);
    if (count === 0) continue;
    // One pattern to a cell: the first of its marks.
    const bit = MARKS[mark];
    const mask = SHOWN_MARKS.slice(0, SHOWN_MARKS.indexOf(mark)).reduce(
      (bits, each) => bits | MARKS[each],
      bit | MARKS.absent,
    );
    const layer = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
    paint(layer, (element) => ((side.marks[element] & mask) === bit ? OPAQUE : 0));
    layer.globalCompositeOperation = 'source-in';
    layer.fillStyle = patternOf(context, mark, palette);
    layer.fillRect(0, 0, width, height);
    context.drawImage(layer.canvas, 0, 0);
    if (count <= RINGED && cell < RING && mark !== 'unwritten') ring(context, drawing, bit, scale);
  }
}

function ring(
  context: CanvasRenderingContext2D,
  { side, grid, palette }: Drawing,
  bit: number,
  scale: number,
): void {
  const size = RING * devicePixelRatio;
  Object.assign(context, { strokeStyle: palette.fault, lineWidth: 2 * devicePixelRatio });
  side.marks.forEach((marks, element) => {
    if ((marks & (bit | MARKS.absent)) !== bit) return;
    const at = grid.cellOf(element);
    const [x, y] = [(at % grid.columns) + 0.5, Math.floor(at / grid.columns) + 0.5];
    context.strokeRect(x * scale - size / 2, y * scale - size / 2, size, size);
  });
}

function heatColours({
  side: { scalars },
  format: { lanes },
  range: [least, most],
}: Drawing): (element: number) => number {
  const levels = most > least ? 255 / (most - least) : 0;
  return (element) => {
    let sum = 0;
    for (let lane = 0; lane < lanes; lane++) sum += Number(scalars[element * lanes + lane]);
    return HEAT[Math.round((sum / lanes - least) * levels)] ?? pixel(128, 128, 128);
  };
}

/** Bytes and fractions keep their usual meaning. Other values are stretched from black to white. */
function pictureColours({
  side: { scalars },
  format,
  range: [least, most],
}: Drawing): (element: number) => number {
  const { lanes, scalar, channels = 'rgb' } = format;
  const black = Math.min(0, least);
  const levels = 255 / ((SCALAR_BYTES[scalar] === 1 && least >= 0 ? 255 : Math.max(1, most)) - black);
  const [red, green, blue] = [...'rgb'].map((channel) =>
    lanes === 1 ? 0 : channels.slice(0, lanes).indexOf(channel),
  );
  const level = (element: number, lane: number): number =>
    lane < 0 ? 0 : Math.max(0, Math.min(255, (Number(scalars[element * lanes + lane]) - black) * levels)) | 0;
  return (element) => pixel(level(element, red), level(element, green), level(element, blue));
}
