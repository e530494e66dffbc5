// Draws a run without a browser, and keeps what was drawn.

import type { Subject } from '../../../trace/query/keys.ts';
import type { RunResult } from '../../../trace/result.ts';
import { drawTimeline } from '../draw/draw-timeline.ts';
import { readPalette } from '../draw/palette.ts';
import type { Box, Surface } from '../draw/surface.ts';
import { axisOf, type AxisKind } from '../model/axis.ts';
import { buildLanes } from '../model/lanes.ts';
import { Layout } from '../model/layout.ts';
import { metricsOf } from '../model/metrics.ts';
import { pick } from '../model/pick.ts';
import { shadingOf } from '../model/shading.ts';
import { Viewport, WHOLE_RUN, type Window } from '../model/viewport.ts';

interface Options {
  paneWidth?: number;
  axis?: AxisKind;
  window?: Window;
  collapsed?: string[];
  selected?: Subject;
}

export function picture({ trace, findings }: RunResult, options: Options = {}) {
  const { paneWidth = 730, axis = 'steps', window = WHOLE_RUN, collapsed = [], selected = null } = options;
  const { width, gutter, plotLeft, plotWidth } = metricsOf(paneWidth);
  const layout = new Layout(trace, buildLanes(trace), collapsed, selected);
  const viewport = new Viewport(axisOf(trace, axis), window, plotLeft, plotWidth);

  const texts: (Box & { text: string; clip: Box })[] = [];
  const shapes: string[] = [];
  let clip = { x: 0, y: 0, width, height: layout.height };
  const surface: Surface = {
    rect: (...parts) => void shapes.push(parts.join(' ')),
    path: (data, paint) => void shapes.push(`${data} ${JSON.stringify(paint)}`),
    // About what Inter takes.
    measure: (text, { size }) => text.length * size * 0.53,
    text(text, x, y, font) {
      texts.push({ text, x, y: y - font.size / 2, width: this.measure(text, font), height: font.size, clip });
    },
    clip(box, draw) {
      const outer = clip;
      clip = box;
      draw();
      clip = outer;
    },
    move: (_x, _y, draw) => draw(),
  };
  const shading = selected?.table === 'commands' ? shadingOf(trace, selected.row) : null;
  const geometry = { layout, viewport, gutter, width, height: layout.height, scrollTop: 0 };
  const targets = drawTimeline(
    { surface, palette: readPalette((name) => name) },
    {
      ...geometry,
      trace,
      findings,
      selected,
      shading,
      selectedFinding: null,
      hovered: null,
      tailLabel: 'never',
    },
  );

  return {
    texts,
    shapes,
    layout,
    viewport,
    /** The labels within one lane, without its title. */
    labelsIn(title: string) {
      const { top, height } = layout.lanes.find(({ lane }) => lane.title === title)!;
      return texts.filter(({ x, y }) => x >= gutter && y >= top && y < top + height).map(({ text }) => text);
    },
    /** What a click on the first label with this text hits. */
    hitOn(label: string) {
      const box = texts.find(({ text }) => text === label)!;
      return pick(trace, layout, viewport, targets, [box.x + box.width / 2, box.y + box.height / 2]);
    },
  };
}
