// The files that the Export menu makes.

import { traceEventJson } from '../../trace/export/trace-event.ts';
import { useStore } from '../store.ts';
import { canvasSurface } from '../timeline/draw/canvas-surface.ts';
import { stack, type Figure } from '../timeline/draw/figure.ts';
import { SWATCH, type LegendEntry } from '../timeline/draw/legend-entries.ts';
import { FONTS } from '../timeline/draw/palette.ts';
import { svgSurface } from '../timeline/draw/svg-surface.ts';
import { textWidth } from '../timeline/draw/text-width.ts';
import { usePalette } from '../timeline/use-canvas.ts';
import { currentOffers } from './exportable.ts';

/** A PNG is wide enough for a slide on a 4K screen, within what a canvas can hold. */
const PNG = { width: 3840, mostScale: 4, mostSide: 16_000, mostPixels: 16e6 };

const INSET = 12;
const LEGEND = { pitch: 18, gap: 4 };

export const EXPORTERS = { svg: exportSvg, png: exportPng, json: exportTrace };

function exportSvg(): Blob {
  const [figure, palette] = [openView(), usePalette.getState()];
  const { svg, surface } = svgSurface(figure, palette.fontFamily);
  figure.draw({ surface, palette });
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: 'image/svg+xml' });
}

function exportPng(): Promise<Blob> {
  const [figure, palette] = [openView(), usePalette.getState()];
  const { width, height } = figure;
  const limits = [PNG.width / width, PNG.mostSide / height, Math.sqrt(PNG.mostPixels / (width * height))];
  const scale = Math.min(PNG.mostScale, ...limits) / devicePixelRatio;
  const canvas = document.createElement('canvas');
  const size = { width: width * scale, height: height * scale };
  figure.draw({ surface: canvasSurface(canvas, size, palette.fontFamily, scale), palette });
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) =>
      blob ? resolve(blob) : reject(new Error('The browser could not make the PNG.')),
    ),
  );
}

function exportTrace(): Blob {
  return new Blob([...traceEventJson(useStore.getState().trace!)], { type: 'application/json' });
}

function openView(): Figure {
  const offers = currentOffers();
  if (offers.length === 0) throw new Error('This view has no picture to export.');
  const figures = offers.flatMap(({ title, figure }) => (title ? [heading(title), figure] : [figure]));
  const entries = new Set(offers.flatMap(({ legend }) => legend ?? []));
  return stack([...figures, legendOf([...entries], offers[0].figure.width)]);
}

function legendOf(entries: LegendEntry[], width: number): Figure {
  const { fontFamily } = usePalette.getState();
  let [x, y] = [width, -LEGEND.pitch / 2];
  const placed = entries.map((entry) => {
    const across =
      SWATCH.width + LEGEND.gap + textWidth(entry.name, FONTS.small, fontFamily) + 3 * LEGEND.gap;
    if (x + across > width) [x, y] = [INSET, y + LEGEND.pitch];
    return { entry, x: (x += across) - across, y };
  });
  return {
    width,
    height: entries.length > 0 ? y + LEGEND.pitch + LEGEND.gap : 0,
    draw(pen) {
      for (const { entry, ...at } of placed) {
        pen.surface.move(at.x, at.y, () => {
          pen.surface.clip({ x: 0, y: 0, ...SWATCH }, () => entry.draw(pen));
          pen.surface.text(
            entry.name,
            SWATCH.width + LEGEND.gap,
            SWATCH.height / 2,
            FONTS.small,
            pen.palette.muted,
          );
        });
      }
    },
  };
}

function heading(title: string): Figure {
  return {
    width: textWidth(title, FONTS.title, usePalette.getState().fontFamily) + 2 * INSET,
    height: 30,
    draw: ({ surface, palette }) => surface.text(title, INSET, 17, FONTS.title, palette.text),
  };
}
