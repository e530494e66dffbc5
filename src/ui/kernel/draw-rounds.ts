// A group's work-items side by side, each a column that runs down to the barrier and waits there for the others.

import type { Absence, Arrivals, Round } from '../../trace/arrivals.ts';
import { counted, formatCount } from '../../trace/query/units.ts';
import { reveal } from '../store.ts';
import { cross, type Pen } from '../timeline/draw/marks.ts';
import { FONTS } from '../timeline/draw/palette.ts';
import { CAPTION, COLUMNS, ItemColumns, PITCH } from './item-columns.ts';
import { drawTitle, MARGIN, RULER, type Drawing } from './rows.ts';

const RANGES_NAMED = 3;

function describeRound({ arrived, absent }: Round): string {
  const expected = absent.reduce((total, { items }) => total + items.length, arrived.length);
  if (absent.length === 0) return `all ${formatCount(expected)} arrived`;
  return [
    `only ${formatCount(arrived.length)} of ${formatCount(expected)} arrived`,
    ...absent.map(describeAbsence),
  ].join('; ');
}

function describeAbsence({ items, reason, location }: Absence): string {
  const runs = runsOf(items);
  const names = runs
    .slice(0, RANGES_NAMED)
    .map(([first, last]) => (first === last ? first : `${first} to ${last}`));
  const what = {
    returned: 'returned',
    elsewhere: `waited on line ${location?.line}`,
    arguments: 'came with other arguments',
    running: 'never came',
  }[reason];
  return `${items.length === 1 ? 'item' : 'items'} ${names.join(', ')}${runs.length > RANGES_NAMED ? ', …' : ''} ${what}`;
}

/** Of ids in rising order. */
function runsOf(items: number[]): [first: number, last: number][] {
  const runs: [number, number][] = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (last?.[1] === item - 1) last[1] = item;
    else runs.push([item, item]);
  }
  return runs;
}

/** Each round with its top, and the number of rounds before it that were not kept. */
function placeRounds(rounds: Round[]): { round: Round; top: number; skipped: number }[] {
  let top = RULER - PITCH;
  return rounds.map((round, index) => {
    const skipped = round.number - (rounds[index - 1]?.number ?? 0) - 1;
    return { round, skipped, top: (top += PITCH + (skipped > 0 ? CAPTION : 0)) };
  });
}

export function drawRounds({ rounds, size, total }: Arrivals, width: number): Drawing {
  const placed = placeRounds(rounds);
  const later = total - rounds.at(-1)!.number;
  const height = placed.at(-1)!.top + PITCH + (later > 0 ? CAPTION : 0);
  const columns = new ItemColumns(size, width);
  const titleOf = ({ number, name, location }: Round): string => `${number}. ${name}, line ${location.line}`;

  const drawRound = (pen: Pen, round: Round, top: number): void => {
    const { surface, palette } = pen;
    const { arrived, absent } = round;
    const [y, title] = [top + CAPTION, titleOf(round)];
    const left = MARGIN + surface.measure(title, FONTS.title) + 8;
    surface.text(title, MARGIN, top + CAPTION / 2, FONTS.title, palette.text);
    const [font, ink] = absent.length > 0 ? [FONTS.label, palette.error] : [FONTS.small, palette.muted];
    drawTitle(pen, describeRound(round), [left, width], top + CAPTION / 2, font, ink);

    surface.path(columns.path(arrived, y), { fill: palette.kernel, opacity: 0.25 });
    const ranFor = (turn: number): number => 3 + ((COLUMNS - 3) * (turn + 1)) / arrived.length;
    surface.path(columns.path(arrived, y, ranFor), { fill: palette.kernel });
    for (const run of runsOf(arrived.toSorted((a, b) => a - b))) {
      const [x0, x1] = run.map((item) => columns.leftOf(item));
      surface.rect(x0, y + COLUMNS, x1 - x0 + columns.across, 3, palette.text);
    }
    for (const { items } of absent) {
      surface.path(columns.path(items, y), { fill: palette.fault, opacity: 0.16 });
      let lastCross = -Infinity;
      for (const x of items.map((item) => columns.middleOf(item)))
        if (x - lastCross >= 16) cross(pen, (lastCross = x), y + COLUMNS / 2);
    }
  };
  const draw = (pen: Pen): void => {
    const { surface, palette } = pen;
    const note = (count: number, y: number): void =>
      surface.text(`${counted(count, 'more meeting')}, not drawn`, MARGIN, y, FONTS.small, palette.muted);
    columns.drawRuler(pen);
    for (const { round, top, skipped } of placed) {
      if (skipped > 0) note(skipped, top - CAPTION / 2 - 2);
      drawRound(pen, round, top);
    }
    if (later > 0) note(later, height - CAPTION / 2 - 2);
  };
  const hotspots = placed.map(({ round, top }) => ({
    ...columns.boxAt(top),
    label: `${titleOf(round)}: ${describeRound(round)}`,
    location: round.location,
    choose: () => reveal(round.location),
  }));
  return { figure: { width, height, draw }, hotspots };
}
