// The two sides of each race in a launch, marked among the work-items of one group.

import type { ItemAccess, ItemRace } from '../../trace/arrivals.ts';
import { reveal } from '../store.ts';
import { zigzag, type Pen, type Point } from '../timeline/draw/marks.ts';
import { FONTS } from '../timeline/draw/palette.ts';
import { CAPTION, COLUMNS, ItemColumns, PITCH } from './item-columns.ts';
import { drawTitle, MARGIN, RULER, type Drawing } from './rows.ts';

function describeAccess({ kind, location, by }: ItemAccess, open: number): string {
  const who = by ? `item ${by.item}${by.group === open ? '' : ` of group ${by.group}`}` : 'another';
  return `${who} ${kind.replace('atomic-', 'atomically ')}s on line ${location.line}`;
}

/** `races` each have a side in the group. */
export function drawRaces(races: ItemRace[], group: number, size: number, width: number): Drawing {
  const columns = new ItemColumns(size, width);
  const rows = races.map(({ name, sides }, index) => ({
    top: RULER + index * PITCH,
    title: `Race on ${name}`,
    caption: sides.map((side) => describeAccess(side, group)).join(', and '),
    location: sides[0].location,
    items: sides.flatMap(({ by }) => (by?.group === group ? by.item : [])),
  }));
  const draw = (pen: Pen): void => {
    const { surface, palette } = pen;
    columns.drawRuler(pen);
    for (const { top, title, caption, items } of rows) {
      const y = top + CAPTION;
      drawTitle(pen, title, [MARGIN, width], top + CAPTION / 2, FONTS.title, palette.text);
      const left = MARGIN + surface.measure(title, FONTS.title) + 8;
      drawTitle(pen, caption, [left, width], top + CAPTION / 2, FONTS.label, palette.error);
      surface.path(columns.path([...Array(size).keys()], y), { fill: palette.kernel, opacity: 0.25 });
      surface.path(columns.path(items, y), { fill: palette.fault, opacity: 0.45 });
      const [from, to = from] = items.map((item): Point => [columns.middleOf(item), y + COLUMNS / 2]);
      zigzag(pen, from, to);
    }
  };
  const hotspots = rows.map(({ top, title, caption, location }) => ({
    ...columns.boxAt(top),
    label: `${title}: ${caption}`,
    location,
    choose: () => reveal(location),
  }));
  return { figure: { width, height: RULER + rows.length * PITCH, draw }, hotspots };
}
