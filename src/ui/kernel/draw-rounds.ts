// A group's work-items side by side, each a column that runs down to the barrier and waits there for the others.

import type { Absence, Arrivals, Round } from '../../trace/arrivals.ts';
import { counted, formatCount } from '../../trace/query/units.ts';
import { reveal } from '../store.ts';
import { cross, type Pen } from '../timeline/draw/marks.ts';
import { FONTS } from '../timeline/draw/palette.ts';
import { drawTitle, MARGIN, RULER, type Drawing } from './rows.ts';

const CAPTION = 18;
const COLUMNS = 22;
const PITCH = CAPTION + COLUMNS + 12;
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
  const pitch = (width - 2 * MARGIN) / size;
  const xOf = (item: number): number => MARGIN + item * pitch;
  const titleOf = ({ number, name, location }: Round): string => `${number}. ${name}, line ${location.line}`;

  const drawRound = (pen: Pen, round: Round, top: number): void => {
    const { surface, palette } = pen;
    const { arrived, absent } = round;
    const [y, title] = [top + CAPTION, titleOf(round)];
    const left = MARGIN + surface.measure(title, FONTS.title) + 8;
    surface.text(title, MARGIN, top + CAPTION / 2, FONTS.title, palette.text);
    const [font, ink] = absent.length > 0 ? [FONTS.label, palette.error] : [FONTS.small, palette.muted];
    drawTitle(pen, describeRound(round), [left, width], top + CAPTION / 2, font, ink);

    const across = pitch > 3 ? pitch - 1 : pitch;
    const column = (item: number, down: number): string =>
      `M${xOf(item).toFixed(2)} ${y}h${across.toFixed(2)}v${down.toFixed(1)}h${-across.toFixed(2)}Z`;
    surface.path(arrived.map((item) => column(item, COLUMNS)).join(''), {
      fill: palette.kernel,
      opacity: 0.25,
    });
    surface.path(
      arrived.map((item, turn) => column(item, 3 + ((COLUMNS - 3) * (turn + 1)) / arrived.length)).join(''),
      { fill: palette.kernel },
    );
    for (const [first, last] of runsOf(arrived.toSorted((a, b) => a - b)))
      surface.rect(xOf(first), y + COLUMNS, (last - first) * pitch + across, 3, palette.text);
    for (const { items } of absent) {
      surface.path(items.map((item) => column(item, COLUMNS)).join(''), {
        fill: palette.fault,
        opacity: 0.16,
      });
      let lastCross = -Infinity;
      for (const x of items.map((item) => xOf(item) + across / 2))
        if (x - lastCross >= 16) cross(pen, (lastCross = x), y + COLUMNS / 2);
    }
  };
  const draw = (pen: Pen): void => {
    const { surface, palette } = pen;
    const note = (count: number, y: number): void =>
      surface.text(`${counted(count, 'more meeting')}, not drawn`, MARGIN, y, FONTS.small, palette.muted);
    const stride = 2 ** Math.ceil(Math.log2(Math.max(1, 76 / pitch)));
    for (let item = 0; xOf(item) < width - 50 && item < size; item += stride) {
      surface.rect(xOf(item), 4, 1, RULER - 8, palette.border);
      surface.text(
        item === 0 ? 'local id 0' : String(item),
        xOf(item) + 4,
        RULER / 2,
        FONTS.small,
        palette.muted,
      );
    }
    for (const { round, top, skipped } of placed) {
      if (skipped > 0) note(skipped, top - CAPTION / 2 - 2);
      drawRound(pen, round, top);
    }
    if (later > 0) note(later, height - CAPTION / 2 - 2);
  };
  const hotspots = placed.map(({ round, top }) => ({
    x: MARGIN - 4,
    y: top,
    width: width - 2 * MARGIN + 8,
    height: PITCH - 5,
    label: `${titleOf(round)}: ${describeRound(round)}`,
    location: round.location,
    choose: () => reveal(round.location),
  }));
  return { figure: { width, height, draw }, hotspots };
}
