// Draws into an SVG element. All text goes in as text nodes, so nothing that a user wrote can become markup.

import type { Surface } from './surface.ts';
import { textWidth } from './text-width.ts';

type Attributes = Record<string, string | number | undefined>;

/** What XML cannot hold, even escaped. */
const NOT_XML = /[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu;

let clips = 0;

export function svgSurface(
  { width, height }: { width: number; height: number },
  fontFamily: string,
): { svg: SVGElement; surface: Surface } {
  const svg = element('svg', {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    'font-family': fontFamily,
    'stroke-linejoin': 'round',
  });
  let parent = svg;
  const add = (name: string, attributes: Attributes): SVGElement =>
    parent.appendChild(element(name, attributes));
  const within = (attributes: Attributes, draw: () => void): void => {
    const outer = parent;
    parent = add('g', attributes);
    draw();
    parent = outer;
  };
  const surface: Surface = {
    rect(x, y, across, down, fill, opacity) {
      add('rect', { x, y, width: Math.max(0.5, across), height: Math.max(0.5, down), fill, opacity });
    },
    path(d, { fill = 'none', stroke, thickness, dash, opacity }) {
      add('path', {
        d,
        fill,
        stroke,
        'stroke-width': thickness,
        'stroke-dasharray': dash?.join(' '),
        opacity,
      });
    },
    text(text, x, y, { size, weight }, fill) {
      const attributes = { x, y: y + size * 0.36, 'font-size': size, 'font-weight': weight, fill };
      add('text', attributes).textContent = text.replace(NOT_XML, '\uFFFD');
    },
    measure: (text, font) => textWidth(text, font, fontFamily),
    clip(box, draw) {
      const id = `clip${++clips}`;
      add('clipPath', { id }).append(element('rect', { ...box }));
      within({ 'clip-path': `url(#${id})` }, draw);
    },
    move: (x, y, draw) => within({ transform: `translate(${x} ${y})` }, draw),
  };
  return { svg, surface };
}

function element(name: string, attributes: Attributes): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined)
      made.setAttribute(key, String(typeof value === 'number' ? Number(value.toFixed(2)) : value));
  }
  return made;
}
