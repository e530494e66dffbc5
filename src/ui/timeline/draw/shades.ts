// The tint that says how a command or call stands to the selection.

import type { Shade } from '../model/shading.ts';
import { solid, type Bar, type Pen } from './marks.ts';
import type { Palette } from './palette.ts';

const SHADES: Record<Shade, { colour: keyof Palette; opacity: number }> = {
  before: { colour: 'host', opacity: 0.2 },
  after: { colour: 'mapping', opacity: 0.22 },
  unordered: { colour: 'fault', opacity: 0.22 },
};

export function shadeBehind(pen: Pen, shade: Shade | undefined, bar: Bar): void {
  if (shade) solid(pen, bar, pen.palette[SHADES[shade].colour], SHADES[shade].opacity);
}
